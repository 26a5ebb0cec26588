"""The mix of labelled and generated claims that the pair encoder and the reasoners learn from."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from training.data.examples import Example, Fold, read_examples, read_rows
from training.generate import altered
from training.generate.invented import KINDS, invent
from training.generate.near_misses import NEAR_MISSES
from training.generate.world import World

INVENTED: dict[Fold, int] = {"encoder": 9000, "reasoner": 3000, "tuning": 500}
# In these sets a page's other sentences seldom decide a claim, so they make the hardest swaps.
SWAP_WITHIN_PAGE = {"fool-me-twice"}
# The NLI model has seen their like, so a sample is enough.
SAMPLED = {"fever": 0.6}
ALTERED_SHARE = 0.55
# Both NLI models must read each claim that the reasoners learn from, so they get a sample.
HELD_OUT = {
    "invented": 1000, "averitec": 400, "fever": 120, "noisy": 120, "untitled": 100, "partial": 150,
}  # fmt: skip
HELD_OUT_OF_OTHERS = 260


def training_files(folders: Sequence[Path]) -> list[Path]:
    """The train.jsonl of each set. A set without one is refused."""
    for folder in folders:
        if not (folder / "train.jsonl").is_file():
            raise FactdeskError(f"{folder} has no train.jsonl.")
    return [folder / "train.jsonl" for folder in folders]


def has_files(folder: Path) -> bool:
    """Whether a set's evidence is in files, and not in its rows."""
    return (folder / "docs").is_dir() or (folder / "files").is_dir()


def build_mix(folders: Sequence[Path], seed: int, share: float = 1.0) -> list[Example]:
    """The sets' claims with the generated ones. `share` thins them all, for a quick trial."""
    world = World(seed)
    mix = [
        replace(example, fold=fold)
        for number, (fold, count) in enumerate(INVENTED.items(), start=1)
        for example in invent(round(count * share), 10 * seed + number, KINDS | NEAR_MISSES)
    ]
    for path in training_files([folder for folder in folders if not has_files(folder)]):
        kept = share * SAMPLED.get(path.parent.name, 1)
        rows = [row for row in read_rows(path) if row.get("subclaims") and world.chance(share)]
        examples = [example for example in read_examples(path) if world.chance(kept)]
        mix += altered.partly_supported(world, rows)
        mix += _with_noise(world, examples)
        plain = [example for example in examples if all(map(_is_plain, example.claim.evidence))]
        mix += (item for item in altered.alter(world, plain) if world.chance(ALTERED_SHARE))
    return mix


def held_out_sample(mix: Sequence[Example], seed: int, share: float) -> list[Example]:
    """Some claims of each source that no adapter has learned from."""
    taken, counts = [], Counter[str]()
    for example in random.Random(seed).sample(mix, len(mix)):
        most = share * HELD_OUT.get(example.source, HELD_OUT_OF_OTHERS)
        if example.fold != "encoder" and counts[example.source] < most:
            taken.append(example)
            counts[example.source] += 1
    return taken


def _is_plain(evidence: Document) -> bool:
    return len(evidence.text) < 500 and not evidence.question


def _with_noise(world: World, examples: Sequence[Example]) -> Iterator[Example]:
    """Each claim as labelled, and some with evidence that a search would bring up instead."""
    neighbours = altered.Neighbours(examples)
    for example in examples:
        given, within = example.claim.evidence, example.source in SWAP_WITHIN_PAGE
        if not given:
            if near := neighbours.near(example, world.random.randint(1, 3), same_title=True):
                yield altered.swapped(example, near)
            continue
        yield example
        if (pasted := altered.untitled(example)) and world.chance(0.7):
            yield pasted
        if world.chance(0.45 if within else 0.12):
            near = neighbours.near(example, world.random.randint(1, 2), same_title=within)
            if near:
                yield replace(altered.swapped(example, near), source="swapped")
        if len(given) <= 2 and not example.rationale and world.chance(0.7 if within else 0.12):
            noisy = [*given, *neighbours.near(example, 2, same_title=True)]
            world.random.shuffle(noisy)
            yield altered.with_evidence(example, noisy, source="noisy")

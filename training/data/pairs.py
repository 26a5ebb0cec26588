"""Labelled premises and statements, as the first-pass model reads them."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.domain.documents import Passage
from engine.domain.verdicts import Verdict
from engine.language.annotations import statement_of
from engine.language.pairs import make_pair, read_together
from engine.language.passages import split_evidence
from engine.language.words import coverage
from training.data.examples import Example

Target = tuple[float, float, float]
"""The chances of supports, refutes and neutral that a model should give."""
TARGETS: dict[Verdict, Target] = {
    Verdict.SUPPORTED: (0.98, 0.01, 0.01),
    Verdict.REFUTED: (0.01, 0.98, 0.01),
    Verdict.NOT_ENOUGH_EVIDENCE: (0.01, 0.01, 0.98),
    Verdict.CONFLICTING: (0.4, 0.4, 0.2),
}
# Small sets that would be drowned by the large ones are seen twice.
SEEN_TWICE = {"check-covid", "fool-me-twice", "scifact"}
# The share of a large source that the second pass reads. It reads all of the others.
SECOND_PASS = {
    "invented": 0.65, "vitaminc": 0.7, "fever": 0.4, "altered": 0.35, "swapped": 0.35,
    "noisy": 0.5, "partial": 0.5, "averitec": 0.7, "climate-fever": 0.7, "factcheck-bench": 0.8,
}  # fmt: skip


class LabelledPair(NamedTuple):
    """What an NLI model reads, and what it should answer."""

    premise: str
    statement: str
    target: Target


def first_pass_pairs(examples: Sequence[Example], chooser: random.Random) -> list[LabelledPair]:
    """The examples' pairs, with a remark after each figure that was compared."""
    return [
        LabelledPair(make_pair(statement, passages).premise, statement, TARGETS[label])
        for example in examples
        for statement in [statement_of(example.claim)] * (1 + (example.source in SEEN_TWICE))
        for passages, label in labelled_passages(example, chooser)
    ]


def thinned(examples: Sequence[Example], chooser: random.Random) -> list[Example]:
    """The examples that the second pass reads."""
    return [item for item in examples if chooser.random() < SECOND_PASS.get(item.source, 1)]


def labelled_passages(
    example: Example, chooser: random.Random
) -> Iterator[tuple[Sequence[Passage], Verdict]]:
    """The claim's evidence together, and then each passage whose stance is known."""
    statement = statement_of(example.claim)
    pieces = [split_evidence(document) for document in example.claim.evidence]
    passages = [passage for piece in pieces for passage in piece]

    def is_rationale(passage: Passage) -> bool:
        return any(text in passage.text for text in example.rationale)

    def worth(passage: Passage) -> float:
        decides = example.stances.get(passage.source.id, example.label) is example.label
        return 2 * is_rationale(passage) + 0.3 * decides + coverage(statement, passage.text)

    if not (ranked := sorted(passages, key=worth, reverse=True)):
        return
    together = read_together(ranked[:5])
    chooser.shuffle(together)
    yield together, example.label
    if len(passages) == 1:
        return
    generated = example.source in ("invented", "altered", "noisy", "swapped")
    for piece in pieces:
        stance = example.stances.get(piece[0].source.id) if len(piece) == 1 else None
        if stance and chooser.random() < (0.25 if generated else 1):
            yield piece, stance
    rationale = [passage for passage in passages if is_rationale(passage)]
    if len(rationale) == 1 or (len(pieces) == 1 and example.label is Verdict.NOT_ENOUGH_EVIDENCE):
        yield ranked[:1], example.label

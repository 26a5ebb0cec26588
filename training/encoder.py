"""Trains the pair encoder's LoRA adapter."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from engine.domain.documents import Passage
from engine.domain.progress import Report
from engine.domain.verdicts import Verdict
from engine.language.annotations import statement_of
from engine.language.pairs import Pair, make_pair, read_together
from engine.language.passages import split_evidence
from engine.language.words import coverage
from engine.models.deberta import PairNetwork
from engine.models.encoder import label_order
from engine.models.hardware import device, training_type
from training.adapters import batches_by_length, mixed_precision, padded, with_trainable_adapter
from training.data.examples import Example
from training.loop import fit

TARGETS = {
    Verdict.SUPPORTED: (0.98, 0.01, 0.01),
    Verdict.REFUTED: (0.01, 0.98, 0.01),
    Verdict.NOT_ENOUGH_EVIDENCE: (0.01, 0.01, 0.98),
    Verdict.CONFLICTING: (0.4, 0.4, 0.2),
}
# Small sets that would be drowned by the large ones are seen twice.
SEEN_TWICE = {"check-covid", "fool-me-twice", "scifact"}
TUNED_LAYERS = 8
# A step joins batches of different lengths, because length gives away the set and its labels.
BATCH_TOKENS, BATCHES_A_STEP, ROWS_A_STEP = 800, 3, 28
# The share of a large source that the second pass reads. It reads all of the others.
SECOND_PASS = {
    "invented": 0.65, "vitaminc": 0.7, "fever": 0.4, "altered": 0.35, "swapped": 0.35,
    "noisy": 0.5, "partial": 0.5, "averitec": 0.7, "climate-fever": 0.7, "factcheck-bench": 0.8,
}  # fmt: skip

Row = tuple[list[int], tuple[float, float, float]]
Step = list[list[Row]]


class Pass(NamedTuple):
    """One pass over some examples, with its learning rate. `name` is its checkpoint's."""

    name: str
    examples: Sequence[Example]
    rate: float


def labelled_pairs(example: Example, chooser: random.Random) -> Iterator[tuple[Pair, Verdict]]:
    """The claim against its evidence together, and against each passage whose stance is known."""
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
    yield make_pair(statement, together), example.label
    if len(passages) == 1:
        return
    generated = example.source in ("invented", "altered", "noisy", "swapped")
    for piece in pieces:
        stance = example.stances.get(piece[0].source.id) if len(piece) == 1 else None
        if stance and chooser.random() < (0.25 if generated else 1):
            yield make_pair(statement, piece), stance
    rationale = [passage for passage in passages if is_rationale(passage)]
    if len(rationale) == 1 or (len(pieces) == 1 and example.label is Verdict.NOT_ENOUGH_EVIDENCE):
        yield make_pair(statement, ranked[:1]), example.label


def _steps(tokenizer: Any, examples: Sequence[Example], chooser: random.Random) -> list[Step]:
    rows: list[Row] = [
        (tokenizer(pair.premise, pair.statement).input_ids, TARGETS[label])
        for example in examples
        for _ in range(1 + (example.source in SEEN_TWICE))
        for pair, label in labelled_pairs(example, chooser)
    ]
    batches = batches_by_length(rows, lambda row: len(row[0]), BATCH_TOKENS, chooser)
    return [batches[at : at + BATCHES_A_STEP] for at in range(0, len(batches), BATCHES_A_STEP)]


def passes(first: Sequence[Example], second: Sequence[Example], seed: int) -> list[Pass]:
    """Two draws of the mix. The second is thinned, and learned at a lower rate."""
    chooser = random.Random(seed)
    kept = [item for item in second if chooser.random() < SECOND_PASS.get(item.source, 1)]
    return [Pass("encoder", first, 3e-4), Pass("encoder again", kept, 2e-4)]


def load_trainable(base: Path, adapter: Path | None) -> tuple[Any, PairNetwork]:
    """The model with a new LoRA adapter, or with one to go on from."""
    classifier = AutoModelForSequenceClassification.from_pretrained(base, dtype=training_type())
    depth = classifier.config.num_hidden_layers
    adapted = with_trainable_adapter(
        classifier,
        adapter,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(range(max(0, depth - TUNED_LAYERS), depth)),
        layers_pattern="layer",
    )
    return adapted, PairNetwork(classifier).to(device())


def train_encoder(
    base: Path,
    plan: Sequence[Pass],
    checkpoints: Path,
    report: Report,
    seed: int,
    adapter: Path | None = None,
) -> Any:
    """Trains a new adapter, or goes on from `adapter`, pass by pass. Returns the model."""
    chooser = random.Random(seed)
    torch.manual_seed(seed)
    tokenizer, order = AutoTokenizer.from_pretrained(base), label_order(base)
    adapted, network = load_trainable(base, adapter)

    def loss_of(step: Step) -> Tensor:
        losses = []
        for batch in step:
            tokens = padded([row[0] for row in batch], tokenizer.pad_token_id)
            with mixed_precision():
                logits = network(tokens, tokens != tokenizer.pad_token_id)[:, order].float()
            targets = torch.tensor([row[1] for row in batch], device=device())
            losses.append(torch.nn.functional.cross_entropy(logits, targets, reduction="none"))
        return torch.cat(losses).sum() / ROWS_A_STEP

    for name, examples, rate in plan:
        steps, checkpoint = _steps(tokenizer, examples, chooser), checkpoints / f"{name}.pt"
        fit(adapted, steps, loss_of, rate=rate, checkpoint=checkpoint, report=report, seed=seed)
    return adapted

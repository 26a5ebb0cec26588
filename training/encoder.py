"""Trains the LoRA adapter of an NLI model on labelled pairs."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from engine.domain.progress import Report
from engine.models.deberta import PairNetwork
from engine.models.encoder import label_order
from engine.models.hardware import device, training_type
from training.adapters import batches_by_length, mixed_precision, padded, with_trainable_adapter
from training.data.pairs import LabelledPair, Target
from training.loop import fit

TUNED_LAYERS = 8
# A step joins batches of different lengths, because length gives away the set and its labels.
BATCH_TOKENS, BATCHES_A_STEP, ROWS_A_STEP = 800, 3, 28

Row = tuple[list[int], Target]
Step = list[list[Row]]


class Pass(NamedTuple):
    """One pass over some pairs, with its learning rate. `name` is its checkpoint's."""

    name: str
    pairs: Sequence[LabelledPair]
    rate: float


def _steps(tokenizer: Any, pairs: Sequence[LabelledPair], chooser: random.Random) -> list[Step]:
    rows = [(tokenizer(pair.premise, pair.statement).input_ids, pair.target) for pair in pairs]
    batches = batches_by_length(rows, lambda row: len(row[0]), BATCH_TOKENS, chooser)
    return [batches[at : at + BATCHES_A_STEP] for at in range(0, len(batches), BATCHES_A_STEP)]


def first_tuned_layer(classifier: Any) -> int:
    """The number of the lowest layer that an adapter changes."""
    return max(0, int(classifier.config.num_hidden_layers) - TUNED_LAYERS)


def load_trainable(base: Path, adapter: Path | None) -> tuple[Any, PairNetwork]:
    """The model with a new LoRA adapter, or with one to go on from."""
    classifier = AutoModelForSequenceClassification.from_pretrained(base, dtype=training_type())
    layers = range(first_tuned_layer(classifier), classifier.config.num_hidden_layers)
    adapted = with_trainable_adapter(
        classifier,
        adapter,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(layers),
        layers_pattern="layer",
    )
    return adapted, PairNetwork(classifier).to(device())


def train_encoder(
    base: Path, plan: Sequence[Pass], checkpoints: Path, report: Report, seed: int
) -> Any:
    """Trains a new adapter, pass by pass. Returns the model."""
    chooser = random.Random(seed)
    torch.manual_seed(seed)
    tokenizer, order = AutoTokenizer.from_pretrained(base), label_order(base)
    adapted, network = load_trainable(base, None)

    def loss_of(step: Step) -> Tensor:
        losses = []
        for batch in step:
            tokens = padded([row[0] for row in batch], tokenizer.pad_token_id)
            with mixed_precision():
                logits = network(tokens, tokens != tokenizer.pad_token_id)[:, order].float()
            targets = torch.tensor([row[1] for row in batch], device=device())
            losses.append(torch.nn.functional.cross_entropy(logits, targets, reduction="none"))
        return torch.cat(losses).sum() / ROWS_A_STEP

    for name, pairs, rate in plan:
        steps, checkpoint = _steps(tokenizer, pairs, chooser), checkpoints / f"{name}.pt"
        fit(adapted, steps, loss_of, rate=rate, checkpoint=checkpoint, report=report, seed=seed)
    return adapted

"""Tunes a reading model's LoRA adapter on a desk's checks, while it rehearses the set that ships.

The adapter is on the top layers, so the lower ones read each pair once, however many passes follow.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, one_hot
from torch.nn.utils.rnn import pad_sequence

from engine.domain.documents import Passage
from engine.domain.progress import Report
from engine.domain.verdicts import STANCES
from engine.models.encoder import label_order
from engine.models.hardware import device
from engine.models.runners import load_tokenizer
from training.adapters import batches_by_length, mixed_precision, padded, save_adapter
from training.encoder import first_tuned_layer, load_trainable
from training.loop import fit
from training.retraining.targets import LabelledReading

PASSES, SURENESS = 4, 0.9
# The weights end this share of the way to where training took them. On healthver that is as
# accurate as the whole way, and wrongly takes a side less often.
KEPT_CHANGE = 0.8
# A step joins two batches, because the desk's pairs and the rehearsed ones differ in length.
BATCH_TOKENS, BATCHES_A_STEP, ROWS_A_STEP = 700, 2, 16
# Fewer passes are made over more text than this, so that a retraining takes minutes.
MOST_TOKENS = 100_000


class _Row(NamedTuple):
    """A pair's states below the adapter, the chances to learn, and how much it counts."""

    states: Tensor
    target: Tensor
    weight: float


@dataclass(frozen=True)
class ReadingModel:
    """A pretrained model with its adapter. `pair_of` words a statement and its passages for it."""

    name: str
    pretrained_name: str
    pretrained: Path
    adapter: Path
    pair_of: Callable[[str, Sequence[Passage]], tuple[str, str]]
    rate: float


class Tuning:
    """One model, loaded to be tuned."""

    def __init__(self, model: ReadingModel, report: Report) -> None:
        self._model, self._report, self._chooser = model, report, random.Random(0)
        self._adapted, self._network = load_trainable(model.pretrained, model.adapter)
        self._depth = first_tuned_layer(self._network.classifier)
        self._order = label_order(model.pretrained)

    def run(
        self, taught: Sequence[LabelledReading], rehearsed: Sequence[LabelledReading], out: Path
    ) -> None:
        """Tunes the adapter, and saves it in `out`."""
        rows = self._rows([*taught, *rehearsed], len(taught))
        passes = max(1, min(PASSES, MOST_TOKENS // sum(len(row.states) for row in rows)))
        batches = [
            batch
            for _ in range(passes)
            for batch in batches_by_length(
                rows, lambda row: len(row.states), BATCH_TOKENS, self._chooser
            )
        ]
        steps = [batches[at : at + BATCHES_A_STEP] for at in range(0, len(batches), BATCHES_A_STEP)]
        checkpoint = out.parent / f"{self._model.name}.pt"
        learned = [weight for weight in self._adapted.parameters() if weight.requires_grad]
        first = [weight.detach().clone() for weight in learned]
        fit(
            self._adapted,
            steps,
            self._loss,
            rate=self._model.rate,
            checkpoint=checkpoint,
            report=self._report,
            seed=0,
        )
        checkpoint.unlink()
        for weight, start in zip(learned, first, strict=True):
            weight.data.lerp_(start, 1 - KEPT_CHANGE)
        save_adapter(self._adapted, out, self._model.pretrained_name)

    @torch.no_grad()
    def _rows(self, readings: Sequence[LabelledReading], taught: int) -> list[_Row]:
        """The first `taught` of the readings are the desk's.

        The rest are rehearsed: their target is the model's own view, so that it stays as it is.
        """
        tokenizer, rows = load_tokenizer(self._model.pretrained), list[_Row]()
        pairs = (self._model.pair_of(item.statement, item.passages) for item in readings)
        tokens = [tokenizer.encode(*pair).ids for pair in pairs]
        places = range(len(readings))
        for batch in batches_by_length(
            places, lambda n: len(tokens[n]), BATCH_TOKENS, self._chooser
        ):
            ids = padded([tokens[place] for place in batch], -1)
            with mixed_precision():
                below = self._network.below(ids.clamp(min=0), ids >= 0, self._depth)
            states = [row[: len(tokens[place])] for place, row in zip(batch, below, strict=True)]
            views = self._logits(states).softmax(-1)
            for place, state, view in zip(batch, states, views, strict=True):
                target = _target(readings[place]) if place < taught else view
                rows.append(_Row(state, target, readings[place].weight))
            self._report(f"Getting the {self._model.name} ready to learn", len(rows), len(places))
        return rows

    def _logits(self, states: Sequence[Tensor]) -> Tensor:
        mask = padded([[1] * len(state) for state in states], 0)
        with mixed_precision():
            out = self._network.above(pad_sequence([*states], batch_first=True), mask, self._depth)
        return out[:, self._order].float()

    def _loss(self, step: Sequence[Sequence[_Row]]) -> Tensor:
        logits = torch.cat([self._logits([row.states for row in batch]) for batch in step])
        rows = [row for batch in step for row in batch]
        losses = cross_entropy(logits, torch.stack([row.target for row in rows]), reduction="none")
        return losses @ losses.new_tensor([row.weight for row in rows]) / ROWS_A_STEP


def _target(reading: LabelledReading) -> Tensor:
    right = one_hot(torch.tensor(STANCES.index(reading.stance), device=device()), len(STANCES))
    return right * SURENESS + (1 - right) * (1 - SURENESS) / (len(STANCES) - 1)

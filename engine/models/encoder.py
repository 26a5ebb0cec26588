"""DeBERTa's reading of a statement beside a passage."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from engine.models.prepared import Workshop
from engine.models.runners import SAMPLE_TEXT, load_runner, load_tokenizer
from engine.ports import Matrix


def label_order(base: Path) -> list[int]:
    """Where a checkpoint keeps its logits for supports, refutes and neutral. They differ."""
    labels = json.loads((base / "config.json").read_bytes())["id2label"]
    places = {label.lower(): int(place) for place, label in labels.items()}
    return [places[label] for label in ("entailment", "contradiction", "neutral")]


def build_network(base: Path, adapter: Path) -> torch.nn.Module:
    from transformers import AutoModelForSequenceClassification

    from engine.models.deberta import PairNetwork
    from engine.models.language import with_adapter

    classifier = AutoModelForSequenceClassification.from_pretrained(base, dtype=torch.float32)
    return PairNetwork(with_adapter(classifier, adapter)).freeze().eval()


class DebertaEncoder:
    def __init__(self, base: Path, adapter: Path, workshop: Workshop) -> None:
        self._tokenizer = load_tokenizer(base)
        self._order = label_order(base)
        build = partial(build_network, base, adapter)
        example = self._tokenizer.encode(SAMPLE_TEXT, "Fares rose in 2024.").ids
        self._run = load_runner("reading model", [base, adapter], build, workshop, example)

    def read(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        """A row for each (premise, statement): three logits, then the pooled first token."""
        rows = self._run([self._tokenizer.encode(*pair).ids for pair in pairs])
        return np.hstack([rows[:, self._order], rows[:, 3:]])

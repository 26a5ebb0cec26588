"""DeBERTa's reading of a statement beside a passage."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from engine.domain.protocols import Entailment
from engine.models.cache import ConvertedModelCache
from engine.models.runners import SAMPLE_TEXT, load_runner, load_tokenizer


def label_order(base: Path) -> list[int]:
    """Where a checkpoint keeps its logits for supports, refutes and neutral. They differ."""
    labels = json.loads((base / "config.json").read_bytes())["id2label"]
    places = {label.lower(): int(place) for place, label in labels.items()}
    return [places[label] for label in ("entailment", "contradiction", "neutral")]


def build_network(base: Path, adapter: Path) -> torch.nn.Module:
    """The NLI model with its adapter merged in, ready to run."""
    from transformers import AutoModelForSequenceClassification

    from engine.models.deberta import PairNetwork
    from engine.models.language_model import with_adapter

    classifier = AutoModelForSequenceClassification.from_pretrained(base, dtype=torch.float32)
    return PairNetwork(with_adapter(classifier, adapter)).freeze().eval()


class DebertaEncoder:
    """An NLI model with its adapter. `name` is what messages call it."""

    def __init__(
        self, name: str, base: Path, adapter: Path, model_cache: ConvertedModelCache
    ) -> None:
        self._tokenizer = load_tokenizer(base)
        self._order = label_order(base)
        build = partial(build_network, base, adapter)
        example = self._tokenizer.encode(SAMPLE_TEXT, "Fares rose in 2024.").ids
        self._run = load_runner(name, [base, adapter], build, model_cache, example)

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Whether each premise bears out its statement."""
        rows = self._run([self._tokenizer.encode(*pair).ids for pair in pairs])
        return [Entailment(row[self._order], row[3:]) for row in rows]

"""The trained reasoners, and their calibrated opinion of a graph."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from engine.errors import FactdeskError
from engine.models.hardware import device
from engine.ports import Matrix
from engine.reasoning.features import Graph
from engine.reasoning.gat import GatReasoner
from engine.reasoning.network import Logits, Reasoner
from engine.reasoning.vib import VibReasoner

BOTH = "gat+vib"


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0
    bias: Sequence[float] = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Opinion:
    """Chances of each verdict for the claim and each part, and of each stance for each reading."""

    claim: Matrix
    parts: Matrix
    stances: Matrix


@dataclass(frozen=True)
class Panel:
    """A name such as "gat+vib" asks several reasoners, and takes the mean of their logits."""

    reasoners: Mapping[str, Reasoner]
    calibrations: Mapping[str, Calibration]
    best: str

    @torch.inference_mode()
    def logits(self, graph: Graph, name: str) -> Logits:
        graph = graph.to(device())
        each = [vars(self.reasoners[member](graph)) for member in name.split("+")]
        return Logits(**{key: torch.stack([one[key] for one in each]).mean(0) for key in each[0]})

    def opinion(self, graph: Graph, name: str) -> Opinion:
        logits, fitted = self.logits(graph, name), self.calibrations[name]
        claim = logits.claim[0] / fitted.temperature + logits.claim.new_tensor(fitted.bias)
        return Opinion(
            *(one.softmax(-1).cpu().numpy() for one in (claim, logits.parts, logits.stances))
        )


def load_panel(weights: Path) -> Panel:
    """Refuses missing or damaged weights, so that an untrained network never gives a verdict."""
    reasoners: dict[str, Reasoner] = {"gat": GatReasoner(), "vib": VibReasoner()}
    try:
        for name, reasoner in reasoners.items():
            reasoner.load_state_dict(load_file(weights / f"{name}.safetensors"))
            reasoner.eval().to(device())
        card = json.loads((weights / "model.json").read_bytes())
        calibrations = {name: Calibration(**one) for name, one in card["calibration"].items()}
        return Panel(reasoners, calibrations, card["best"])
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise FactdeskError(
            f"The trained weights in {weights} are missing or damaged: install factdesk again."
        ) from error

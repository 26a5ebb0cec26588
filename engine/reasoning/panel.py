"""The trained reasoners, and their calibrated opinion of a graph."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch_geometric.data import Batch

from engine.errors import FactdeskError
from engine.models.gathering import gathered_on_a_gpu
from engine.models.hardware import device
from engine.pictures.likeness import PhotoReader
from engine.ports import Matrix
from engine.reasoning.features import Graph
from engine.reasoning.gat import GatReasoner
from engine.reasoning.network import Logits, Reasoner
from engine.reasoning.summary import Summaries
from engine.reasoning.vib import VibReasoner

BOTH = "gat+vib"


@dataclass(frozen=True)
class Calibration:
    """A `caution` over 1 lowers a chance that is over a half, and so changes no verdict."""

    temperature: float = 1.0
    bias: Sequence[float] = (0.0, 0.0, 0.0, 0.0)
    caution: float = 1.0

    def chances(self, logits: Tensor) -> Tensor:
        chances = self.scaled(logits).softmax(-1)
        top = chances.amax(-1, keepdim=True).clamp(0.5, 1 - 1e-6)
        lowered = 0.5 + 0.5 * (2 * top - 1) ** self.caution
        return chances * torch.where(chances > 0.5, lowered / top, (1 - lowered) / (1 - top))

    def scaled(self, logits: Tensor) -> Tensor:
        return logits / self.temperature + logits.new_tensor(self.bias)


@dataclass(frozen=True)
class Opinion:
    """Chances of each verdict for the claim and each part, and of each stance for each reading."""

    claim: Matrix
    parts: Matrix
    stances: Matrix
    attention: Matrix
    links: Matrix


@dataclass(frozen=True)
class Panel:
    """A name such as "gat+vib" asks several reasoners, and takes the mean of their logits."""

    reasoners: Mapping[str, Reasoner]
    calibrations: Mapping[str, Calibration]
    best: str
    summaries: Summaries
    photos: PhotoReader

    @torch.no_grad()
    def logits(self, graphs: Sequence[Graph], name: str) -> Logits:
        graph = Batch.from_data_list(graphs).to(device())
        each = [vars(self.reasoners[member](graph)) for member in name.split("+")]
        return Logits(**{key: torch.stack([one[key] for one in each]).mean(0) for key in each[0]})

    def opinion(self, graph: Graph, name: str) -> Opinion:
        return self._asked[name]([graph])[0]

    @cached_property
    def _asked(self) -> dict[str, Callable[[Sequence[Graph]], list[Opinion]]]:
        return {
            name: gathered_on_a_gpu(partial(self._opinions, name)) for name in self.calibrations
        }

    def _opinions(self, name: str, graphs: Sequence[Graph]) -> list[Opinion]:
        logits = self.logits(graphs, name)
        parts = [len(one.part_x) for one in graphs]
        readings = [len(one.reading_x) for one in graphs]
        columns = (
            self.calibrations[name].chances(logits.claim).cpu(),
            logits.parts.softmax(-1).cpu().split(parts),
            logits.stances.softmax(-1).cpu().split(readings),
            logits.attention.cpu().split(readings),
            logits.links.cpu().split([one.evidence_links.size(1) for one in graphs]),
        )
        return [Opinion(*(one.numpy() for one in row)) for row in zip(*columns, strict=True)]

    def modules(self) -> dict[str, nn.Module]:
        return {**self.reasoners, "summaries": self.summaries, "photos": self.photos}


def load_panel(weights: Path) -> Panel:
    """Refuses missing or damaged weights, so that an untrained network never gives a verdict."""
    try:
        card = json.loads((weights / "model.json").read_bytes())
        calibrations = {name: Calibration(**one) for name, one in card["calibration"].items()}
        reasoners = {"gat": GatReasoner().to(device()), "vib": VibReasoner().to(device())}
        panel = Panel(reasoners, calibrations, card["best"], Summaries(), PhotoReader())
        for name, module in panel.modules().items():
            module.eval().load_state_dict(load_file(weights / f"{name}.safetensors"))
        return panel
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise FactdeskError(
            f"The trained weights in {weights} are missing or damaged: install factdesk again."
        ) from error


def save_panel(panel: Panel, folder: Path) -> None:
    for name, module in panel.modules().items():
        save_file(module.state_dict(), folder / f"{name}.safetensors")
    calibration = {name: asdict(one) for name, one in panel.calibrations.items()}
    card = json.dumps({"best": panel.best, "calibration": calibration}, indent=2)
    (folder / "model.json").write_text(card + "\n")

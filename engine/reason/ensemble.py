"""The trained reasoners, and their calibrated opinion of a graph."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import torch
from torch import Tensor
from torch_geometric.data import Batch

from engine.domain.readings import Case, Decision, Opinion
from engine.domain.verdicts import ReasonerChoice
from engine.models.batching import batched_on_a_gpu
from engine.models.hardware import device
from engine.models.weights import load_network, reading_weights, save_network
from engine.reason.decide import decide, undecided
from engine.reason.gat import GatReasoner
from engine.reason.graph import Graph, build_graph
from engine.reason.network import Logits, Reasoner
from engine.reason.projections import PcaProjections
from engine.reason.vib import VibReasoner

REASONERS: Mapping[str, Callable[[], Reasoner]] = {"gat": GatReasoner, "vib": VibReasoner}
BOTH, PROJECTIONS = "gat+vib", "summaries"


@dataclass(frozen=True)
class Calibration:
    """Turns logits into honest chances.

    A `caution` over 1 lowers a chance that is over a half, and so changes no verdict.
    """

    temperature: float = 1.0
    bias: Sequence[float] = (0.0, 0.0, 0.0, 0.0)
    caution: float = 1.0

    def chances(self, logits: Tensor) -> Tensor:
        """The calibrated chance of each verdict."""
        chances = self.scaled(logits).softmax(-1)
        top = chances.amax(-1, keepdim=True).clamp(0.5, 1 - 1e-6)
        lowered = 0.5 + 0.5 * (2 * top - 1) ** self.caution
        return chances * torch.where(chances > 0.5, lowered / top, (1 - lowered) / (1 - top))

    def scaled(self, logits: Tensor) -> Tensor:
        """The logits after the temperature and the bias."""
        return logits / self.temperature + logits.new_tensor(self.bias)


@dataclass(frozen=True)
class ReasonerEnsemble:
    """The reasoners. A name such as "gat+vib" asks several, and takes their mean logits."""

    reasoners: Mapping[str, Reasoner]
    calibrations: Mapping[str, Calibration]
    best: str
    projections: PcaProjections

    def judge(self, case: Case, choice: ReasonerChoice, *, has_pictures: bool) -> Decision:
        """The decision on the case's graph. With pictures, VIB is the default."""
        name: str = choice.value
        if choice is ReasonerChoice.AUTO:
            name = ReasonerChoice.VIB.value if has_pictures else self.best
        if not case.edges:
            return replace(undecided(case), reasoner=name)
        graph = build_graph(case, self.projections)
        (opinion,) = self._batched[name]([graph])
        decision = decide(graph, opinion, is_of_a_draft=case.is_of_a_draft)
        return replace(decision, reasoner=name)

    @torch.no_grad()
    def logits(self, graphs: Sequence[Graph], name: str) -> Logits:
        """What the named reasoners make of a batch of graphs, before calibration."""
        graph = Batch.from_data_list(graphs).to(device())
        each = [vars(self.reasoners[member](graph)) for member in name.split("+")]
        return Logits(
            **{key: torch.stack([logits[key] for logits in each]).mean(0) for key in each[0]}
        )

    @cached_property
    def _batched(self) -> dict[str, Callable[[Sequence[Graph]], list[Opinion]]]:
        return {name: batched_on_a_gpu(partial(self._opinions, name)) for name in self.calibrations}

    def _opinions(self, name: str, graphs: Sequence[Graph]) -> list[Opinion]:
        logits = self.logits(graphs, name)
        parts = [len(graph.part_x) for graph in graphs]
        readings = [len(graph.reading_x) for graph in graphs]
        columns = (
            self.calibrations[name].chances(logits.claim).cpu(),
            logits.parts.softmax(-1).cpu().split(parts),
            logits.stances.softmax(-1).cpu().split(readings),
            logits.attention.cpu().split(readings),
            logits.links.cpu().split([graph.evidence_links.size(1) for graph in graphs]),
        )
        return [Opinion(*(column.numpy() for column in row)) for row in zip(*columns, strict=True)]


def load_ensemble(weights: Path) -> ReasonerEnsemble:
    """The reasoners in a folder of weights, with their calibration."""
    reasoners = {
        name: load_network(build().to(device()), weights, name) for name, build in REASONERS.items()
    }
    projections = load_network(PcaProjections(), weights, PROJECTIONS)
    with reading_weights(weights):
        card = json.loads((weights / "model.json").read_bytes())
        calibrations = {name: Calibration(**fitted) for name, fitted in card["calibration"].items()}
        return ReasonerEnsemble(reasoners, calibrations, card["best"], projections)


def save_ensemble(ensemble: ReasonerEnsemble, folder: Path) -> None:
    """Writes the reasoners and their calibration into a folder of weights."""
    for name, network in {**ensemble.reasoners, PROJECTIONS: ensemble.projections}.items():
        save_network(network, folder, name)
    calibration = {name: asdict(fitted) for name, fitted in ensemble.calibrations.items()}
    card = json.dumps({"best": ensemble.best, "calibration": calibration}, indent=2)
    (folder / "model.json").write_text(card + "\n")

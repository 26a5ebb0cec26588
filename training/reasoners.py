"""Trains the reasoners on labelled graphs, calibrates them, and saves the panel."""

import json
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch_geometric.data import Batch

from engine.models.hardware import device
from engine.progress import Report
from engine.reasoning.features import Graph
from engine.reasoning.gat import GatReasoner
from engine.reasoning.network import Reasoner
from engine.reasoning.panel import BOTH, Calibration, Panel
from engine.reasoning.vib import VibReasoner
from training.data.examples import Example
from training.loop import fit

EPOCHS, BATCH = 8, 64
# Their labels are set by design, so they say little of how often a real claim is undecided.
GENERATED = {"invented", "untitled", "swapped", "altered", "partial", "removed (library)"}
Labelled = Sequence[tuple[Example, Graph]]
Builders = Mapping[str, Callable[[], Reasoner]]
SHIPPED: Builders = {"gat": GatReasoner, "vib": VibReasoner}


def source_weights(labelled: Labelled, generated: float) -> Tensor:
    """Small sources count for more than their size, and generated ones for `generated` of that."""
    sizes = Counter(example.source for example, _ in labelled)
    each = {
        name: size**-0.6 * (generated if name in GENERATED else 1) for name, size in sizes.items()
    }
    weights = torch.tensor([each[example.source] for example, _ in labelled])
    return (weights / weights.mean()).to(device())


def train_reasoner(
    build: Callable[[], Reasoner], labelled: Labelled, checkpoint: Path, report: Report, seed: int
) -> Reasoner:
    torch.manual_seed(seed)
    reasoner, chooser = build().to(device()), random.Random(seed)
    weights, places = source_weights(labelled, 1.0), range(len(labelled))
    order = [place for _ in range(EPOCHS) for place in chooser.sample(places, len(places))]
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]

    def loss_of(chosen: list[int]) -> Tensor:
        graph = Batch.from_data_list([labelled[place][1] for place in chosen]).to(device())
        logits = reasoner(graph)
        verdicts = cross_entropy(logits.claim, graph.claim_y, reduction="none") @ weights[chosen]
        trail = cross_entropy(logits.parts, graph.part_y) + cross_entropy(
            logits.stances, graph.stance_y
        )
        return torch.as_tensor(verdicts / len(chosen) + 0.5 * trail + logits.penalty)

    fit(reasoner, batches, loss_of, rate=3e-3, checkpoint=checkpoint, report=report, seed=seed)
    return reasoner.eval()


def calibrate(logits: Tensor, targets: Tensor, weights: Tensor) -> tuple[Calibration, float]:
    """The temperature and bias with the least cross-entropy, and that cross-entropy."""
    fitted = torch.zeros(5, device=logits.device, requires_grad=True)
    optimiser = torch.optim.Adam([fitted], lr=0.02)
    for _ in range(300):
        optimiser.zero_grad()
        scaled = logits / fitted[0].exp() + fitted[1:]
        loss = (cross_entropy(scaled, targets, reduction="none") * weights).mean()
        torch.autograd.backward(loss + 0.01 * fitted.square().sum())
        optimiser.step()
    bias = [round(value, 4) for value in fitted[1:].tolist()]
    return Calibration(round(fitted[0].exp().item(), 4), bias), loss.item()


def train_panel(
    builders: Builders, labelled: Labelled, work: Path, report: Report, seed: int
) -> Panel:
    """`auto` takes whichever reasoner, or pair of them, fits the tuning fold best."""
    training = [one for one in labelled if one[0].fold != "tuning"]
    tuning = [one for one in labelled if one[0].fold == "tuning"]
    reasoners = {
        name: train_reasoner(build, training, work / f"{name} reasoner.pt", report, seed)
        for name, build in builders.items()
    }
    names = [*reasoners, BOTH] if set(SHIPPED) <= set(reasoners) else list(reasoners)
    graph = Batch.from_data_list([graph for _, graph in tuning]).to(device())
    uncalibrated, weights = Panel(reasoners, {}, ""), source_weights(tuning, 0.3)
    fitted = {
        name: calibrate(uncalibrated.logits(graph, name).claim.clone(), graph.claim_y, weights)
        for name in names
    }
    best = min(fitted, key=lambda name: fitted[name][1])
    return Panel(reasoners, {name: one for name, (one, _) in fitted.items()}, best)


def save_panel(panel: Panel, folder: Path) -> None:
    for name, reasoner in panel.reasoners.items():
        save_file(reasoner.state_dict(), folder / f"{name}.safetensors")
    calibration = {name: asdict(one) for name, one in panel.calibrations.items()}
    card = json.dumps({"best": panel.best, "calibration": calibration}, indent=2)
    (folder / "model.json").write_text(card + "\n")

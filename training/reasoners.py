"""Trains the reasoners on labelled graphs."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch_geometric.data import Batch

from engine.models.hardware import device
from engine.progress import Report
from engine.reasoning.features import Graph
from engine.reasoning.gat import GatReasoner
from engine.reasoning.network import Logits, Reasoner
from engine.reasoning.packing import pack
from engine.reasoning.panel import Panel
from engine.reasoning.vib import VibReasoner
from training.calibration import calibrated
from training.data.weighting import Labelled, source_weights
from training.loop import fit

EPOCHS, BATCH = 8, 64
REHEARSED, FIXED = "rehearsed.graphs", "fixed.graphs"
Builders = Mapping[str, Callable[[], Reasoner]]
SHIPPED: Builders = {"gat": GatReasoner, "vib": VibReasoner}


def graph_loss(logits: Logits, graph: Graph, weights: Tensor) -> Tensor:
    verdicts = (cross_entropy(logits.claim, graph.claim_y, reduction="none") * weights).mean()
    parts, stances = (logits.parts, graph.part_y), (logits.stances, graph.stance_y)
    return verdicts + 0.5 * (cross_entropy(*parts) + cross_entropy(*stances)) + logits.penalty


def train_reasoner(
    build: Callable[[], Reasoner], labelled: Labelled, checkpoint: Path, report: Report, seed: int
) -> Reasoner:
    torch.manual_seed(seed)
    reasoner, chooser = build().to(device()), random.Random(seed)
    weights, places = source_weights(labelled, 0.5), range(len(labelled))
    order = [place for _ in range(EPOCHS) for place in chooser.sample(places, len(places))]
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]

    def loss_of(chosen: list[int]) -> Tensor:
        graph = Batch.from_data_list([labelled[place][1] for place in chosen]).to(device())
        return graph_loss(reasoner(graph), graph, weights[chosen])

    fit(reasoner, batches, loss_of, rate=3e-3, checkpoint=checkpoint, report=report, seed=seed)
    return reasoner.eval()


def train_panel(
    blank: Panel, builders: Builders, labelled: Labelled, work: Path, report: Report, seed: int
) -> Panel:
    """`blank` gives the panel's other parts."""
    training = [one for one in labelled if one[0].fold != "tuning"]
    tuning = [one for one in labelled if one[0].fold == "tuning"]
    reasoners = {
        name: train_reasoner(build, training, work / f"{name} reasoner.pt", report, seed)
        for name, build in builders.items()
    }
    return calibrated(replace(blank, reasoners=reasoners), tuning)


def as_judged(graphs: Sequence[Graph], panel: Panel) -> list[Graph]:
    """Copies whose targets are the panel's own opinions, so that they teach it nothing new."""
    logits, copies = panel.logits(graphs, panel.best), [one.clone() for one in graphs]
    claims = panel.calibrations[panel.best].scaled(logits.claim)
    sizes = {"claim_y": "topic", "part_y": "part_x", "stance_y": "reading_x"}
    for (target, sized), own in zip(
        sizes.items(), (claims, logits.parts, logits.stances), strict=True
    ):
        chances = own.softmax(1).cpu().split([len(graph[sized]) for graph in copies])
        for graph, rows in zip(copies, chances, strict=True):
            graph[target] = rows
    return copies


def save_keepsakes(panel: Panel, labelled: Labelled, folder: Path, seed: int) -> None:
    """The graphs that retraining rehearses, and those that its gate tests on. They hold no text."""
    for name, (is_tuning, count) in {REHEARSED: (False, 3000), FIXED: (True, 2500)}.items():
        own = [one for one in labelled if (one[0].fold == "tuning") == is_tuning]
        own = random.Random(seed).sample(own, min(count, len(own)))
        graphs = [graph.clone() for _, graph in own]
        graphs = graphs if is_tuning else as_judged(graphs, panel)
        for graph, weight in zip(graphs, source_weights(own, 0.5), strict=True):
            graph.weight = weight[None]
        (folder / name).write_bytes(pack(graphs))

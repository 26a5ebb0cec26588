"""Trains the reasoners on labelled graphs."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch_geometric.data import Batch

from engine.domain.progress import Report
from engine.models.hardware import device
from engine.reason.ensemble import ReasonerEnsemble
from engine.reason.graph import Graph
from engine.reason.network import Logits, Reasoner
from training.calibration import calibrated
from training.data.weighting import Labelled, source_weights
from training.loop import fit

EPOCHS, BATCH = 8, 64
Builders = Mapping[str, Callable[[], Reasoner]]


def graph_loss(logits: Logits, graph: Graph, weights: Tensor) -> Tensor:
    """The cross-entropy of the verdicts, half that of parts and stances, and the penalty."""
    verdicts = (cross_entropy(logits.claim, graph.claim_y, reduction="none") * weights).mean()
    parts, stances = (logits.parts, graph.part_y), (logits.stances, graph.stance_y)
    return verdicts + 0.5 * (cross_entropy(*parts) + cross_entropy(*stances)) + logits.penalty


def _train(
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


def train_ensemble(
    blank: ReasonerEnsemble,
    builders: Builders,
    labelled: Labelled,
    work: Path,
    report: Report,
    seed: int,
) -> ReasonerEnsemble:
    """`blank` with reasoners that are trained, and then calibrated on the tuning fold."""
    reasoners = {
        name: _train(
            build, _fold(labelled, tuning=False), work / f"{name} reasoner.pt", report, seed
        )
        for name, build in builders.items()
    }
    return calibrated(replace(blank, reasoners=reasoners), _fold(labelled, tuning=True))


def _fold(labelled: Labelled, *, tuning: bool) -> Labelled:
    return [(example, graph) for example, graph in labelled if (example.fold == "tuning") == tuning]

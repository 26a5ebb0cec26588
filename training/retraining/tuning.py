"""Tunes both reasoners on a desk's checks, while rehearsing the graphs that ship."""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import Batch

from engine.models.hardware import device
from engine.reason.ensemble import ReasonerEnsemble
from engine.reason.graph import Graph
from engine.reason.network import TOPICS
from training.reasoners import graph_loss
from training.retraining.examples import TrainingExample
from training.retraining.stand_ins import right_verdicts_lacking

STEPS, FLAGGED, UNFLAGGED, REHEARSED = 60, 24, 40, 128
# The shared weights move little: at twenty times this rate, one subject's flags spoiled others.
RATE, TOPIC_RATE = 1e-5, 0.08
# However many checks a desk has, together they count for this many rehearsed graphs at most.
MOST_WEIGHT = 64


class Pool(NamedTuple):
    """A step draws `drawn` of the graphs, and together they count for `weight`."""

    graphs: Sequence[Graph]
    drawn: int
    weight: float


def tuned(
    start: ReasonerEnsemble,
    examples: Sequence[TrainingExample],
    rehearsed: Sequence[Graph],
    step_done: Callable[[], None],
) -> ReasonerEnsemble:
    """A copy of the ensemble, tuned on the examples.

    Unflagged checks hold the model where it was, on the desk's own subjects too.
    """
    chooser, reasoners = random.Random(0), copy.deepcopy(dict(start.reasoners))
    flagged = [example.graph for example in examples if example.result.flag]
    unflagged = [example.graph for example in examples if not example.result.flag]
    stand_ins, lacking = right_verdicts_lacking(examples, rehearsed, chooser)
    subjects = chooser.sample(flagged, min(TOPICS, len(flagged)))
    shared, shifts = list[Tensor](), list[Tensor]()
    for reasoner in reasoners.values():
        shared += [weight for weight in reasoner.parameters() if weight.requires_grad]
        reasoner.leanings.topics[: len(subjects)] = torch.cat([graph.topic for graph in subjects])
        shifts.append(reasoner.leanings.shifts.requires_grad_())
    optimiser = torch.optim.Adam([{"params": shared}, {"params": shifts}])
    share = min(1, MOST_WEIGHT / (len(examples) + lacking))
    pools = [
        Pool(flagged, FLAGGED, share * len(flagged)),
        Pool(unflagged, UNFLAGGED, share * len(unflagged)),
        Pool(stand_ins, UNFLAGGED, share * lacking),
        Pool(rehearsed, REHEARSED, REHEARSED),
    ]
    for step in range(STEPS):
        graph = _draw(pools, chooser).to(device())
        for group, rate in zip(optimiser.param_groups, (RATE, TOPIC_RATE), strict=True):
            group["lr"] = rate * min(1, 2 * (1 - step / STEPS))
        optimiser.zero_grad()
        for name, reasoner in reasoners.items():
            logits = reasoner(graph)  # The calibration is kept, so the loss is taken after it.
            logits = replace(logits, claim=start.calibrations[name].scaled(logits.claim))
            torch.autograd.backward(graph_loss(logits, graph, graph.weight))
        optimiser.step()
        step_done()
    return replace(start, reasoners=reasoners)


def _draw(pools: Sequence[Pool], chooser: random.Random) -> Batch:
    graphs, weights = [], []
    for pool in pools:
        drawn = chooser.sample(pool.graphs, min(pool.drawn, len(pool.graphs)))
        graphs += drawn
        weights += [pool.weight / len(drawn) for _ in drawn]
    batch = Batch.from_data_list(graphs)
    batch.weight *= torch.tensor(weights)
    return batch

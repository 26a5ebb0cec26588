"""Tunes both reasoners on a desk's lessons, while rehearsing the graphs that ship."""

import copy
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch_geometric.data import Batch

from engine.models.hardware import device
from engine.reasoning.features import Graph
from engine.reasoning.network import TOPICS
from engine.reasoning.panel import Panel
from training.reasoners import graph_loss
from training.retraining.lessons import Lesson
from training.retraining.stand_ins import right_verdicts_lacking

STEPS, FLAGGED, UNFLAGGED, REHEARSED = 60, 24, 40, 128
# The shared weights move little: at twenty times this rate, one subject's flags spoiled others.
RATE, LEANING_RATE = 1e-5, 0.08
# However many checks a desk has, together they count for this many rehearsed graphs at most.
MOST_WEIGHT = 64


class Kind(NamedTuple):
    """A step draws `drawn` of the graphs, and together they count for `weight`."""

    graphs: Sequence[Graph]
    drawn: int
    weight: float


def tuned(
    start: Panel,
    lessons: Sequence[Lesson],
    rehearsed: Sequence[Graph],
    step_done: Callable[[], None],
) -> Panel:
    """Unflagged checks hold the model where it was, on the desk's own subjects too."""
    chooser, reasoners = random.Random(0), copy.deepcopy(dict(start.reasoners))
    flagged, unflagged = (
        [one.graph for one in lessons if bool(one.result.flag) == wanted]
        for wanted in (True, False)
    )
    stand_ins, lacking = right_verdicts_lacking(lessons, rehearsed, chooser)
    topics = torch.cat([one.topic for one in chooser.sample(flagged, min(TOPICS, len(flagged)))])
    optimiser = torch.optim.Adam(
        [p for one in reasoners.values() for p in one.parameters() if p.requires_grad]
    )
    for reasoner in reasoners.values():
        reasoner.leanings.topics[: len(topics)] = topics
    optimiser.add_param_group(
        {"params": [one.leanings.shifts.requires_grad_() for one in reasoners.values()]}
    )
    share = min(1, MOST_WEIGHT / (len(lessons) + lacking))
    kinds = [
        Kind(flagged, FLAGGED, share * len(flagged)),
        Kind(unflagged, UNFLAGGED, share * len(unflagged)),
        Kind(stand_ins, UNFLAGGED, share * lacking),
        Kind(rehearsed, REHEARSED, REHEARSED),
    ]
    for step in range(STEPS):
        graph = _draw(kinds, chooser).to(device())
        for group, rate in zip(optimiser.param_groups, (RATE, LEANING_RATE), strict=True):
            group["lr"] = rate * min(1, 2 * (1 - step / STEPS))
        optimiser.zero_grad()
        for name, reasoner in reasoners.items():
            logits = reasoner(graph)  # The calibration is kept, so the loss is taken after it.
            logits = replace(logits, claim=start.calibrations[name].scaled(logits.claim))
            torch.autograd.backward(graph_loss(logits, graph, graph.weight))
        optimiser.step()
        step_done()
    return replace(start, reasoners=reasoners)


def _draw(kinds: Sequence[Kind], chooser: random.Random) -> Batch:
    drawn = [chooser.sample(one.graphs, min(one.drawn, len(one.graphs))) for one in kinds]
    graph = Batch.from_data_list([one for group in drawn for one in group])
    graph.weight *= torch.tensor(
        [kind.weight / len(own) for kind, own in zip(kinds, drawn, strict=True) for _ in own]
    )
    return graph

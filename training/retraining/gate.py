"""Compares a retrained model with the one in use. Only one that is no worse is switched on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from engine.reasoning.decide import DECIDES
from engine.reasoning.features import Graph
from engine.reasoning.panel import Panel
from engine.types import VERDICTS
from training.evaluation.scores import SURE
from training.retraining.lessons import Lesson

UNKNOWN = 2
FIXED_SLACK, SURE_SLACK, CORRECTED_SLACK, CONFIRMED_SLACK = 0.01, 0.005, 0.05, 0.05
# A blind guess among the three verdicts that the model did not give has a chance of one in three.
BETTER_THAN_CHANCE = 0.4


@dataclass(frozen=True)
class Test:
    name: str
    cases: int
    old: float
    new: float
    passed: bool


def chances_for(panel: Panel, graphs: Sequence[Graph]) -> Tensor:
    logits = panel.logits(graphs, panel.best).claim
    return panel.calibrations[panel.best].chances(logits).cpu()


def _verdicts(chances: Tensor) -> Tensor:
    top, likeliest = chances.max(1)
    return torch.where((likeliest < UNKNOWN) & (top < DECIDES), UNKNOWN, likeliest)


def fixed_tests(
    name: str, labels: Tensor, weights: Tensor, old: Tensor, new: Tensor, slack: float = 1
) -> list[Test]:
    def share(hits: Tensor) -> float:
        return float(hits.float() @ weights / weights.sum())

    right = [share(_verdicts(one) == labels) for one in (old, new)]
    sure_wrong = [
        share((one[:, :UNKNOWN].amax(1) >= SURE) & (_verdicts(one) != labels)) for one in (old, new)
    ]
    holds = right[1] >= right[0] - slack * FIXED_SLACK
    is_careful = sure_wrong[1] <= sure_wrong[0] + slack * SURE_SLACK
    return [
        Test(f"Right on {name}", len(labels), right[0], right[1], holds),
        Test(f"Sure and wrong on {name}", len(labels), sure_wrong[0], sure_wrong[1], is_careful),
    ]


def desk_tests(lessons: Sequence[Lesson], old: Tensor, held_out: Tensor) -> list[Test]:
    """`held_out` has, for each check, the chances from a model that was not shown it."""
    labels = torch.tensor([one.label for one in lessons])
    weights = torch.cat([one.graph.weight for one in lessons])
    corrected = torch.tensor([one.is_correction for one in lessons])
    confirmed = torch.tensor([bool(one.result.flag) for one in lessons]) & ~corrected

    def right(name: str, chosen: Tensor, slack: float) -> Test:
        before, after = (
            float(
                (_verdicts(one) == labels)[chosen].float() @ weights[chosen] / weights[chosen].sum()
            )
            for one in (old, held_out)
        )
        return Test(f"Right on {name}", int(chosen.sum()), before, after, after >= before - slack)

    tests = [
        _foreseen([one for one in lessons if one.is_correction], held_out[corrected]),
        right("corrections that it was not shown", corrected, CORRECTED_SLACK),
        right(
            "all your checks (an unflagged verdict is taken to be right)", weights > 0, FIXED_SLACK
        ),
    ]
    if count := int(confirmed.sum()):
        slack = max(CONFIRMED_SLACK, 1.01 / count)
        tests.append(right("confirmed checks that it was not shown", confirmed, slack))
    return tests


def _foreseen(corrections: Sequence[Lesson], chances: Tensor) -> Test:
    """The old model is wrong on every correction, so any change at all gains on them.

    Real ones also follow from the evidence, so a model can tell which other verdict each will be.
    """
    given = torch.tensor([[VERDICTS.index(one.result.verdict)] for one in corrections])
    labels, others = (
        torch.tensor([[one.label] for one in corrections]),
        chances.scatter(1, given, 0),
    )
    foreseen = (others / others.sum(1, keepdim=True)).gather(1, labels)
    mean = math.exp(foreseen.clamp(min=0.02).log().mean())
    name = "Corrections follow from the evidence (against a blind guess)"
    return Test(name, len(corrections), 1 / 3, mean, mean >= BETTER_THAN_CHANCE)

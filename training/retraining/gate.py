"""Compares a retrained model with the one in use, on claims that neither has learned from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.domain.result import Result
from engine.domain.verdicts import VERDICTS, Verdict
from training.evaluation.sureness import is_sure

LEAST_CONFIRMED = 8
# A figure may fall by its slack, or by so many standard errors of the change if that is more.
ACCURACY_SLACK, SURE_SLACK, DESK_ERRORS, FIXED_ERRORS = 0.01, 0.005, 1.0, 1.65
# Decisions follow from the evidence if they fit it better than all but this share of shuffles.
SHUFFLES, BY_CHANCE = 5000, 0.001


class Compared(NamedTuple):
    """A claim's right verdict, and each model's result. `check_id` is set if it is the desk's."""

    label: Verdict
    old: Result
    new: Result
    weight: float = 1.0
    check_id: str = ""


@dataclass(frozen=True)
class Test:
    """One comparison of two shares, on so many cases. `sides` says what the two are of."""

    name: str
    cases: int
    old: float
    new: float
    passed: bool
    sides: tuple[str, str] = ("old", "new")


def enough_confirmed(count: int) -> Test:
    """Only confirmed checks can show that a model lost what it had right on a corrected subject."""
    name = f"At least {LEAST_CONFIRMED} confirmed checks to test on, on the corrected subjects"
    share = min(1, count / LEAST_CONFIRMED)
    return Test(name, count, 1, share, count >= LEAST_CONFIRMED, ("needed", "yours"))


def follow_from_the_evidence(*trials: Sequence[tuple[Verdict, Result]]) -> Test:
    """Whether people's verdicts go with a model's chances, as random ones would not.

    Each trial has the results of a model that had not learned those verdicts. One must pass.
    """
    tests = [_fit_to_chances(trial) for trial in trials if trial]
    return next((test for test in tests if test.passed), tests[0])


def _fit_to_chances(trial: Sequence[tuple[Verdict, Result]]) -> Test:
    labels = np.array([VERDICTS.index(label) for label, _ in trial])
    chances = np.array([[result.probabilities[name] for name in VERDICTS] for _, result in trial])
    shuffled = np.random.default_rng(0).permuted(np.tile(labels, (SHUFFLES, 1)), axis=1)
    rows = np.arange(len(trial))
    fit, by_chance = float(chances[rows, labels].mean()), chances[rows, shuffled].mean(axis=1)
    has_passed = bool(np.mean(by_chance >= fit - 1e-9) <= BY_CHANCE)
    name = "The verdicts that people gave follow from the evidence"
    return Test(name, len(trial), float(by_chance.mean()), fit, has_passed, ("shuffled", "yours"))


def desk_tests(compared: Sequence[Compared]) -> list[Test]:
    """Compares accuracy on the desk's held-out checks, if there are any."""
    name = "Right on your checks that no model learns from"
    return [_no_worse(name, compared, _is_right, ACCURACY_SLACK, DESK_ERRORS)] if compared else []


def fixed_tests(compared: Sequence[Compared]) -> list[Test]:
    """Compares accuracy, and sure and wrong verdicts, on the set that ships for this alone."""
    return [
        _no_worse("Right on other subjects", compared, _is_right, ACCURACY_SLACK, FIXED_ERRORS),
        _no_worse(
            "Sure and wrong on other subjects",
            compared,
            _is_sure_and_wrong,
            SURE_SLACK,
            FIXED_ERRORS,
            more_is_better=False,
        ),
    ]


def _no_worse(
    name: str,
    compared: Sequence[Compared],
    counts: Callable[[Result, Verdict], bool],
    slack: float,
    errors: float,
    *,
    more_is_better: bool = True,
) -> Test:
    weights = [item.weight for item in compared]
    before = [counts(item.old, item.label) for item in compared]
    after = [counts(item.new, item.label) for item in compared]
    old, new = fmean(before, weights), fmean(after, weights)
    changed = (
        weight for weight, was, now in zip(weights, before, after, strict=True) if was != now
    )
    allowed = max(slack, errors * hypot(*changed) / sum(weights))
    loss = old - new if more_is_better else new - old
    return Test(name, len(compared), old, new, loss <= allowed + 1e-9)


def _is_right(result: Result, label: Verdict) -> bool:
    return result.verdict is label


def _is_sure_and_wrong(result: Result, label: Verdict) -> bool:
    return result.verdict is not label and is_sure(result.verdict, result.confidence)

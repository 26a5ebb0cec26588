"""Compares a retrained model with the one in use. Only one that is no worse is switched on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from engine.domain.readings import Decision
from engine.domain.result import Result
from engine.domain.verdicts import VERDICTS, Verdict
from engine.reason.graph import Graph
from training.evaluation.sureness import is_sure
from training.retraining.examples import TrainingExample

FIXED_SLACK, SURE_SLACK, CORRECTED_SLACK, CONFIRMED_SLACK = 0.01, 0.005, 0.05, 0.05
# A blind guess among the three verdicts that the model did not give has a chance of one in three.
BETTER_THAN_CHANCE = 0.4
Decisions = Sequence[Decision]


@dataclass(frozen=True)
class Test:
    """One comparison of the old model's figure with the new one's, on so many cases."""

    name: str
    cases: int
    old: float
    new: float
    passed: bool


def fixed_tests(
    name: str, graphs: Sequence[Graph], old: Decisions, new: Decisions, slack: float = 1
) -> list[Test]:
    """Compares two models' accuracy, and their sure and wrong verdicts, on labelled graphs."""
    before, after = (_share(graphs, decisions, _is_sure_and_wrong) for decisions in (old, new))
    is_careful = after <= before + slack * SURE_SLACK
    return [
        _accuracy_test(name, graphs, old, new, slack * FIXED_SLACK),
        Test(f"Sure and wrong on {name}", len(graphs), before, after, is_careful),
    ]


def desk_tests(
    examples: Sequence[TrainingExample], old: Decisions, held_out: Decisions
) -> list[Test]:
    """Compares two models on the desk's checks.

    `held_out` has, for each check, the decision of a retrained model that was not shown it.
    """
    places = range(len(examples))
    corrected = [n for n in places if examples[n].is_correction]
    confirmed = [n for n in places if examples[n].result.flag and not examples[n].is_correction]

    def right(name: str, chosen: Sequence[int], slack: float) -> Test:
        before, after = [old[n] for n in chosen], [held_out[n] for n in chosen]
        return _accuracy_test(name, [examples[n].graph for n in chosen], before, after, slack)

    tests = [
        _foreseen([(examples[n].result, held_out[n]) for n in corrected]),
        right("corrections that it was not shown", corrected, CORRECTED_SLACK),
        right("all your checks (an unflagged verdict is taken to be right)", places, FIXED_SLACK),
    ]
    if confirmed:
        slack = max(CONFIRMED_SLACK, 1.01 / len(confirmed))
        tests.append(right("confirmed checks that it was not shown", confirmed, slack))
    return tests


def _accuracy_test(
    name: str, graphs: Sequence[Graph], old: Decisions, new: Decisions, slack: float
) -> Test:
    before, after = (_share(graphs, decisions, _is_right) for decisions in (old, new))
    return Test(f"Right on {name}", len(graphs), before, after, after >= before - slack)


def _is_right(decision: Decision, label: Verdict) -> bool:
    return decision.verdict is label


def _is_sure_and_wrong(decision: Decision, label: Verdict) -> bool:
    verdict = decision.verdict
    return verdict is not label and is_sure(verdict, decision.probabilities[verdict])


def _share(
    graphs: Sequence[Graph], decisions: Decisions, counts: Callable[[Decision, Verdict], bool]
) -> float:
    labels = [VERDICTS[graph.claim_y.argmax()] for graph in graphs]
    return fmean(map(counts, decisions, labels), [float(graph.weight) for graph in graphs])


def _foreseen(corrections: Sequence[tuple[Result, Decision]]) -> Test:
    """The old model is wrong on every correction, so any change at all gains on them.

    Real ones also follow from the evidence, so a model can tell which other verdict each will be.
    """
    foreseen = []
    for result, decision in corrections:
        others = {**decision.probabilities, result.verdict: 0.0}
        foreseen.append(max(0.02, others[result.standing_verdict] / sum(others.values())))
    mean = geometric_mean(foreseen)
    name = "Corrections follow from the evidence (against a blind guess)"
    return Test(name, len(corrections), 1 / 3, mean, mean >= BETTER_THAN_CHANCE)

"""Each test of the gate can pass, and can fail."""

import random
from types import SimpleNamespace

import pytest

from engine.domain.verdicts import VERDICTS
from training.retraining import gate
from training.retraining.report import report_of
from ui.views.model_changes import changes_in

SUPPORTED, REFUTED, UNKNOWN, _ = VERDICTS


def says(verdict, confidence=0.7):
    chances = {
        other: confidence if other is verdict else (1 - confidence) / 3 for other in VERDICTS
    }
    return SimpleNamespace(verdict=verdict, confidence=confidence, probabilities=chances)


def compared(kept=0, gained=0, lost=0, wrong=None):
    right, wrong = says(SUPPORTED), wrong or says(UNKNOWN)
    pairs = [(right, right)] * kept + [(wrong, right)] * gained + [(right, wrong)] * lost
    return [gate.Compared(SUPPORTED, old, new) for old, new in pairs]


@pytest.mark.parametrize(
    ("gained", "lost", "passed"), [(0, 0, True), (4, 2, True), (2, 3, True), (1, 5, False)]
)
def test_a_loss_on_the_desks_checks_fails_unless_it_is_within_noise(gained, lost, passed):
    (test,) = gate.desk_tests(compared(24, gained, lost))
    assert test.passed is passed


def test_gains_on_corrections_that_count_for_less_do_not_hide_a_loss():
    corrections = [item._replace(weight=0.25) for item in compared(gained=6)]
    assert not gate.desk_tests(corrections + compared(5, lost=5))[0].passed


def test_the_fixed_set_stops_a_fall_in_accuracy_and_a_rise_in_sure_errors():
    def passed(items):
        return [test.passed for test in gate.fixed_tests(items)]

    assert passed(compared(290, 4, 6)) == [True, True]
    assert passed(compared(285, 2, 13)) == [False, True]
    assert passed(compared(290, 5) + compared(lost=5, wrong=says(REFUTED, 0.9))) == [True, False]


def test_random_verdicts_hardly_ever_follow_from_the_evidence_and_real_ones_do():
    chooser, passed_at_random = random.Random(0), 0
    for _ in range(100):
        results = [says(chooser.choice(VERDICTS[:3])) for _ in range(150)]
        at_random = [(chooser.choice(VERDICTS), result) for result in results]
        real = [(r.verdict if chooser.random() < 0.5 else label, r) for label, r in at_random]
        passed_at_random += gate.follow_from_the_evidence(at_random, []).passed
        assert gate.follow_from_the_evidence(at_random, real).passed
    assert passed_at_random <= 1


def test_the_report_says_what_is_lacking_and_what_changed():
    desk = [item._replace(check_id=f"c{n}") for n, item in enumerate(compared(1, 2, 1))]
    report = report_of([], [gate.enough_confirmed(2)], desk, compared(10, lost=3), "base")
    assert not report["passed"]
    assert "Confirm about 30 more right verdicts" in report["summary"]
    better, worse = changes_in(report)
    assert (better["gained"], better["lost"]) == (["c1", "c2"], ["c3"])
    assert better["words"] == (
        "Better at seeing that the evidence supports a claim: right on 3 of 4 of your checks, "
        "where base was right on 2."
    )
    assert worse["words"].startswith("Worse at") and "other subjects" in worse["words"]

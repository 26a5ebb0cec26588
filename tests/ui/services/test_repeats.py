"""A person's decision holds for the same claim on the same evidence."""

import pytest

from engine.domain.verdicts import Verdict
from engine.ingest.requests import CheckRequest
from tests.ui.filling import upload
from tests.ui.services.drafting import MARIA, TOM
from ui.cli.terminal import result_lines

pytestmark = pytest.mark.usefixtures("quickly")
MILL = "The mill opened in 1840."


def check(desk, *evidence, **details):
    return desk.checks.check(desk.checks.claim_of(CheckRequest(MILL, list(evidence), **details)))


def corrected(desk, *evidence):
    first = check(desk, *evidence)
    marks = {first.evidence[0].id: "misread"}
    return desk.reviews.flag(first.check_id, MARIA, Verdict.REFUTED, "It was 1841.", None, marks)


def test_a_repeat_leads_with_the_correction_and_keeps_the_models_verdict(any_desk):
    first = corrected(any_desk, MILL)
    again, changes = any_desk.reviews.check_again(first.check_id, TOM)
    for repeat in (again, check(any_desk, MILL)):
        assert (repeat.standing_verdict, repeat.verdict) == ("refuted", "supported")
        assert (repeat.flag, repeat.decided_in) == (first.flag, first.check_id)
        assert any_desk.history.get(repeat.check_id).flag == first.flag
        assert "Refuted" in next(result_lines(repeat))
    assert "The evidence is the same, so maria's decision still stands." in changes


def test_other_evidence_or_another_speaker_is_judged_afresh(desk):
    corrected(desk, MILL)
    assert check(desk, "In 1840 the mill opened.").flag is None
    assert check(desk, MILL, "The mill was not opened in 1840.").flag is None
    assert check(desk, MILL, speaker="The miller").flag is None


def test_a_new_source_in_the_library_ends_the_repeat(desk):
    upload(desk, "mill.txt", MILL)
    corrected(desk)
    assert check(desk).standing_verdict == "refuted"
    upload(desk, "deeds.txt", "The deeds show that in 1840 the mill opened.")
    assert check(desk).flag is None


def test_a_repeat_follows_its_decision_until_it_gets_its_own(desk):
    first = corrected(desk, MILL)
    following, own = check(desk, MILL), check(desk, MILL)
    desk.reviews.flag(own.check_id, TOM, Verdict.CONFLICTING)
    desk.reviews.withdraw(first.check_id, MARIA)
    assert desk.history.get(following.check_id).flag is None
    assert desk.history.get(own.check_id).standing_verdict == "conflicting"


def test_a_confirmation_is_not_copied(desk):
    desk.reviews.flag(check(desk, MILL).check_id, MARIA)
    assert check(desk, MILL).flag is None

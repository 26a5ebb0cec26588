"""People's decisions on a check, and how they go out."""

import json

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from storage.accounts import Person
from ui.services.exports import Format

MARIA, TOM = Person("maria", is_admin=True), Person("tom", is_admin=False)


SAYS = Document.plain("The mill opened in 1840.", id="1840")


@pytest.fixture
def check_id(any_desk):
    return any_desk.checks.check(Claim(SAYS.text, (SAYS,))).check_id


def published(desk, check_id):
    return json.loads(desk.exports.export([check_id], Format.CLAIMREVIEW))["reviewRating"]


def test_a_decision_on_a_stale_check_is_refused_with_what_changed(any_desk, check_id):
    corrected = any_desk.reviews.flag(check_id, MARIA, Verdict.REFUTED, "It was 1841.", seen=0)
    for stale in (
        lambda: any_desk.reviews.flag(check_id, TOM, Verdict.SUPPORTED, seen=0),
        lambda: any_desk.reviews.withdraw(check_id, TOM, seen=0),
    ):
        with pytest.raises(FactdeskError, match=r"maria corrected it to Refuted\. Note: It was"):
            stale()
    assert any_desk.history.get(check_id) == corrected


def test_every_decision_is_kept_with_its_maker_and_a_withdrawal_can_be_undone(any_desk, check_id):
    flag = any_desk.reviews.flag(check_id, MARIA, Verdict.REFUTED, "It was 1841.").flag
    assert any_desk.reviews.withdraw(check_id, TOM).flag is None
    assert "1841." not in any_desk.exports.export([check_id], Format.JSON)
    result = any_desk.reviews.restore(check_id, TOM)
    assert (result.flag, any_desk.history.search()) == (flag, [result])
    assert [(step.action, step.made_by) for step in result.decisions] == [
        ("flagged", "maria"),
        ("withdrawn", "tom"),
        ("restored", "tom"),
    ]
    with pytest.raises(FactdeskError, match="no withdrawn flag"):
        any_desk.reviews.restore(check_id, TOM)


def test_a_note_never_goes_out_under_a_colleagues_name(any_desk, check_id):
    any_desk.reviews.flag(check_id, MARIA, Verdict.REFUTED, "It was 1841.")
    any_desk.reviews.flag(check_id, TOM, rating="False")
    assert "maria noted: It was 1841." in any_desk.exports.export([check_id], Format.CSV)
    assert published(any_desk, check_id)["ratingExplanation"] == "It was 1841."  # The newsroom's.
    any_desk.reviews.flag(check_id, TOM, Verdict.SUPPORTED)
    rating = published(any_desk, check_id)
    assert (rating["alternateName"], "1841" in rating["ratingExplanation"]) == ("Supported", False)


@pytest.mark.parametrize(
    ("verdict", "rating"), [(Verdict.SUPPORTED, "Mostly FALSE"), (Verdict.REFUTED, "True.")]
)
def test_a_rating_cannot_say_the_opposite_of_its_verdict(desk, verdict, rating):
    check_id = desk.checks.check(Claim(SAYS.text, (SAYS,))).check_id
    with pytest.raises(FactdeskError, match="contradicts"):
        desk.reviews.flag(check_id, MARIA, verdict, rating=rating)

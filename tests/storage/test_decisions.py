import json

import pytest

from engine.errors import FactdeskError
from engine.types import Claim, Document, Verdict
from storage.accounts import Person
from ui.work import exports, review

MARIA, TOM = Person("maria", is_admin=True), Person("tom", is_admin=False)
SAYS, DENIES = (Document(id=str(year), text=f"The mill opened in {year}.") for year in (1840, 1902))


@pytest.fixture
def check_id(store):
    return store.check(Claim(SAYS.text, (SAYS,))).check_id


def published(desk, check_id):
    return json.loads(exports.export(desk, [check_id], exports.Format.CLAIMREVIEW))["reviewRating"]


def test_a_decision_on_a_stale_check_is_refused_with_what_changed(store, check_id):
    corrected = review.flag(store, check_id, MARIA, Verdict.REFUTED, "It was 1841.", seen=0)
    for stale in (
        lambda: review.flag(store, check_id, TOM, Verdict.SUPPORTED, seen=0),
        lambda: review.withdraw(store, check_id, TOM, seen=0),
    ):
        with pytest.raises(FactdeskError, match=r"maria corrected it to Refuted\. Note: It was"):
            stale()
    assert store.history.get(check_id) == corrected


def test_every_decision_is_kept_with_its_maker_and_a_withdrawal_can_be_undone(store, check_id):
    flag = review.flag(store, check_id, MARIA, Verdict.REFUTED, "It was 1841.").flag
    assert review.withdraw(store, check_id, TOM).flag is None
    assert "1841." not in exports.export(store, [check_id], exports.Format.JSON)
    result = review.restore(store, check_id, TOM)
    assert (result.flag, store.history.search()) == (flag, [result])
    assert [(step.action, step.made_by) for step in result.decisions] == [
        ("flagged", "maria"),
        ("withdrawn", "tom"),
        ("restored", "tom"),
    ]
    with pytest.raises(FactdeskError, match="no withdrawn flag"):
        review.restore(store, check_id, TOM)


def test_a_note_never_goes_out_under_a_colleagues_name(store, check_id):
    review.flag(store, check_id, MARIA, Verdict.REFUTED, "It was 1841.")
    review.flag(store, check_id, TOM, rating="False")
    assert published(store, check_id)["ratingExplanation"].endswith("maria noted: It was 1841.")
    review.flag(store, check_id, TOM, Verdict.SUPPORTED)
    rating = published(store, check_id)
    assert (rating["alternateName"], "1841" in rating["ratingExplanation"]) == ("Supported", False)


@pytest.mark.parametrize(
    ("verdict", "rating"), [(Verdict.SUPPORTED, "Mostly FALSE"), (Verdict.REFUTED, "True.")]
)
def test_a_rating_cannot_say_the_opposite_of_its_verdict(desk, verdict, rating):
    check_id = desk.check(Claim(SAYS.text, (SAYS,))).check_id
    with pytest.raises(FactdeskError, match="contradicts"):
        review.flag(desk, check_id, MARIA, verdict, rating=rating)


def test_what_was_left_out_is_in_every_export_and_can_be_put_back(desk):
    first = desk.check(Claim(SAYS.text, (SAYS, DENIES)))
    refuting = [one.id for one in first.evidence if one.stance == "refutes"]
    second, _ = review.check_again(desk, first.check_id, TOM, without=refuting)
    third, _ = review.check_again(desk, second.check_id, TOM)
    assert (third.verdict, third.left_out[0].text) == ("supported", DENIES.text)
    for form in exports.Format:
        assert "left out a passage that refuted" in exports.export(desk, [third.check_id], form)
    fourth, _ = review.check_again(desk, third.check_id, TOM, put_back=["x1"])
    assert (fourth.verdict, fourth.left_out) == (first.verdict, ())

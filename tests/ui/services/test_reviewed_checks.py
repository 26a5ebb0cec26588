"""Which checks a retraining learns from, and what it takes from each."""

import pytest

from engine.domain.verdicts import Stance, Verdict
from engine.ingest.requests import CheckRequest
from tests.ui.filling import upload
from tests.ui.services.drafting import CRANES, MARIA, PEARS, TOM, checked
from training.retraining.reviewed import reviewed_checks, weight_of_a_correction
from training.retraining.targets import taught_by

pytestmark = pytest.mark.usefixtures("quickly")
MILL, OTHER = "The mill opened in 1840.", "The brewery opened in 1840."


def check(desk, claim, *evidence):
    return desk.checks.check(desk.checks.claim_of(CheckRequest(claim, list(evidence))))


def reviewed(desk):
    return reviewed_checks(desk.history, desk.stories.store.signed_checks())


def taught(desk):
    (one,) = reviewed(desk)
    readings = taught_by(one, desk.checks.checker().check(one.claim).case, 1)
    return {item.passages[0].text: item.stance for item in readings if len(item.passages) == 1}


def test_only_what_a_person_decided_is_learned(any_desk):
    towns = ["Quarle", "Ostby", "Harn", "Wick"]
    ids = [check(any_desk, f"{town} has a pier.", MILL).check_id for town in towns]
    any_desk.reviews.flag(ids[0], MARIA, Verdict.SUPPORTED)
    any_desk.reviews.flag(ids[2], MARIA)
    any_desk.reviews.flag(ids[3], MARIA, Verdict.REFUTED)
    any_desk.reviews.withdraw(ids[3], TOM)
    found = [(item.result.check_id, item.is_correction) for item in reviewed(any_desk)]
    assert found == [(ids[0], True), (ids[2], False)]


def test_a_sign_off_confirms_until_it_is_reopened(desk):
    story = checked(desk, f"{CRANES} {PEARS}")
    desk.story_claims.sign_off(story.id, story.claims[0].id, TOM)
    assert [(item.claim.text, item.label) for item in reviewed(desk)] == [(CRANES, "supported")]
    desk.story_claims.reopen(story.id, story.claims[0].id, MARIA)
    assert reviewed(desk) == []


def test_a_claim_on_the_same_evidence_counts_once_by_its_latest_decision(desk):
    first = check(desk, MILL, MILL)
    desk.reviews.flag(first.check_id, MARIA, Verdict.REFUTED)
    again, _ = desk.reviews.check_again(first.check_id, TOM)
    (one,) = reviewed(desk)
    assert (one.result.check_id, one.label) == (first.check_id, "refuted")
    desk.reviews.flag(again.check_id, TOM, Verdict.CONFLICTING)
    assert [(item.label, item.is_held_out) for item in reviewed(desk)] == [
        ("conflicting", one.is_held_out)
    ]


def test_about_one_in_five_is_held_out_and_stays_so_as_more_are_reviewed(desk):
    def held_out(numbers):
        for number in numbers:
            desk.reviews.flag(check(desk, f"Pier {number} is shut.", MILL).check_id, MARIA)
        return [item.claim.text for item in reviewed(desk) if item.is_held_out]

    earlier, later = held_out(range(50)), held_out(range(50, 100))
    assert later[: len(earlier)] == earlier
    assert 12 <= len(later) <= 28


def test_corrections_without_confirmations_count_for_less(desk):
    for number in range(4):
        desk.reviews.flag(check(desk, f"Pier {number} is shut.", MILL).check_id, TOM, "refuted")
    assert weight_of_a_correction(reviewed(desk)) == 0.25
    for number in range(4, 11):
        desk.reviews.flag(check(desk, f"Pier {number} is shut.", MILL).check_id, TOM)
    assert weight_of_a_correction(reviewed(desk)) == 1


@pytest.mark.parametrize(
    ("verdict", "mark", "stance"),
    [
        (Verdict.NOT_ENOUGH_EVIDENCE, None, Stance.NEUTRAL),
        (Verdict.REFUTED, "misread", Stance.REFUTES),
        (Verdict.REFUTED, "irrelevant", Stance.NEUTRAL),
        (Verdict.SUPPORTED, "misread", Stance.NEUTRAL),
        (Verdict.SUPPORTED, None, Stance.SUPPORTS),
    ],
)
def test_a_passage_is_taught_as_it_was_marked_or_as_the_verdict_implies(
    desk, verdict, mark, stance
):
    result = check(desk, MILL, OTHER, MILL)
    (quote,) = (item for item in result.evidence if item.text == MILL)
    desk.reviews.flag(result.check_id, MARIA, verdict, passages={quote.id: mark})
    assert taught(desk)[MILL] is stance


@pytest.mark.parametrize("is_flagged_first", [True, False])
def test_an_added_passage_is_the_one_that_takes_the_verdicts_side(desk, is_flagged_first):
    first, added = (
        check(desk, MILL, OTHER),
        "Flour was first ground there in Victoria's third year.",
    )
    if is_flagged_first:
        desk.reviews.flag(first.check_id, MARIA, Verdict.SUPPORTED)
    again, _ = desk.reviews.check_again(first.check_id, MARIA, adding=added)
    if not is_flagged_first:
        desk.reviews.flag(again.check_id, MARIA, Verdict.SUPPORTED)
    assert taught(desk) == {added: Stance.SUPPORTS}


def test_a_verdict_that_the_library_did_not_give_teaches_no_passage_to_give_it(desk):
    upload(desk, "brewery.txt", OTHER)
    desk.reviews.flag(check(desk, MILL).check_id, MARIA, Verdict.SUPPORTED)
    assert taught(desk) == {}


def test_the_checks_to_review_leave_out_the_decided_and_the_repeated(desk):
    decided, _, open_one = (check(desk, claim, MILL) for claim in (MILL, OTHER, OTHER))
    check(desk, "Nothing in the library bears on this.")
    desk.reviews.flag(decided.check_id, MARIA)
    assert [result.claim for result in desk.retraining.most_to_teach()] == [open_one.claim]

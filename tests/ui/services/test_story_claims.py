"""What people do with one sentence of a story, and how its mark follows."""

import pytest

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from storage.accounts import OWNER
from tests.ui.services.drafting import (
    CRANES,
    DRAFT,
    FERRY,
    MARIA,
    PEARS,
    REFUTED,
    SUPPORTED,
    TOM,
    UNSETTLED,
    checked,
    finished,
    saved,
    text_file,
    verdicts,
)
from ui.services.story_claims import as_read

pytestmark = pytest.mark.usefixtures("quickly")


def standing(desk, story, place=0):
    """One claim as it is now, with no work done."""
    return desk.stories.store.get(story.id).claims[place]


def test_a_sentence_that_was_passed_over_is_checked_when_asked_and_stays_a_claim(desk):
    story = checked(desk, draft := "Is the pear harvest late?")
    assert (story.claims, desk.history.count()) == ([], 0)
    desk.story_claims.check(story.id, story.sentences[0].id, TOM)
    claim = saved(desk, story, CRANES, draft).claims[1]
    assert desk.history.get(claim.check_id).claim == draft


def test_a_reading_is_checked_in_place_of_the_words_until_it_is_taken_back(desk):
    story = checked(desk, f"{PEARS} That place has two cranes.")
    claim, service = story.claims[1], desk.story_claims
    service.sign_off(story.id, claim.id, TOM)
    service.read_as(story.id, claim.id, as_read(story, claim), TOM)
    assert not standing(desk, story, 1).is_open
    service.read_as(story.id, claim.id, f" {CRANES}\n", TOM)
    read = saved(desk, story, FERRY, claim.sentence).claims[1]
    assert (read.standing_verdict, read.is_reopened, read.is_open) == (SUPPORTED, True, True)
    assert (as_read(story, read), desk.history.get(read.check_id).claim) == (CRANES, claim.sentence)
    service.read_as(story.id, claim.id, "", TOM)
    assert verdicts(finished(desk, story))[1] == UNSETTLED


def test_a_selection_is_checked_on_its_own_and_moves_with_its_sentence(desk):
    words = "the Quarle dock has two cranes"
    story = checked(desk, draft := f"Trade is up, and {words} now.")
    start, service = draft.index(words), desk.story_claims
    claim_id = service.select(story.id, start - 1, start + len(words) + 1, TOM)
    assert service.select(story.id, start, start + len(words), TOM) == claim_id
    story = saved(desk, story, PEARS, draft)
    selection = story.claim(claim_id)
    assert (story.draft[selection.start : selection.end], selection.verdict) == (words, SUPPORTED)
    with pytest.raises(FactdeskError, match="draft has changed"):
        service.select(story.id, 0, 9, TOM, seen=1)
    with pytest.raises(FactdeskError, match="Only a selection"):
        service.unselect(story.id, story.claims[0].id)
    service.unselect(story.id, claim_id)
    service.select(story.id, 0, 16, TOM)
    assert [claim.sentence for claim in saved(desk, story, draft).claims] == [draft]


@pytest.mark.parametrize("span", [(3, 3), (3, 4), (9, 3), (0, 9999), (-9, -1), (30, 31)])
def test_a_selection_without_words_is_refused(desk, span):
    story = desk.stories.start(DRAFT, MARIA)
    with pytest.raises(FactdeskError, match=r"Select some words|is empty"):
        desk.story_claims.select(story.id, *span, TOM)


def test_two_people_comment_and_sign_and_either_can_reopen(desk):
    story, service = checked(desk), desk.story_claims
    first = story.claims[0]
    for person in (MARIA, TOM, TOM):
        service.sign_off(story.id, first.id, person, first.seen)
    for person in (TOM, MARIA):
        service.comment(story.id, first.id, f" Seen by {person.name}. ", person)
    claim = standing(desk, story)
    assert [signed.made_by for signed in claim.sign_offs] == ["maria", "tom"]
    assert [(one.made_by, one.text) for one in claim.comments] == [
        ("tom", "Seen by tom."),
        ("maria", "Seen by maria."),
    ]
    assert finished(desk, story).progress.open == 2
    service.reopen(story.id, first.id, MARIA)
    claim = standing(desk, story)
    assert (claim.is_open, len(claim.comments), claim.remarks[-1].action) == (True, 2, "reopened")


def test_nothing_is_signed_that_has_changed_since_it_was_seen(desk):
    story, service = checked(desk), desk.story_claims
    cranes, ferry, pears = story.claims
    other = checked(desk, "It rained.", [])
    desk.reviews.flag(cranes.check_id, MARIA, Verdict.REFUTED)
    service.check(story.id, ferry.id, MARIA)
    desk.stories.save(story.id, f"{CRANES} {FERRY}", MARIA)
    causes = ["has a new verdict", "is being checked", "has no sentence", "has no sentence"]
    for claim, cause in zip((cranes, ferry, pears, *other.claims), causes, strict=True):
        with pytest.raises(FactdeskError, match=cause):
            service.sign_off(story.id, claim.id, TOM, claim.seen)
    assert finished(desk, story).progress.open == 2


def test_a_mark_follows_a_flag_its_withdrawal_and_a_deleted_check_at_once(any_desk):
    story = checked(any_desk)
    claim = story.claims[0]
    any_desk.story_claims.sign_off(story.id, claim.id, TOM)
    marks = []
    for change in (
        lambda: any_desk.reviews.flag(claim.check_id, MARIA, Verdict.REFUTED),
        lambda: any_desk.reviews.withdraw(claim.check_id, MARIA),
        lambda: any_desk.reviews.delete([claim.check_id], OWNER),
    ):
        change()
        marks.append(((now := standing(any_desk, story)).standing_verdict, now.is_open))
    assert marks == [(REFUTED, True), (SUPPORTED, False), (None, True)]
    any_desk.story_claims.check(story.id, claim.id, TOM)
    assert verdicts(finished(any_desk, story))[0] == SUPPORTED


def test_a_passage_that_is_added_or_left_out_shows_at_once_and_holds_for_later_checks(desk):
    story = checked(desk)
    _, ferry, pears = story.claims
    against = [one.id for one in desk.history.get(ferry.check_id).evidence if one.title == "boats"]
    desk.reviews.check_again(ferry.check_id, TOM, without=against)
    added, _ = desk.reviews.check_again(pears.check_id, TOM, adding=PEARS)
    assert (standing(desk, story, 2).check_id, added.story_id) == (added.check_id, story.id)
    expected = [SUPPORTED, UNSETTLED, SUPPORTED]
    assert verdicts(desk.stories.store.get(story.id)) == expected
    assert verdicts(finished(desk, desk.stories.check_again(story.id, TOM))) == expected
    desk.reviews.check_again(pears.check_id, TOM)  # It is no longer the sentence's own.
    assert standing(desk, story, 2).standing_verdict == SUPPORTED


def test_a_passage_added_beside_a_decision_is_not_lost_to_a_later_check(desk):
    story = checked(desk)
    pears = story.claims[2]
    desk.story_claims.sign_off(story.id, pears.id, MARIA)
    added, _ = desk.reviews.check_again(pears.check_id, TOM, adding=PEARS)
    claim = finished(desk, desk.stories.check_again(story.id, TOM)).claims[2]
    assert (claim.check_id, claim.newer_check_id) == (pears.check_id, added.check_id)


def test_the_draft_is_no_evidence_when_one_check_is_made_again(desk):
    story = checked(desk)
    desk.library.add_files([text_file("draft", DRAFT)])
    again, _ = desk.reviews.check_again(story.claims[2].check_id, TOM)
    assert again.verdict == UNSETTLED

"""What is evidence for a story, and how its checks follow its documents."""

from dataclasses import replace

import pytest

from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from storage.accounts import OWNER
from storage.library.details import Details
from tests.making import holders_of, mail_with
from tests.stand_ins import ThumbnailAnalyzer
from tests.ui.services.drafting import (
    BOATS,
    CRANES,
    DRAFT,
    FARM,
    FERRY,
    MARIA,
    PEARS,
    PORT,
    REFUTED,
    SUPPORTED,
    TOM,
    UNSETTLED,
    check_ids,
    checked,
    document_id,
    finished,
    roles,
    saved,
    text_file,
    verdicts,
)
from tests.workbooks import png
from ui.services.stories import TypedDetails

pytestmark = pytest.mark.usefixtures("quickly")

TOLLS = "Tolls on the old river bridge pay for repairs to the sea wall and the lighthouse."
LONGER = f"{CRANES} {FERRY} {TOLLS}"
RELEASE = text_file("release", f"{CRANES}\n\n{FERRY.replace('is', 'is not')}\n\n{TOLLS}")


def add(desk, file, **options):
    return desk.library.add_files([file], **options).documents[0].id


def test_a_new_source_has_only_the_claims_checked_that_it_bears_on(desk, judged):
    story = checked(desk)
    judged.clear()
    after = finished(desk, desk.stories.add_sources(story.id, [FARM], TOM))
    assert (judged, verdicts(after)) == ([PEARS], [SUPPORTED, REFUTED, SUPPORTED])
    assert check_ids(after)[:2] == check_ids(story)[:2]
    assert (set(roles(after).values()), len(after.documents), after.uploads) == ({"source"}, 3, ())


def test_a_source_that_cannot_be_read_is_named_until_it_is_dismissed(desk):
    story = checked(desk, sources=[File("torn.pdf", b"Zanzibar"), PORT])
    (upload,) = story.uploads
    assert ("torn.pdf" in upload.problem, verdicts(story)[0]) == (True, SUPPORTED)
    assert desk.stories.dismiss_upload(story.id, upload.id).uploads == ()


def test_with_only_its_sources_a_story_leaves_the_rest_of_the_library_alone(any_desk):
    add(any_desk, FARM)
    story = checked(any_desk, only_sources=True)
    assert verdicts(story) == [SUPPORTED, REFUTED, UNSETTLED]
    for title in ("boats", "port"):
        any_desk.stories.drop_source(story.id, document_id(story, title), TOM)
    assert verdicts(finished(any_desk, story)) == [UNSETTLED] * 3
    any_desk.stories.describe(story.id, TypedDetails(only_sources=False), TOM)
    assert verdicts(finished(any_desk, story)) == [SUPPORTED, REFUTED, SUPPORTED]


DISTRUST = Details(trust="unreliable")
CHANGES = {
    "removed": lambda desk, doc_id: desk.library.remove([doc_id], OWNER),
    "erased": lambda desk, doc_id: desk.library.remove([doc_id], OWNER, everywhere=True),
    "replaced": lambda desk, doc_id: add(desk, text_file("boats", "It sank."), replaces=doc_id),
    "distrusted": lambda desk, doc_id: desk.library.edit(doc_id, DISTRUST),
    "added again, distrusted": lambda desk, _: add(desk, BOATS, details=DISTRUST),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_claim_follows_a_library_document_that_it_quotes(desk, judged, change):
    doc_id = add(desk, BOATS)
    story = checked(desk, sources=[PORT, FARM])
    judged.clear()
    CHANGES[change](desk, doc_id)
    assert verdicts(finished(desk, story)) == [SUPPORTED, UNSETTLED, SUPPORTED]
    # The short sentence after it is searched with it, and so has read that document too.
    assert set(judged) - {PEARS} == {FERRY}


@pytest.mark.parametrize("change", ["replaced", "distrusted"])
def test_a_claim_follows_the_mail_whose_attachment_it_quotes(any_desk, change):
    doc_id = add(any_desk, File("tip.eml", bytes(mail_with({"boats.txt": FERRY}))))
    story = checked(any_desk, f"{FERRY} {PEARS}", [])
    assert verdicts(story)[0] == SUPPORTED
    CHANGES[change](any_desk, doc_id)
    assert verdicts(finished(any_desk, story))[0] == UNSETTLED


def test_an_erased_source_leaves_no_name_in_a_story(desk):
    story = checked(desk, sources=[PORT, text_file("zanzibar", "Zanzibar says it rained.")])
    desk.stories.answer(story.id, doc_id := document_id(story, "zanzibar"), TOM, is_source=True)
    desk.stories.cancel(story.id)
    desk.library.remove([doc_id], OWNER, everywhere=True)
    assert holders_of(desk.database.home, "zanzibar") == []


@pytest.fixture
def doubted(desk):
    """A story whose first claim was confirmed, and then met a source that disagrees."""
    story = checked(desk)
    desk.reviews.flag(story.claims[0].check_id, TOM)
    desk.story_claims.sign_off(story.id, story.claims[0].id, TOM)
    denial = text_file("denial", CRANES.replace("has", "has not"))
    return finished(desk, desk.stories.add_sources(story.id, [denial], MARIA))


@pytest.mark.parametrize("takes_it", [False, True])
def test_a_newer_verdict_waits_beside_a_decision(desk, doubted, takes_it):
    claim = doubted.claims[0]
    assert (claim.standing_verdict, claim.newer_verdict) == (SUPPORTED, Verdict.CONFLICTING)
    assert claim.is_problem
    again = finished(desk, desk.stories.check_again(doubted.id, MARIA)).claims[0]
    assert again.newer_check_id == claim.newer_check_id
    desk.story_claims.settle_newer(doubted.id, claim.id, takes_it=takes_it)
    settled = finished(desk, doubted).claims[0]
    assert settled.check_id == (claim.newer_check_id if takes_it else claim.check_id)
    assert (settled.newer_check_id, settled.is_open) == (None, takes_it)
    with pytest.raises(FactdeskError, match="no newer check"):
        desk.story_claims.settle_newer(doubted.id, claim.id, takes_it=takes_it)


def test_a_newer_verdict_goes_with_the_document_that_caused_it(desk, doubted):
    desk.library.remove([document_id(doubted, "denial")], OWNER)
    claim = finished(desk, doubted).claims[0]
    assert (claim.newer_check_id, claim.is_open) == (None, False)


def test_the_draft_and_its_versions_are_never_evidence(desk):
    first = text_file("first", DRAFT.upper())
    story = checked(desk, sources=[first])
    assert (verdicts(story), roles(story)) == ([UNSETTLED] * 3, {"first": "draft"})
    with pytest.raises(FactdeskError, match="draft itself"):
        desk.stories.answer(story.id, document_id(story, "first"), TOM, is_source=True)
    add(desk, second := text_file("second", f"{CRANES} {TOLLS}"))
    story = finished(desk, desk.stories.save(story.id, second, TOM))
    assert (verdicts(story), set(roles(story).values())) == ([UNSETTLED] * 2, {"draft"})


@pytest.mark.parametrize("before", [CRANES, f"{CRANES} {TOLLS} {FERRY} {PEARS}"])
def test_a_source_stops_supporting_when_the_draft_becomes_it(desk, before):
    story = checked(desk, before, [text_file("notes", f"{CRANES}\n\n{TOLLS}")])
    assert verdicts(story)[0] == SUPPORTED
    story = saved(desk, story, CRANES, TOLLS)
    assert (verdicts(story), roles(story)) == ([UNSETTLED] * 2, {"notes": "draft"})


def test_a_screenshot_is_no_evidence_for_itself(desk, monkeypatch):
    analyze = ThumbnailAnalyzer._analyze

    def with_text(self, picture):
        return replace(analyze(self, picture), sort="text", blocks=(Block(CRANES),))

    monkeypatch.setattr(ThumbnailAnalyzer, "_analyze", with_text)
    add(desk, post := File("post.png", png()))
    assert verdicts(checked(desk, f"{CRANES} {TOLLS} {PEARS}", []))[0] == SUPPORTED
    story = checked(desk, post, [post])
    assert (story.draft, story.versions[0].is_picture) == (CRANES, True)
    assert (verdicts(story), [*roles(story).values()]) == ([UNSETTLED], ["draft"])


@pytest.mark.parametrize(
    ("is_source", "role", "expected"),
    [(True, "source", [SUPPORTED, REFUTED, SUPPORTED]), (False, "copy", [UNSETTLED] * 3)],
)
def test_a_lookalike_only_refutes_until_it_is_answered_once(desk, is_source, role, expected):
    doc_id = add(desk, RELEASE)
    story = checked(desk, LONGER, [])
    assert roles(story) == {"release": "lookalike"}
    assert verdicts(story) == [UNSETTLED, REFUTED, UNSETTLED]
    story = finished(desk, desk.stories.answer(story.id, doc_id, TOM, is_source=is_source))
    assert verdicts(story) == expected
    add(desk, text_file("weather", "It rained."))
    story = saved(desk, story, LONGER, PEARS)
    assert (roles(story), verdicts(story)[:3]) == ({"release": role}, expected)


def test_a_given_source_is_never_thrown_out_for_being_like_the_draft(desk):
    story = checked(desk, LONGER, [RELEASE])
    assert verdicts(story) == [SUPPORTED, REFUTED, SUPPORTED]
    assert roles(story) == {"release": "source"}


def test_a_document_stops_supporting_when_the_draft_grows_like_it(desk):
    add(desk, RELEASE)
    story = checked(desk, CRANES, [])
    assert (verdicts(story), roles(story)) == ([SUPPORTED], {})
    assert verdicts(saved(desk, story, LONGER)) == [UNSETTLED, REFUTED, UNSETTLED]

"""Starting a story, its versions and details, and deleting it."""

import datetime as dt

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from storage.accounts import OWNER
from storage.backup import back_up, restore
from storage.newsroom import Newsroom
from tests.making import holders_of
from tests.storage.folders import sql
from tests.ui.services.drafting import (
    CRANES,
    DRAFT,
    FERRY,
    MARIA,
    PEARS,
    PORT,
    REFUTED,
    SENTENCES,
    SUPPORTED,
    TOM,
    UNSETTLED,
    check_ids,
    checked,
    finished,
    saved,
    text_file,
    verdicts,
)
from tests.workbooks import png
from ui.services.stories import TypedDetails

pytestmark = pytest.mark.usefixtures("quickly")

OFFICE, PAY = "Mia Voss took office in 2019.", "She earns £90,000 a year."
PAYROLL = text_file("pay", "Mia Voss earns £90,000 a year.")


def test_each_claim_is_checked_in_its_own_words_with_its_pronouns_explained(desk):
    draft = f"{OFFICE} {PAY} Is that fair?"
    story = checked(desk, draft, [PAYROLL], speaker=" Tom Berg ", date="2 May 2024")
    assert [sentence.kind for sentence in story.sentences] == ["claim", "claim", "question"]
    office, pay = map(desk.history.get, check_ids(story))
    assert (pay.claim, pay.verdict) == (PAY, SUPPORTED)
    assert [annotation.meaning for annotation in pay.annotations] == ["Mia Voss"]
    for result in (office, pay):
        assert (result.speaker, result.date) == ("Tom Berg", dt.date(2024, 5, 2))
        assert (result.made_by, result.story_id) == ("maria", story.id)


def test_a_files_own_date_and_title_are_taken_unless_they_are_given(desk):
    mail = File(
        "draft.eml", b"Date: Thu, 2 May 2024 10:00:00 +0000\nSubject: Pay\n\nPay rose by 5%."
    )
    typed = [TypedDetails("", date=""), TypedDetails("Wages", date="2023-01-09")]
    stories = [desk.stories.start(mail, MARIA, details) for details in typed]
    details = [(story.title, str(story.date)) for story in stories]
    assert details == [("Pay", "2024-05-02"), ("Wages", "2023-01-09")]


@pytest.mark.parametrize(
    ("draft", "sources", "cause"),
    [
        (" \n", [], "draft is empty"),
        (File("draft.png", png()), [], "no text to check"),
        (DRAFT, [File("notes.txt", b"")], "notes.txt is empty"),
    ],
)
def test_a_story_that_is_refused_is_not_kept(desk, draft, sources, cause):
    with pytest.raises(FactdeskError, match=cause):
        desk.stories.start(draft, MARIA, sources=sources)
    assert desk.stories.store.count() == 0


def test_every_version_is_kept_and_a_stale_one_is_refused(desk):
    stories, file = desk.stories, text_file("draft", DRAFT)
    story_id = stories.start(file, MARIA).id
    assert stories.save(story_id, f"{DRAFT}\r\n", TOM).version == 1
    story = stories.save(story_id, CRANES, TOM, seen=1)
    with pytest.raises(FactdeskError, match="tom has saved version 2"):
        stories.save(story_id, FERRY, MARIA, seen=1)
    assert [(one.name, one.made_by) for one in story.versions] == [
        (file.name, "maria"),
        ("", "tom"),
    ]
    assert [stories.store.draft(story_id, version) for version in (1, 2)] == [DRAFT, CRANES]
    assert stories.store.original(story_id, 1) == (file.name, file.data)
    for missing in (stories.store.draft, stories.store.original):
        with pytest.raises(FactdeskError, match="The story has no"):
            missing(story_id, 10**30)


def test_an_edit_has_only_its_own_sentence_checked_and_reopened(any_desk, judged):
    story = checked(any_desk)
    assert verdicts(story) == [SUPPORTED, REFUTED, UNSETTLED]
    for claim in story.claims:
        any_desk.reviews.flag(claim.check_id, TOM, Verdict.CONFLICTING)
        any_desk.story_claims.sign_off(story.id, claim.id, TOM)
    any_desk.story_claims.comment(story.id, story.claims[1].id, "It is blue.", TOM)
    judged.clear()
    mended = FERRY.replace("is", "is not")
    pears, cranes, ferry = saved(any_desk, story, PEARS, CRANES, mended).claims
    assert judged == [mended]
    assert [cranes.check_id, pears.check_id] == check_ids(story)[::2]
    assert [(one.standing_verdict, one.is_open) for one in (cranes, pears)] == [
        ("conflicting", False)
    ] * 2
    assert (ferry.standing_verdict, ferry.is_reopened, ferry.is_open) == (SUPPORTED, True, True)
    assert [comment.text for comment in ferry.comments] == ["It is blue."]

    back = saved(any_desk, story, DRAFT)
    assert (check_ids(back), back.progress.open) == (check_ids(story), 0)


def test_a_sentence_whose_she_is_now_someone_else_has_changed(desk):
    story = checked(desk, f"{OFFICE} {PAY}", [PAYROLL])
    desk.story_claims.sign_off(story.id, story.claims[1].id, TOM)
    pay = saved(desk, story, OFFICE.replace("Mia Voss", "Anne Holt"), PAY).claims[1]
    assert [name.meaning for name in pay.names] == ["Anne Holt"]
    assert (pay.standing_verdict, pay.is_reopened, pay.sign_offs) == (UNSETTLED, True, [])


def test_a_new_title_has_nothing_checked_and_the_checks_take_a_new_speaker(desk, judged):
    story = checked(desk)
    judged.clear()
    story = finished(desk, desk.stories.describe(story.id, TypedDetails("Harbour  news"), TOM))
    assert (story.title, judged) == ("Harbour news", [])
    typed = TypedDetails(speaker="Tom Berg", date="2024-05-02")
    story = finished(desk, desk.stories.describe(story.id, typed, TOM))
    said = {(one.speaker, str(one.date)) for one in map(desk.history.get, check_ids(story))}
    assert (story.title, story.version, said) == ("Harbour news", 1, {("Tom Berg", "2024-05-02")})


def test_checking_again_stores_only_what_is_new(desk, judged):
    story = checked(desk)
    judged.clear()
    again = finished(desk, desk.stories.check_again(story.id, TOM))
    assert sorted(judged) == sorted(SENTENCES)
    assert (check_ids(again), desk.history.count()) == (check_ids(story), 3)


POOL = [*SENTENCES, "Dues rose by 5%.", "Who pays for the dredging?", "The café 🚢 closed."]
LAYOUTS = st.lists(
    st.tuples(st.sampled_from(POOL), st.sampled_from([" ", "  ", "\n", "\r\n\r\n"])),
    min_size=1,
    max_size=5,
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(layouts=st.lists(LAYOUTS, min_size=2, max_size=4))
def test_sentences_lie_at_their_offsets_and_unchanged_ones_keep_their_checks(desk, layouts):
    first, *later = ("".join(text + gap for text, gap in layout) for layout in layouts)
    story = checked(desk, first, [])
    for draft, layout in zip(later, layouts[1:], strict=True):
        before, story = story, saved(desk, story, draft)
        assert [one.sentence for one in story.sentences] == [text for text, _ in layout]
        assert all(story.draft[one.start : one.end] == one.sentence for one in story.sentences)
        assert len({*check_ids(story)} - {None}) == len(story.claims)
        for text in POOL:
            old, new = (
                {claim.check_id for claim in version.claims if claim.sentence == text}
                for version in (before, story)
            )
            assert len(old & new) == min(len(old), len(new))


def test_deleting_a_story_leaves_its_sources_and_nothing_else_of_it(desk):
    other, lines = checked(desk, CRANES, []), [f"Zanzibar paid {n} fines." for n in range(4)]
    unread = File("zanzibar.pdf", b"Zanzibar, torn")
    story = checked(desk, text_file("zanzibar", " ".join(lines)), [PORT, unread], title="Zanzibar")
    for claim in story.claims[::3]:
        desk.story_claims.comment(story.id, claim.id, "Ask Zanzibar.", TOM)
        desk.reviews.flag(claim.check_id, TOM, Verdict.REFUTED, "Zanzibar denies it.")
    desk.reviews.check_again(story.claims[1].check_id, TOM, adding="Zanzibar paid.")
    saved(desk, story, *lines[1:], "Zanzibar is an informant.")
    # As a row does that has moved in the file, this leaves a copy that no delete wipes.
    moved = "CREATE TABLE moved AS SELECT * FROM drafts; DROP TABLE moved"
    sql(desk.database.path, f"PRAGMA secure_delete=OFF; {moved}")
    with pytest.raises(FactdeskError, match="admin"):
        desk.stories.delete(story.id, MARIA)
    desk.stories.delete(story.id, OWNER)
    assert holders_of(desk.database.home, "zanzibar") == []
    assert [result.check_id for result in desk.history.search()] == check_ids(other)
    assert (desk.stories.store.latest(), desk.documents.count()) == ([other], 1)


def test_a_backup_carries_stories_sheet_runs_and_the_newsroom(open_desk, back_end, tmp_path):
    desk = open_desk(**back_end)
    run_id = desk.sheet_runs.start(File("claims.csv", f"Claim\n{CRANES}".encode()), MARIA)
    story = checked(desk, draft := text_file("draft", DRAFT))
    desk.worker.finish()
    desk.story_claims.sign_off(story.id, story.claims[0].id, TOM)
    desk.exports.name_newsroom(newsroom := Newsroom(name="Quarle Post"), OWNER)
    story, rows = desk.stories.save(story.id, f"{DRAFT} It rained.", TOM), desk.sheet_runs.results
    expected, url = rows(run_id), back_end.get("database_url", "")
    back_up(desk.database.home, backup := tmp_path / "desk.backup", url)
    desk.reviews.delete([result.check_id for result in desk.history.search()], OWNER)
    desk.stories.delete(story.id, OWNER)
    desk.exports.name_newsroom(Newsroom(), OWNER)
    desk.library.remove(desk.documents.ids(), OWNER)
    with pytest.raises(FactdeskError, match="holds data already"):  # The sheet alone.
        restore(backup, desk.database.home, url, replace=False)

    restore(backup, desk.database.home, url, replace=True)
    assert (desk.stories.store.latest(), desk.exports.newsroom()) == ([story], newsroom)
    assert (rows(run_id), desk.stories.store.original(story.id, 1)[1]) == (expected, draft.data)
    assert verdicts(finished(desk, story)) == [SUPPORTED, REFUTED, UNSETTLED, UNSETTLED]
    assert verdicts(checked(desk, CRANES, [PORT])) == [SUPPORTED]

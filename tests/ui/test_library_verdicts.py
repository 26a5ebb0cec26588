"""What the real models make of a library and a history as these change."""

import datetime as dt
import json
from base64 import b64encode
from dataclasses import replace

import pytest

from benchmarks.screenshots import post, saved
from engine.domain.claims import Claim
from engine.domain.documents import Document, Trust
from engine.domain.errors import FactdeskError
from engine.domain.evidence import Query
from engine.domain.verdicts import ReasonerChoice, Verdict
from engine.models.embedding import embed_queries
from storage.accounts import OWNER
from storage.database import known_formats
from storage.history.checks import Filter, Review
from storage.library import search
from storage.library.details import Details
from tests.making import holders_of, photo
from tests.storage.folders import (
    old_folder,
)
from tests.ui.doctoring import faults
from tests.ui.filling import add_path, upload
from ui.services.exports import Format

CLAIM = Claim("The Quarle dock has nine cranes.")


def dock(cranes, **details):
    return Document.plain(
        f"The Quarle dock has {cranes} cranes.", **{"id": "dock"} | details, title="Port report"
    )


def others(count):
    return [Document.plain(f"Orchard {n} grows pears.", id=f"other-{n}") for n in range(count)]


def test_a_changed_document_replaces_itself_and_old_trails_stand(any_desk):
    any_desk.library.add_documents([dock("nine"), *others(3)])
    before = any_desk.checks.check(CLAIM)
    added = any_desk.library.add_documents([dock("two"), *others(3)])
    assert (added.new, added.replaced, added.unchanged) == (0, 1, 3)
    assert (before.verdict, any_desk.checks.check(CLAIM).verdict) == ("supported", "refuted")
    any_desk.library.remove(["dock"], OWNER)
    assert any_desk.checks.check(CLAIM).verdict == "not_enough_evidence"
    assert faults(any_desk) == []
    assert any_desk.history.get(before.check_id) == before


def test_an_unreliable_source_is_shown_and_decides_nothing_even_when_it_changes(any_desk):
    any_desk.library.add_documents([dock("nine")], Details(trust=Trust.UNRELIABLE))
    any_desk.library.add_documents([dock("9")])
    result = any_desk.checks.check(CLAIM)
    assert result.verdict == "not_enough_evidence"
    assert [(quote.trust, quote.stance, quote.counted) for quote in result.evidence] == [
        ("unreliable", "supports", False)
    ]
    any_desk.library.add_documents([dock("two", id="audit")], Details(trust=Trust.PRIMARY))
    result = any_desk.checks.check(CLAIM)
    assert (result.verdict, result.evidence[0].trust) == ("refuted", "primary")


@pytest.mark.parametrize("claim", ["Mira Solberg is a singer.", "mira solberg is a singer"])
@pytest.mark.parametrize(
    ("title", "before", "verdict"),
    [
        ("", "", "not_enough_evidence"),
        ("Notes", "Ada Quist lives in Bergen.\n\n", "not_enough_evidence"),
        ("Mira Solberg", "", "supported"),
    ],
)
def test_a_pronoun_counts_only_where_the_claims_name_is_near(desk, claim, title, before, verdict):
    text = f"{before}She is the lead singer of a rock band."
    desk.library.add_documents([Document.plain(text, id="band", title=title)])
    assert desk.checks.check(Claim(claim)).verdict == verdict


def test_a_second_search_reads_no_other_language(desk):
    director = Document.plain(
        "Harbour Lights was directed by Mira Solberg.", id="film", title="Harbour Lights"
    )
    claim = Claim("The director of Harbour Lights was born in Bergen.")
    born = {
        "english": "Mira Solberg was born in Bergen.",
        "spanish": "Mira Solberg es una cineasta que nació en Bergen y vive en la ciudad.",
    }
    read = {}
    for name, text in born.items():
        desk.library.add_documents(
            [director, Document.plain(text, id="born", title="Mira Solberg")]
        )
        case = desk.checks.judge(claim, ReasonerChoice.AUTO).case
        read[name] = any(
            text in passage.text for reading in case.readings for passage in reading.passages
        )
    assert read == {"english": True, "spanish": False}


def test_a_collection_is_searched_alone_and_details_can_be_edited(any_desk):
    any_desk.library.add_documents([dock("nine"), dock("two", id="audit"), *others(2)])
    any_desk.library.edit("audit", Details("Audit", "2 May 2024", "Auditor", collection="Audits"))
    result = any_desk.checks.check(Claim(CLAIM.text, collection="Audits"))
    quote = result.evidence[0]
    assert (result.verdict, result.documents) == ("refuted", ("audit",))
    assert (quote.title, quote.source, quote.date) == ("Audit", "Auditor", dt.date(2024, 5, 2))
    assert [listing.record.id for listing in any_desk.documents.listings("AUDITOR cranes")] == [
        "audit"
    ]
    assert any_desk.library.add_documents([dock("two", id="audit")]).unchanged == 1


@pytest.mark.parametrize("sifted", [3, 600])
def test_a_collection_is_searched_by_meaning_however_far_down_it_ranks(
    any_desk, monkeypatch, sifted
):
    monkeypatch.setattr(search, "SIFTED", sifted)
    any_desk.library.add_documents([dock(n, id=f"dock-{n}") for n in range(9)])
    hoists = Document.plain("Lifting gear stands on the quay.", id="hoists")
    any_desk.library.add_documents([hoists, *others(3)], Details(collection="Far"))
    (vector,) = embed_queries([CLAIM.text], any_desk.checks.models.embedder())
    found = any_desk.checks.library.search(Query(vector, CLAIM.text, "Far"), 1)
    assert [candidate.passage.source.id for candidate in found] == ["hoists"]
    assert len(any_desk.checks.check(replace(CLAIM, collection="Far")).documents) == 4


def test_a_photo_that_is_added_again_keeps_its_first_date_and_caption(desk, tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(saved(photo(), "a.jpg").data)
    first, later = Details("A lecture", "2015-05-03"), Details("A rally", "2024-06-01")
    assert [add_path(desk, path, details).new for details in (first, later, later)] == [1, 1, 0]
    result = desk.checks.check(Claim("This photo was taken in 2024.", pictures=(saved(photo()),)))
    assert [(copy.caption, copy.date.year) for copy in result.pictures[0].copies] == [
        ("A lecture", 2015),
        ("A rally", 2024),
    ]
    assert result.verdict == "refuted"


MILL = (Document.plain("The mill opened in 1840.", id="given-1", date=dt.date(2020, 1, 2)),)


def test_a_claim_in_other_words_shows_its_correction_and_another_number_is_only_similar(any_desk):
    first = any_desk.checks.check(Claim("The Quarle mill employs 60 people.", MILL))
    any_desk.reviews.flag(first.check_id, OWNER, Verdict.REFUTED, "It employs six.")
    reworded = any_desk.checks.check(Claim("Sixty people work at the Quarle mill.", MILL))
    (seen,) = reworded.seen_before
    assert (seen.same, seen.flag.note) == (True, "It employs six.")
    for text in (
        "The Quarle mill employs 70 people.",
        "The Quarle mill does not employ 60 people.",
    ):
        seen = any_desk.checks.check(Claim(text, MILL)).seen_before
        assert (seen[0].check_id, {earlier.same for earlier in seen}) == (first.check_id, {False})
    any_desk.reviews.delete([first.check_id], OWNER)
    assert any_desk.history.get(reworded.check_id).seen_before == ()
    with pytest.raises(FactdeskError, match="no check"):
        any_desk.history.get(first.check_id)


def test_checking_again_shows_what_changed(desk):
    first = desk.checks.check(Claim("The mill opened in 1840."))
    desk.library.add_documents([Document.plain("The mill opened in 1840.", id="mill")])
    second, changes = desk.reviews.check_again(first.check_id, OWNER)
    assert "from Not enough evidence" in changes[0]
    assert changes[1] == "Now counts: “The mill opened in 1840.”"
    third, _ = desk.reviews.check_again(second.check_id, OWNER, without=["e1"])
    fourth, _ = desk.reviews.check_again(third.check_id, OWNER, adding="The mill opened in 1902.")
    assert [result.verdict for result in (second, third, fourth)] == [
        "supported",
        "not_enough_evidence",
        "refuted",
    ]


SAYS, DENIES = (
    Document.plain(f"The mill opened in {year}.", id=str(year)) for year in (1840, 1902)
)


def test_what_was_left_out_is_in_every_export_and_can_be_put_back(desk):
    first = desk.checks.check(Claim(SAYS.text, (SAYS, DENIES)))
    refuting = [quote.id for quote in first.evidence if quote.stance == "refutes"]
    second, _ = desk.reviews.check_again(first.check_id, OWNER, without=refuting)
    third, _ = desk.reviews.check_again(second.check_id, OWNER)
    assert (third.verdict, third.left_out[0].text) == ("supported", DENIES.text)
    for form in Format:
        assert "left out a passage that refuted" in desk.exports.export([third.check_id], form)
    fourth, _ = desk.reviews.check_again(third.check_id, OWNER, put_back=["x1"])
    assert (fourth.verdict, fourth.left_out) == (first.verdict, ())


@pytest.mark.parametrize("stored_format", known_formats())
def test_the_stored_vectors_of_each_format_still_find_the_quote(open_desk, tmp_path, stored_format):
    old_folder(tmp_path / "old", stored_format)
    quotes = open_desk("old").checks.check(CLAIM).evidence
    assert any(CLAIM.text in quote.text and quote.stance == "supports" for quote in quotes)


def test_what_was_left_out_in_the_first_release_can_be_put_back(open_desk, tmp_path):
    old_folder(tmp_path / "old", "0001-newsroom")
    old = open_desk("old")
    left_out, flagged, _ = old.history.search()
    markup = old.exports.export([flagged.check_id], Format.CLAIMREVIEW)
    assert json.loads(markup)["reviewRating"]["alternateName"] == "Supported"
    again, _ = old.reviews.check_again(left_out.check_id, OWNER, put_back=["x1"])
    assert again.verdict == "refuted"


def test_filters_and_the_queue_follow_the_flags(any_desk):
    claims = ("The mill opened in 1840.", "The mill opened in 1850.", "The mill is large.")
    right, wrong, unknown = (any_desk.checks.check(Claim(text, MILL)) for text in claims)
    flagged = any_desk.reviews.flag(
        wrong.check_id, OWNER, Verdict.SUPPORTED, "Rebuilt.", "Missing context"
    )
    assert (flagged.verdict, flagged.standing_verdict) == ("refuted", "supported")

    def found(**wanted):
        return [result.check_id for result in any_desk.history.search(Filter(**wanted))]

    assert found(verdict=Verdict.SUPPORTED) == [wrong.check_id, right.check_id]
    assert found(review=Review.CORRECTED) == [wrong.check_id]
    assert found(queue=True) == [
        result.check_id for result in sorted((right, unknown), key=lambda result: result.confidence)
    ]
    assert found(until=dt.date.today() - dt.timedelta(1)) == found(most=0.2) == []
    assert len(found(since=dt.date.today())) == 3
    assert any_desk.reviews.flag(wrong.check_id, OWNER, Verdict.CONFLICTING).flag.rating == ""
    assert (
        any_desk.reviews.withdraw(wrong.check_id, OWNER).model_copy(update={"decisions": ()})
        == wrong
    )


def test_an_erased_picture_goes_from_the_checks_that_show_it(desk):
    picture = saved(post("The informant is called Zanzibar."))
    (document,) = upload(desk, picture.name, picture.data, Details("Zanzibar's post")).documents
    ids = [
        desk.checks.check(Claim("The informant works at the dock.", pictures=shown)).check_id
        for shown in ((), (picture,))
    ]
    desk.library.remove([document.id], OWNER, everywhere=True)
    assert (
        holders_of(desk.database.home, "zanzibar")
        == holders_of(desk.database.home, picture.data[200:264])
        == []
    )
    assert b64encode(b"\xff\xd8\xff").decode() not in desk.exports.export(ids, Format.HTML)

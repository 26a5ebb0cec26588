"""Checks against the library, and adding to it."""

import datetime as dt

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Document
from tests.storage.stores import use_no_chroma

CLAIM = Claim("The Quarle dock has nine cranes.")


@pytest.fixture
def desk(open_desk, monkeypatch):
    """The tests on `any_desk` run Chroma, so these need not wait for it."""
    use_no_chroma(monkeypatch)
    return open_desk()


def dock(cranes, **details):
    return Document.plain(
        f"The Quarle dock has {cranes} cranes.", **{"id": "dock"} | details, title="Port report"
    )


def others(count):
    return [Document.plain(f"Orchard {n} grows pears.", id=f"other-{n}") for n in range(count)]


def test_an_empty_library_decides_nothing(any_desk):
    result = any_desk.checks.check(Claim("Paris is the capital of France"))
    assert (result.verdict, result.evidence) == ("not_enough_evidence", ())
    assert "library has no documents" in result.notes[0]


def test_given_evidence_is_judged_alone_unless_the_library_is_asked_for(desk):
    desk.library.add_documents([dock("nine")])
    given = (Document.plain("Gulls nest on the roof.", id="given-1"),)
    assert desk.checks.check(Claim(CLAIM.text, given)).verdict == "not_enough_evidence"
    assert desk.checks.check(Claim(CLAIM.text, given, use_library=True)).verdict == "supported"


def test_a_fact_checked_claim_is_shown_and_is_no_evidence(any_desk):
    any_desk.library.add_documents([dock("nine", kind="fact_check", rating="False"), *others(2)])
    result = any_desk.checks.check(CLAIM)
    assert (result.verdict, result.documents[0]) == ("not_enough_evidence", "dock")
    assert [(earlier.doc_id, earlier.rating) for earlier in result.earlier_checks] == [
        ("dock", "False")
    ]


def test_five_documents_are_ranked_though_one_fills_the_candidates(any_desk):
    long = "\n\n".join(f"Crane {n} of the Quarle dock was painted." for n in range(90))
    any_desk.library.add_documents([Document.plain(long, id="long"), *others(6)])
    documents = any_desk.checks.check(CLAIM).documents
    assert documents[0] == "long"
    assert len(set(documents)) == len(documents) >= 5


def test_search_operators_in_a_claim_are_only_words(any_desk):
    any_desk.library.add_documents([dock("nine")])
    assert any_desk.checks.check(
        Claim('The Quarle NEAR( "dock* AND NOT kind: cranes^ & !x')
    ).documents == ("dock",)


def test_later_evidence_is_marked_and_can_be_left_out(desk):
    desk.library.add_documents([dock("nine", date=dt.date(2024, 1, 1))])
    then = dt.date(2020, 1, 1)
    assert desk.checks.check(Claim(CLAIM.text, date=then)).evidence[0].later
    assert desk.checks.check(Claim(CLAIM.text, date=then, only_earlier=True)).evidence == ()


def test_a_file_is_added_once_and_a_bad_one_keeps_no_other_out(desk, tmp_path):
    for name, text in {
        "a/notes.txt": "Pears.",
        "b/notes.txt": "Plums.",
        "b/copy.txt": "Pears.",
        "b/x.pdf": "",
    }.items():
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    added = desk.library.add_files(desk.library.gather([str(tmp_path / "in")]))
    assert (added.new, added.unchanged, [problem[:5] for problem in added.problems]) == (
        2,
        1,
        ["x.pdf"],
    )
    (tmp_path / "in/b/notes.txt").write_text("Figs.")
    assert desk.library.add_files(desk.library.gather([str(tmp_path / "in")])).replaced == 1
    assert sorted(listing.opening for listing in desk.documents.listings()) == ["Figs.", "Pears."]


def test_an_address_is_added_only_if_it_is_allowed(open_desk, site):
    server = site({"/port": (200, {}, f"<title>Port</title><p>{CLAIM.text}")})
    wary, allowed = open_desk(), open_desk(allowed_hosts=server.host)
    assert (
        "not a public address"
        in wary.library.add_files(wary.library.gather([f"{server.url}/port"])).problems[0]
    )
    allowed.library.add_files(allowed.library.gather([f"{server.url}/port"]))
    assert allowed.checks.check(CLAIM).evidence[0].url == f"{server.url}/port"

import shutil

from engine.types import Claim, Document

CLAIM = Claim("The Quarle dock has nine cranes.")


def dock(cranes, **details):
    return Document(
        id="dock", title="Port report", text=f"The Quarle dock has {cranes} cranes.", **details
    )


def others(count):
    return [Document(id=f"other-{n}", text=f"Orchard {n} grows pears.") for n in range(count)]


def test_an_empty_library_decides_nothing(desk):
    result = desk.check(Claim("Paris is the capital of France"))
    assert (result.verdict, result.evidence) == ("not_enough_evidence", ())
    assert "library has no documents" in result.notes[0]


def test_a_changed_document_replaces_itself_and_old_trails_stand(desk):
    desk.add([dock("nine"), *others(3)])
    before = desk.check(CLAIM)
    assert str(desk.add([dock("two"), *others(3)])) == (
        "1 document replaced, 3 documents already in the library."
    )
    assert (before.verdict, desk.check(CLAIM).verdict) == ("supported", "refuted")
    desk.shelf.remove("dock")
    assert desk.check(CLAIM).verdict == "not_enough_evidence"
    assert desk.shelf.keyword_scores("cranes", "text", 5) == {}
    assert desk.shelf.document_scores("cranes", "text", 5) == {}
    assert desk.history.get(before.check_id) == before


def test_given_evidence_is_judged_alone_unless_the_library_is_asked_for(desk):
    desk.add([dock("nine")])
    given = (Document(id="given-1", text="Gulls nest on the roof."),)
    assert desk.check(Claim(CLAIM.text, given)).verdict == "not_enough_evidence"
    assert desk.check(Claim(CLAIM.text, given, use_library=True)).verdict == "supported"


def test_a_fact_checked_claim_is_shown_and_is_no_evidence(desk):
    desk.add([dock("nine", kind="fact_check"), *others(2)])
    result = desk.check(CLAIM)
    assert (result.verdict, result.documents[0]) == ("not_enough_evidence", "dock")
    assert [one.doc_id for one in result.earlier_checks] == ["dock"]


def test_five_documents_are_ranked_though_one_fills_the_candidates(desk):
    long = "\n\n".join(f"Crane {n} of the Quarle dock was painted." for n in range(90))
    desk.add([Document(id="long", text=long), *others(6)])
    documents = desk.check(CLAIM).documents
    assert documents[0] == "long"
    assert len(set(documents)) == len(documents) >= 5


def test_search_operators_in_a_claim_are_only_words(desk):
    desk.add([dock("nine")])
    assert desk.check(Claim('Quarle NEAR( "dock* AND NOT kind: cranes^')).documents == ("dock",)


def test_a_deleted_index_is_rebuilt(desk):
    desk.add([dock("nine")])
    shutil.rmtree(desk.settings.home / "chroma")
    assert desk.check(CLAIM).verdict == "supported"


def test_an_open_desk_sees_what_another_process_adds(desk, factdesk, tmp_path):
    desk.add(others(2))
    assert desk.check(CLAIM).verdict == "not_enough_evidence"
    (tmp_path / "port.txt").write_text(CLAIM.text)
    assert factdesk("add", "port.txt", "--source", "Port", "--date", "1 May 2024").returncode == 0
    result = desk.check(CLAIM)
    assert (result.verdict, result.evidence[0].source) == ("supported", "Port")
    assert str(result.evidence[0].date) == "2024-05-01"

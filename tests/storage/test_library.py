import datetime as dt
from dataclasses import replace

import pytest

from engine.ports import Query
from engine.retrieval.embedding import embed_queries
from engine.types import Claim, Document, Trust
from storage.accounts import OWNER
from storage.library import search
from storage.library.details import Details
from ui.work.doctor import examine
from ui.work.intake import add_documents, add_items, gather
from ui.work.library import edit_document, remove_documents

CLAIM = Claim("The Quarle dock has nine cranes.")


def dock(cranes, **details):
    return Document(
        **{"id": "dock"} | details,
        title="Port report",
        text=f"The Quarle dock has {cranes} cranes.",
    )


def others(count):
    return [Document(id=f"other-{n}", text=f"Orchard {n} grows pears.") for n in range(count)]


def test_an_empty_library_decides_nothing(store):
    result = store.check(Claim("Paris is the capital of France"))
    assert (result.verdict, result.evidence) == ("not_enough_evidence", ())
    assert "library has no documents" in result.notes[0]


def test_a_changed_document_replaces_itself_and_old_trails_stand(store):
    add_documents(store, [dock("nine"), *others(3)])
    before = store.check(CLAIM)
    added = add_documents(store, [dock("two"), *others(3)])
    assert (added.new, added.replaced, added.unchanged) == (0, 1, 3)
    assert (before.verdict, store.check(CLAIM).verdict) == ("supported", "refuted")
    remove_documents(store, ["dock"], OWNER)
    assert store.check(CLAIM).verdict == "not_enough_evidence"
    assert all(is_well for is_well, _ in examine(store))
    assert store.history.get(before.check_id) == before


def test_given_evidence_is_judged_alone_unless_the_library_is_asked_for(desk):
    add_documents(desk, [dock("nine")])
    given = (Document(id="given-1", text="Gulls nest on the roof."),)
    assert desk.check(Claim(CLAIM.text, given)).verdict == "not_enough_evidence"
    assert desk.check(Claim(CLAIM.text, given, use_library=True)).verdict == "supported"


def test_a_fact_checked_claim_is_shown_and_is_no_evidence(store):
    add_documents(store, [dock("nine", kind="fact_check", rating="False"), *others(2)])
    result = store.check(CLAIM)
    assert (result.verdict, result.documents[0]) == ("not_enough_evidence", "dock")
    assert [(one.doc_id, one.rating) for one in result.earlier_checks] == [("dock", "False")]


def test_five_documents_are_ranked_though_one_fills_the_candidates(store):
    long = "\n\n".join(f"Crane {n} of the Quarle dock was painted." for n in range(90))
    add_documents(store, [Document(id="long", text=long), *others(6)])
    documents = store.check(CLAIM).documents
    assert documents[0] == "long"
    assert len(set(documents)) == len(documents) >= 5


def test_search_operators_in_a_claim_are_only_words(store):
    add_documents(store, [dock("nine")])
    assert store.check(Claim('The Quarle NEAR( "dock* AND NOT kind: cranes^ & !x')).documents == (
        "dock",
    )


def test_an_unreliable_source_is_shown_and_decides_nothing_even_when_it_changes(store):
    add_documents(store, [dock("nine")], Details(trust=Trust.UNRELIABLE))
    add_documents(store, [dock("9")])
    result = store.check(CLAIM)
    assert result.verdict == "not_enough_evidence"
    assert [(one.trust, one.stance, one.counted) for one in result.evidence] == [
        ("unreliable", "supports", False)
    ]
    add_documents(store, [dock("two", id="audit")], Details(trust=Trust.PRIMARY))
    result = store.check(CLAIM)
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
    add_documents(desk, [Document(id="band", title=title, text=text)])
    assert desk.check(Claim(claim)).verdict == verdict


def test_a_second_search_reads_no_other_language(desk):
    director = Document(
        id="film", title="Harbour Lights", text="Harbour Lights was directed by Mira Solberg."
    )
    claim = Claim("The director of Harbour Lights was born in Bergen.")
    born = {
        "english": "Mira Solberg was born in Bergen.",
        "spanish": "Mira Solberg es una cineasta que nació en Bergen y vive en la ciudad.",
    }
    read = {}
    for name, text in born.items():
        add_documents(desk, [director, Document(id="born", title="Mira Solberg", text=text)])
        case = desk.checker().researcher.research(claim, desk.library).case
        read[name] = any(text in one.pair.premise for one in case.readings)
    assert read == {"english": True, "spanish": False}


def test_a_collection_is_searched_alone_and_details_can_be_edited(store):
    add_documents(store, [dock("nine"), dock("two", id="audit"), *others(2)])
    edit_document(store, "audit", Details("Audit", "2 May 2024", "Auditor", collection="Audits"))
    result = store.check(Claim(CLAIM.text, collection="Audits"))
    quote = result.evidence[0]
    assert (result.verdict, result.documents) == ("refuted", ("audit",))
    assert (quote.title, quote.source, quote.date) == ("Audit", "Auditor", dt.date(2024, 5, 2))
    assert [one.record.id for one in store.shelf.listings("AUDITOR cranes")] == ["audit"]
    assert add_documents(store, [dock("two", id="audit")]).unchanged == 1


@pytest.mark.parametrize("sifted", [3, 600])
def test_a_collection_is_searched_by_meaning_however_far_down_it_ranks(store, monkeypatch, sifted):
    monkeypatch.setattr(search, "SIFTED", sifted)
    add_documents(store, [dock(n, id=f"dock-{n}") for n in range(9)])
    hoists = Document(id="hoists", text="Lifting gear stands on the quay.")
    add_documents(store, [hoists, *others(3)], Details(collection="Far"))
    (vector,) = embed_queries([CLAIM.text], store.models.embedder())
    found = store.library.search(Query(vector, CLAIM.text, "Far"), 1)
    assert [one.passage.document.id for one in found] == ["hoists"]
    assert len(store.check(replace(CLAIM, collection="Far")).documents) == 4


def test_later_evidence_is_marked_and_can_be_left_out(desk):
    add_documents(desk, [dock("nine", date=dt.date(2024, 1, 1))])
    then = dt.date(2020, 1, 1)
    assert desk.check(Claim(CLAIM.text, date=then)).evidence[0].later
    assert desk.check(Claim(CLAIM.text, date=then, only_earlier=True)).evidence == ()


def test_a_file_is_added_once_and_a_bad_one_keeps_no_other_out(desk, tmp_path):
    for name, text in {
        "a/notes.txt": "Pears.",
        "b/notes.txt": "Plums.",
        "b/copy.txt": "Pears.",
        "b/x.pdf": "",
    }.items():
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    added = add_items(desk, gather(desk, [str(tmp_path / "in")]))
    assert (added.new, added.unchanged, [one[:5] for one in added.problems]) == (2, 1, ["x.pdf"])
    (tmp_path / "in/b/notes.txt").write_text("Figs.")
    assert add_items(desk, gather(desk, [str(tmp_path / "in")])).replaced == 1
    assert sorted(one.opening for one in desk.shelf.listings()) == ["Figs.", "Pears."]


def test_an_address_is_added_only_if_it_is_allowed(open_desk, site):
    server = site({"/port": (200, {}, f"<title>Port</title><p>{CLAIM.text}")})
    wary, allowed = open_desk(), open_desk(allowed_hosts=server.host)
    assert (
        "not a public address" in add_items(wary, gather(wary, [f"{server.url}/port"])).problems[0]
    )
    add_items(allowed, gather(allowed, [f"{server.url}/port"]))
    assert allowed.check(CLAIM).evidence[0].url == f"{server.url}/port"


def test_an_open_desk_sees_what_another_process_adds(store, factdesk, tmp_path):
    add_documents(store, others(2))
    assert store.check(CLAIM).verdict == "not_enough_evidence"
    (tmp_path / "port.txt").write_text(CLAIM.text)
    shared = {
        "FACTDESK_DATABASE_URL": store.settings.database_url,
        "FACTDESK_CHROMA_URL": store.settings.chroma_url,
    }
    assert factdesk("add", "port.txt", "--source", "Port", **shared).returncode == 0
    result = store.check(CLAIM)
    assert (result.verdict, result.evidence[0].source) == ("supported", "Port")

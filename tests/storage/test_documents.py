"""What a file is to the library: new, known, moved or a new version."""

import datetime as dt
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from engine.domain.documents import Trust
from engine.domain.errors import FactdeskError
from engine.ingest.documents import pasted_document
from storage.library.details import Details, details_of
from tests.making import write

pytestmark = pytest.mark.usefixtures("without_chroma")

BULLETIN = "The harbour board publishes this bulletin on the first Monday. Dues are now {} pounds."


SET = Details("Pier minutes", "2024-05-02", "Clerk", Trust.PRIMARY, "Council", "Mia Voss")


def texts(stores):
    return sorted(stores.documents.texts(stores.documents.ids()).values())


def corpus(**lines):
    return "".join(json.dumps({"id": key[1:], "text": text}) + "\n" for key, text in lines.items())


def test_an_upload_never_replaces_its_namesake_unless_it_is_said_to(any_stores):
    (january,) = any_stores.upload("bulletin.txt", BULLETIN.format(3), SET).documents
    added = any_stores.upload("bulletin.txt", BULLETIN.format(4))
    assert (added.new, added.replaced, any_stores.documents.count()) == (1, 0, 2)
    assert january.id in added.notes[0]

    added = any_stores.upload("corrected.txt", BULLETIN.format(5), replaces=january.id)
    assert f"1 document replaced: corrected.txt ({january.id})." in added.sentences()
    assert texts(any_stores) == [BULLETIN.format(4), BULLETIN.format(5)]
    assert details_of(any_stores.documents.get(january.id)) == SET.given
    assert any_stores.documents.original(january.id, 1) == (
        "bulletin.txt",
        BULLETIN.format(3).encode(),
    )


def test_a_file_that_was_replaced_by_name_stays_replaced_when_its_folder_is_added(stores, tmp_path):
    (first,) = stores.add_path(write(tmp_path / "m/draft.txt", "Dues rose.")).documents
    stores.add_path(write(tmp_path / "m/final.txt", "Dues fell."), replaces=first.id)
    assert (stores.add_path(tmp_path / "m").new, texts(stores)) == (0, ["Dues fell."])


@pytest.mark.parametrize("archive", ["archive", "zarchive"])
@pytest.mark.parametrize("in_one_run", [True, False])
def test_minutes_moved_to_an_archive_stay_a_document(stores, tmp_path, archive, in_one_run):
    stores.add_path(minutes := write(tmp_path / "m/minutes.txt", "The pier was sold."), SET)
    write(tmp_path / "m" / archive / "minutes.txt", "The pier was sold.")
    write(minutes, "The lido was shut.")
    if not in_one_run:
        stores.add_path(minutes)
    stores.add_path(tmp_path / "m")
    documents = {
        document.text: document for document in map(stores.documents.get, stores.documents.ids())
    }
    assert details_of(documents["The pier was sold."]) == SET.given
    assert (documents["The lido was shut."].trust == "ordinary") == in_one_run


def test_a_file_that_is_moved_and_then_changed_keeps_all_that_was_set(any_stores, tmp_path):
    (document,) = any_stores.add_path(path := write(tmp_path / "a.md", "# May\n\nSold.")).documents
    any_stores.edit(document.id, SET)
    any_stores.add_path(path := path.rename(tmp_path / "b.md"))
    assert any_stores.add_path(write(path, "# June\n\nKept.")).replaced == 1
    assert (details_of(any_stores.documents.get(document.id)), texts(any_stores)) == (
        SET.given,
        ["Kept."],
    )


def test_what_a_file_says_of_itself_follows_the_file_and_a_changed_copy_is_new(stores, tmp_path):
    stores.add_path(path := write(tmp_path / "a.md", "# May\n\nSold."))
    stores.add_path(copy := write(tmp_path / "copy.md", path.read_text()))
    assert stores.add_path(write(copy, "# July\n\nLet.")).new == 1
    stores.add_path(write(path, "# June\n\nKept."))
    assert sorted(record.source.title for record in stores.documents.records()) == ["July", "June"]


def test_adding_a_known_file_undoes_no_decision(stores):
    (document,) = stores.upload("a.txt", "Sold.", Details(trust=Trust.UNRELIABLE)).documents
    added = stores.upload("b.txt", "Sold.", Details(publisher="Clerk", trust=Trust.PRIMARY))
    stored = stores.documents.get(document.id)
    assert (stored.trust, stored.publisher) == ("unreliable", "Clerk")
    assert "keeps its trust" in added.notes[0]


def test_a_corpus_replaces_only_its_own_lines(any_stores, tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    any_stores.add_path(
        write(first, corpus(_1="Pears.", _2="Plums.")), Details(trust=Trust.PRIMARY)
    )
    assert any_stores.add_path(write(second, corpus(_1="Cranes.", _2="Docks."))).new == 2
    any_stores.add_path(first := first.rename(tmp_path / "moved.jsonl"))
    for path, text in ((first, corpus(_1="Figs.", _2="Plums.")), (second, corpus(_1="Hoists."))):
        assert any_stores.add_path(write(path, text)).replaced == 1
    assert {
        document.text: document.trust
        for document in map(any_stores.documents.get, any_stores.documents.ids())
    } == {
        "Figs.": "primary",
        "Plums.": "primary",
        "Hoists.": "ordinary",
        "Docks.": "ordinary",
    }
    assert any_stores.documents.original("2") == ("moved.jsonl", first.read_bytes())
    added = any_stores.upload("again.jsonl", corpus(_1="Figs.", _2="Limes."))
    assert (added.unchanged, added.new) == (1, 1)
    assert any_stores.upload("again.jsonl", corpus(_1="Dates."), replaces="2").replaced == 1


def test_an_edit_made_on_stale_details_saves_nothing(any_stores):
    (document,) = any_stores.add_documents([pasted_document("Minutes", "Sold.")]).documents
    seen = details_of(any_stores.documents.get(document.id))
    any_stores.edit(document.id, Details(trust=Trust.UNRELIABLE), seen)
    with pytest.raises(FactdeskError, match="its trust is now “unreliable”"):
        any_stores.edit(document.id, SET, seen)
    assert details_of(any_stores.documents.get(document.id)) == {**seen, "trust": "unreliable"}
    any_stores.edit(document.id, Details(date="2 May 2024"))
    assert any_stores.documents.get(document.id).date == dt.date(2024, 5, 2)


folders = st.dictionaries(st.sampled_from("abc"), st.sampled_from("PQRS"), min_size=1)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(folders, min_size=2, max_size=4))
@example([{"a": "Q"}, {"a": "P"}, {"b": "P"}, {"a": "Q", "b": "P"}])
def test_however_a_folder_changes_what_it_holds_is_evidence_and_nothing_is_lost(
    open_stores, states
):
    with tempfile.TemporaryDirectory() as scratch:
        stores, folder, ever = open_stores(Path(scratch) / "home"), Path(scratch) / "in", set()
        for state in states:
            for path in folder.glob("*"):
                path.unlink()
            for name, text in state.items():
                write(folder / f"{name}.txt", text)
            assert stores.add_path(folder).problems == ()
            ever |= set(state.values())
            kept = [
                *stores.documents.records(),
                *stores.documents.versions("id", stores.documents.ids()),
            ]
            assert {
                stores.documents.original(record.id, record.version)[1].decode() for record in kept
            } == ever
            assert set(texts(stores)) >= set(state.values())

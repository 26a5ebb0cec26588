import datetime as dt
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.screenshots import saved
from engine.errors import FactdeskError
from engine.readers.documents import pasted_document
from engine.readers.files import File
from engine.types import Claim, Trust
from storage.accounts import OWNER, Person
from storage.library.details import Details, details_of
from storage.library.plans import Item
from tests.making import add_path, mail_with, photo, upload, write
from ui.work import library
from ui.work.intake import add_documents, add_items

BULLETIN = "The harbour board publishes this bulletin on the first Monday. Dues are now {} pounds."
SET = Details("Pier minutes", "2024-05-02", "Clerk", Trust.PRIMARY, "Council")


def texts(desk):
    return sorted(desk.shelf.texts(desk.shelf.ids()).values())


def corpus(**lines):
    return "".join(json.dumps({"id": key[1:], "text": text}) + "\n" for key, text in lines.items())


def test_an_upload_never_replaces_its_namesake_unless_it_is_said_to(store):
    (january,) = upload(store, "bulletin.txt", BULLETIN.format(3), SET).documents
    added = upload(store, "bulletin.txt", BULLETIN.format(4))
    assert (added.new, added.replaced, store.shelf.count()) == (1, 0, 2)
    assert january.id in added.notes[0]

    added = upload(store, "corrected.txt", BULLETIN.format(5), replaces=january.id)
    assert f"1 document replaced: corrected.txt ({january.id})." in added.sentences()
    assert texts(store) == [BULLETIN.format(4), BULLETIN.format(5)]
    assert details_of(store.shelf.get(january.id)) == SET.given
    assert store.shelf.original(january.id, 1) == ("bulletin.txt", BULLETIN.format(3).encode())


def test_a_replaced_version_is_no_evidence_until_it_is_brought_back(store, tmp_path):
    claim, path = Claim("The dock has nine cranes."), tmp_path / "dock.txt"
    (document,) = add_path(store, write(path, claim.text)).documents
    add_path(store, write(path, "The dock has two cranes."))
    assert [one.text for one in store.check(claim).evidence] == ["The dock has two cranes."]
    library.edit_document(store, document.id, Details(trust=Trust.PRIMARY))

    library.bring_back(store, document.id, 1)
    assert add_path(store, path).unchanged == 1  # The file on the disk does not undo that.
    assert [(one.text, one.trust) for one in store.check(claim).evidence] == [
        (claim.text, "primary")
    ]
    with pytest.raises(FactdeskError, match="Only an admin"):
        library.remove_version(store, document.id, 2, Person("tom", is_admin=False))
    assert [one.version for one in store.shelf.versions("id", [document.id])] == [2]
    library.remove_version(store, document.id, 2, OWNER)
    assert store.shelf.versions("id", [document.id]) == []


def test_a_file_that_was_replaced_by_name_stays_replaced_when_its_folder_is_added(desk, tmp_path):
    (first,) = add_path(desk, write(tmp_path / "m/draft.txt", "Dues rose.")).documents
    add_path(desk, write(tmp_path / "m/final.txt", "Dues fell."), replaces=first.id)
    assert (add_path(desk, tmp_path / "m").new, texts(desk)) == (0, ["Dues fell."])


@pytest.mark.parametrize("archive", ["archive", "zarchive"])
@pytest.mark.parametrize("in_one_run", [True, False])
def test_minutes_moved_to_an_archive_stay_a_document(desk, tmp_path, archive, in_one_run):
    add_path(desk, minutes := write(tmp_path / "m/minutes.txt", "The pier was sold."), SET)
    write(tmp_path / "m" / archive / "minutes.txt", "The pier was sold.")
    write(minutes, "The lido was shut.")
    if not in_one_run:
        add_path(desk, minutes)
    add_path(desk, tmp_path / "m")
    documents = {one.text: one for one in map(desk.shelf.get, desk.shelf.ids())}
    assert details_of(documents["The pier was sold."]) == SET.given
    assert (documents["The lido was shut."].trust == "ordinary") == in_one_run


def test_a_file_that_is_moved_and_then_changed_keeps_all_that_was_set(store, tmp_path):
    (document,) = add_path(store, path := write(tmp_path / "a.md", "# May\n\nSold.")).documents
    library.edit_document(store, document.id, SET)
    add_path(store, path := path.rename(tmp_path / "b.md"))
    assert add_path(store, write(path, "# June\n\nKept.")).replaced == 1
    assert (details_of(store.shelf.get(document.id)), texts(store)) == (SET.given, ["Kept."])


def test_what_a_file_says_of_itself_follows_the_file_and_a_changed_copy_is_new(desk, tmp_path):
    add_path(desk, path := write(tmp_path / "a.md", "# May\n\nSold."))
    add_path(desk, copy := write(tmp_path / "copy.md", path.read_text()))
    assert add_path(desk, write(copy, "# July\n\nLet.")).new == 1
    add_path(desk, write(path, "# June\n\nKept."))
    assert sorted(one.source.title for one in desk.shelf.records()) == ["July", "June"]


def test_adding_a_known_file_undoes_no_decision(desk):
    (document,) = upload(desk, "a.txt", "Sold.", Details(trust=Trust.UNRELIABLE)).documents
    added = upload(desk, "b.txt", "Sold.", Details(publisher="Clerk", trust=Trust.PRIMARY))
    stored = desk.shelf.get(document.id)
    assert (stored.trust, stored.publisher) == ("unreliable", "Clerk")
    assert "keeps its trust" in added.notes[0]


def test_a_corpus_replaces_only_its_own_lines(store, tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    add_path(store, write(first, corpus(_1="Pears.", _2="Plums.")), Details(trust=Trust.PRIMARY))
    assert add_path(store, write(second, corpus(_1="Cranes.", _2="Docks."))).new == 2
    add_path(store, first := first.rename(tmp_path / "moved.jsonl"))
    for path, text in ((first, corpus(_1="Figs.", _2="Plums.")), (second, corpus(_1="Hoists."))):
        assert add_path(store, write(path, text)).replaced == 1
    assert {one.text: one.trust for one in map(store.shelf.get, store.shelf.ids())} == {
        "Figs.": "primary",
        "Plums.": "primary",
        "Hoists.": "ordinary",
        "Docks.": "ordinary",
    }
    assert store.shelf.original("2") == ("moved.jsonl", first.read_bytes())
    added = upload(store, "again.jsonl", corpus(_1="Figs.", _2="Limes."))
    assert (added.unchanged, added.new) == (1, 1)
    assert upload(store, "again.jsonl", corpus(_1="Dates."), replaces="2").replaced == 1


def test_a_photo_that_is_added_again_keeps_its_first_date_and_caption(desk, tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(saved(photo(), "a.jpg").data)
    first, later = Details("A lecture", "2015-05-03"), Details("A rally", "2024-06-01")
    assert [add_path(desk, path, details).new for details in (first, later, later)] == [1, 1, 0]
    result = desk.check(Claim("This photo was taken in 2024.", pictures=(saved(photo()),)))
    assert [(one.caption, one.date.year) for one in result.pictures[0].copies] == [
        ("A lecture", 2015),
        ("A rally", 2024),
    ]
    assert result.verdict == "refuted"


def test_an_attachment_follows_its_mail(store, tmp_path):
    claim, path = Claim("The ferry carries 80 cars."), tmp_path / "a.eml"
    inner = mail_with({"ferry.txt": claim.text}, body="")
    path.write_bytes(mail_with({"inner.eml": inner, "fake.txt": "It flies."}).as_bytes())
    mail, _, ferry, fake = add_path(store, path).documents
    assert store.shelf.original(ferry.id) == ("ferry.txt", f"{claim.text}\n".encode())
    library.edit_document(store, fake.id, Details(trust=Trust.UNRELIABLE))
    for trust, verdict in (("unreliable", "not_enough_evidence"), ("primary", "supported")):
        library.edit_document(store, mail.id, Details(trust=Trust(trust)))
        assert store.check(claim).verdict == verdict
    assert [store.shelf.get(one.id).trust for one in (ferry, fake)] == ["primary", "unreliable"]

    path.write_bytes(mail_with({"fake.txt": "It swims."}).as_bytes())
    _, fake = add_path(store, path).documents
    assert (store.shelf.count(), store.shelf.get(fake.id).trust) == (2, "unreliable")
    library.bring_back(store, mail.id, 1)
    assert store.check(claim).verdict == "supported"
    library.remove_documents(store, [mail.id], OWNER)
    assert store.shelf.count() == 0


def test_an_edit_made_on_stale_details_saves_nothing(store):
    (document,) = add_documents(store, [pasted_document("Minutes", "Sold.")]).documents
    seen = details_of(store.shelf.get(document.id))
    library.edit_document(store, document.id, Details(trust=Trust.UNRELIABLE), seen)
    with pytest.raises(FactdeskError, match="its trust is now “unreliable”"):
        library.edit_document(store, document.id, SET, seen)
    assert details_of(store.shelf.get(document.id)) == {**seen, "trust": "unreliable"}
    library.edit_document(store, document.id, Details(date="2 May 2024"))
    assert store.shelf.get(document.id).date == dt.date(2024, 5, 2)


def test_a_new_version_is_one_file(desk):
    (document,) = upload(desk, "a.txt", "Sold.").documents
    with pytest.raises(FactdeskError, match="one file"):
        add_items(desk, [Item(File("a.txt", b"Let."))] * 2, replaces=document.id)


folders = st.dictionaries(st.sampled_from("abc"), st.sampled_from("PQRS"), min_size=1)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(folders, min_size=2, max_size=4))
def test_however_a_folder_changes_what_it_holds_is_evidence_and_nothing_is_lost(open_desk, states):
    with tempfile.TemporaryDirectory() as scratch:
        desk, folder, ever = open_desk(Path(scratch) / "home"), Path(scratch) / "in", set()
        for state in states:
            for path in folder.glob("*"):
                path.unlink()
            for name, text in state.items():
                write(folder / f"{name}.txt", text)
            assert add_path(desk, folder).problems == ()
            ever |= set(state.values())
            kept = [*desk.shelf.records(), *desk.shelf.versions("id", desk.shelf.ids())]
            assert {desk.shelf.original(one.id, one.version)[1].decode() for one in kept} == ever
            assert set(texts(desk)) >= set(state.values())

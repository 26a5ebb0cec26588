"""Stored files are read again when the parsers improve, and nothing that a person set is lost."""

from dataclasses import replace

import pytest

from engine.domain.blocks import Block
from engine.domain.claims import Claim
from engine.domain.documents import Document, Trust
from engine.domain.errors import FactdeskError
from engine.ingest import documents as ingest
from engine.ingest import formats
from engine.ingest.files import File
from storage.accounts import OWNER
from storage.library.details import Details, details_of
from tests.making import mail_with
from tests.storage.folders import old_folder
from tests.storage.stores import use_no_chroma
from tests.ui.filling import upload

SET = Details("Minutes", "2024-05-02", "Clerk", Trust.PRIMARY, "Council", "Mia Voss")
BETTER = "The pier was sold in June."


@pytest.fixture(autouse=True)
def without_chroma(monkeypatch, request):
    if "chroma" not in request.node.name:
        use_no_chroma(monkeypatch)


@pytest.fixture
def improve(monkeypatch):
    """Raises the parsers' version, with a change to what they give. Lists the files then read."""
    parse = ingest.parse

    def improve(change):
        read = []

        def improved(file, ocr_context):
            read.append(file.name)
            return change(file, parse(file, ocr_context))

        monkeypatch.setattr(formats, "PARSER_VERSION", formats.PARSER_VERSION + 1)
        monkeypatch.setattr(ingest, "parse", improved)
        return read

    return improve


def better(file, content):
    return replace(content, blocks=[Block(BETTER)], title="Better", unread=["A stamp is unclear."])


def test_only_the_reading_changes(any_desk, improve):
    desk, store = any_desk, any_desk.documents
    (kept,), (plain,) = (
        upload(desk, *file).documents for file in (("a.txt", "Sold.", SET), ("b.txt", "Let."))
    )
    desk.library.add_documents([Document.plain("It rained.", id="pasted")])
    before, steps = store.record(kept.id), []
    read = improve(better)
    assert desk.library.outdated() == 2
    for _ in range(2):
        desk.library.read_again(lambda _, done, total: steps.append((done, total)))
    assert (sorted(read), steps) == (["a.txt", "b.txt"], [(0, 2), (1, 2), (2, 2)])
    after = store.record(kept.id)
    assert (details_of(after.source), after.notes) == (SET.given, ("A stamp is unclear.",))
    assert (after.version, after.added_at, store.get(kept.id).versions) == (1, before.added_at, ())
    assert (store.get(plain.id).title, store.get("pasted").text) == ("Better", "It rained.")
    assert (store.count("june"), store.count("let")) == (2, 0)
    assert desk.checks.check(Claim(BETTER)).verdict == "supported"


def test_a_file_that_is_now_refused_keeps_its_text_and_is_tried_once(desk, improve):
    (document,) = upload(desk, "a.txt", "Sold.").documents

    def refuse(file, content):
        raise FactdeskError("a.txt is broken.")

    read = improve(refuse)
    for _ in range(2):
        desk.library.read_again()
    stored = desk.documents.get(document.id)
    note = "a.txt could not be read again, so its earlier text is kept. a.txt is broken."
    assert (read, stored.text, stored.notes) == (["a.txt"], "Sold.", (note,))
    improve(lambda file, content: content)
    desk.library.read_again()
    assert desk.documents.get(document.id).notes == ()


def test_attachments_keep_their_ids_new_ones_are_added_and_removed_ones_stay_out(any_desk, improve):
    desk, store = any_desk, any_desk.documents
    data = mail_with({"a.txt": "Pears.", "b.txt": "Figs."}).as_bytes()
    mail, pears, figs = upload(desk, "m.eml", data, Details(trust=Trust.PRIMARY)).documents
    desk.library.edit(pears.id, Details(trust=Trust.UNRELIABLE))
    desk.library.remove([figs.id], OWNER)

    def finds_more(file, content):
        more = [File("c.txt", b"Plums.")] if file.suffix == ".eml" else []
        return replace(content, attachments=[*more, *content.attachments])

    improve(finds_more)
    desk.library.read_again()
    attached = {record.source.name: record for record in store.records(parent=mail.id)}
    assert {name: record.source.trust for name, record in attached.items()} == {
        "a.txt": "unreliable",
        "c.txt": "primary",
    }
    assert attached["a.txt"].id == pears.id and attached["c.txt"].id != figs.id
    assert (store.original(attached["c.txt"].id)[1], desk.library.outdated()) == (b"Plums.", 0)


def test_an_attachment_that_the_mail_no_longer_gives_is_read_from_its_own_file(desk, improve):
    _, pears = upload(desk, "m.eml", mail_with({"a.txt": "Pears."}).as_bytes()).documents
    improve(lambda file, content: replace(better(file, content), attachments=[]))
    desk.library.read_again()
    assert desk.documents.get(pears.id).text == BETTER


def test_a_folder_of_format_0003_gains_what_its_parsers_could_not_read(
    open_desk, tmp_path, improve
):
    old_folder(tmp_path / "old", "0003-tables")
    desk = open_desk("old")
    (mail,) = desk.documents.ids(name="notes.eml")
    for _ in range(2):
        desk.library.read_again()
        attached = [record.source for record in desk.documents.records(parent=mail)]
        assert sorted((source.name, source.trust) for source in attached) == [
            ("ferry.txt", "primary"),
            ("lido.rtf", "primary"),
        ]
        improve(lambda file, content: content)
    (fines,) = desk.documents.records(name="fines.csv")
    assert (fines.source.title, fines.source.collection, fines.version) == (
        "Fines by town",
        "Council",
        2,
    )


def test_a_corpus_that_reads_as_before_is_parsed_once_and_not_embedded(desk, improve):
    upload(desk, "c.jsonl", '{"id": 1, "text": "Pears."}\n{"id": 2, "text": "Figs."}')
    before, read = desk.checks.library.rows.position(), improve(lambda file, content: content)
    desk.library.read_again()
    assert (read, desk.checks.library.rows.position()) == (["c.jsonl"], before)
    assert desk.library.outdated() == 0


def test_adding_a_known_file_and_bringing_back_a_version_use_the_new_reading(desk, improve):
    (first,) = upload(desk, "a.txt", "Sold.").documents
    upload(desk, "a.txt", "Let.", replaces=first.id)
    improve(lambda file, content: replace(content, blocks=[Block(f"{file.text()} In June.")]))
    assert upload(desk, "a.txt", "Let.").unchanged == 1
    assert desk.documents.get(first.id).text == "Let. In June."
    desk.library.bring_back(first.id, 1)
    standing = desk.documents.get(first.id)
    assert (standing.text, standing.versions) == ("Sold. In June.", (2,))


def test_what_a_colleague_does_meanwhile_stands(any_desk, improve):
    (edited,), (removed,) = (upload(any_desk, f"{n}.txt", n).documents for n in ("Sold", "Let"))
    waiting = {
        "Sold.txt": lambda: any_desk.library.edit(edited.id, SET),
        "Let.txt": lambda: any_desk.library.remove([removed.id], OWNER),
    }

    def interrupted(file, content):
        if action := waiting.pop(file.name, None):
            action()
        return better(file, content)

    improve(interrupted)
    any_desk.library.read_again()
    (document,) = map(any_desk.documents.get, any_desk.documents.ids())
    assert (details_of(document), document.text) == (SET.given, BETTER)


def test_a_run_that_was_stopped_goes_on_and_a_second_desk_leaves_it_alone(desk, open_desk, improve):
    desk.library.add_files(File(f"{n}.txt", f"Pier {n}.".encode()) for n in range(20))
    other = open_desk()

    def stopped(file, content):
        if len(read) == 18:
            other.library.read_again()
            raise KeyboardInterrupt
        return better(file, content)

    read = improve(stopped)
    with pytest.raises(KeyboardInterrupt):
        desk.library.read_again()
    assert (len(read), desk.library.outdated()) == (18, 4)
    other.library.read_again()
    assert (len(read), desk.documents.count("june")) == (22, 20)


def test_chroma_is_rebuilt_once_and_checks_work_meanwhile(desk, improve, monkeypatch):
    desk.library.add_files(File(f"{n}.txt", f"Pier {n}.".encode()) for n in range(20))
    index, verdicts, writes = desk.checks.library.index, [], []
    add = index._store.add
    monkeypatch.setattr(index._store, "add", lambda *given: writes.append(add(*given)))

    def checked(file, content):
        if len(read) in (1, 18):
            verdicts.append(desk.checks.check(Claim(BETTER)).verdict)
        return better(file, content)

    read = improve(checked)
    desk.library.read_again()
    assert (verdicts, len(writes)) == (["not_enough_evidence", "supported"], 1)
    assert index.ids("text") == desk.checks.library.rows.ids("text")

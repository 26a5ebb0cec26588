"""Reads stored files again when the parsers have improved, and stores the result as it goes."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from sqlalchemy import ColumnElement, Connection, func, select

from engine.domain.errors import FactdeskError, or_error
from engine.ingest import formats
from engine.ingest.content import OcrContext
from engine.ingest.documents import read_file
from engine.ingest.files import File
from storage import files
from storage.library import containers, writing
from storage.library.adding import CHARACTERS_A_STEP, DOCUMENTS_A_STEP, FILES_A_STEP, Indexer
from storage.library.documents import RECORDS, DocumentStore, attachments_of
from storage.library.readings import Comparison, Reading, Removal, Stored, as_before
from storage.library.records import Record, document_of, record_of
from storage.queries import where_in
from storage.tables import documents, removed_attachments

TASK = "Reading stored files again, with the improved parsers"


def count_outdated(store: DocumentStore) -> int:
    """Returns how many documents have a file that an earlier version of the parsers read."""
    return int(store.database.scalar(select(func.count()).where(_is_outdated())))


def read_again(
    store: DocumentStore,
    ocr_context: OcrContext,
    index: Indexer,
    file_ids: Collection[str] | None = None,
) -> None:
    """Reads the outdated documents again: all, or those of some files. The vector index waits.

    A document and its attachments change in one transaction, and only if nobody has changed them
    meanwhile. So a kill loses one step, and two processes do no harm to each other.
    """
    postponed = set[str]()
    # A later round has what was changed meanwhile, and attachments that their mail no longer gives.
    while waiting := _waiting_files(store, file_ids, postponed):
        step, size = list[Reading](), 0
        for done, records in enumerate(waiting):
            ocr_context.report(TASK, done, len(waiting))
            try:
                readings = list(_readings(store, records, ocr_context))
            except FactdeskError as error:  # Not the file's fault: a model may be missing.
                logging.error("%s will be read again later. %s", records[0].source.name, error)
                postponed.update(record.id for record in records)
                continue
            for reading in readings:
                step.append(reading)
                size += sum(len(new.document.text) for new in (*reading.changed, *reading.gained))
                if size >= CHARACTERS_A_STEP or len(step) >= DOCUMENTS_A_STEP:
                    _store(store, step, index)
                    step, size = [], 0
            if (done + 1) % FILES_A_STEP == 0:
                _store(store, step, index)
                step, size = [], 0
        _store(store, step, index)
        ocr_context.report(TASK, len(waiting), len(waiting))


def _is_outdated() -> ColumnElement[bool]:
    return (documents.c.parser_version < formats.PARSER_VERSION) & (documents.c.original != "")


def _waiting_files(
    store: DocumentStore, file_ids: Collection[str] | None, postponed: Collection[str]
) -> list[list[Record]]:
    """The outdated documents of each file, less those that are read with their mail."""
    outdated = RECORDS.where(_is_outdated())
    with store.database.transaction() as connection:
        if file_ids is None:
            rows = list(connection.execute(outdated).mappings())
        else:
            rows = where_in(connection, outdated, documents.c.file_id, file_ids)
    ids, by_file = {row["id"] for row in rows}, defaultdict[object, list[Record]](list)
    for row in rows:
        if row["parent"] not in ids and row["id"] not in postponed:
            by_file[row["original"], row["name"], row["file_id"]].append(record_of(row))
    return list(by_file.values())


def _readings(
    store: DocumentStore, records: Sequence[Record], ocr_context: OcrContext
) -> Iterator[Reading]:
    with store.database.transaction() as connection:
        stored = _stored(connection, [record.id for record in records])
        family = attachments_of(connection, [record.id for record in records])
        attached = _stored(connection, [record.id for record in family])
        holders = {record.provenance.original for record in (*records, *family)}
        container = removed_attachments.c.container
        removals = where_in(connection, select(removed_attachments), container, holders)
    source, original = records[0].source, records[0].provenance.original
    if source.picture:  # No parser reads a picture.
        yield from map(as_before, stored)
        return
    data = files.stored(store.database, original, "original")
    read = or_error(read_file, File(source.name, data, url=source.url), source.id, ocr_context)
    if isinstance(read, FactdeskError):
        yield from (as_before(entry, read) for entry in stored)
        return
    removed = {(row["container"], row["digest"]) for row in removals}
    yield from Comparison(attached, removed, ocr_context).readings(stored, read)


def _stored(connection: Connection, ids: Collection[str]) -> list[Stored]:
    rows = where_in(connection, select(documents), documents.c.id, ids)
    return [(record_of(row), document_of(row)) for row in rows]


def _store(store: DocumentStore, step: Sequence[Reading], index: Indexer) -> None:
    if not step:
        return
    new = [pending.document for reading in step for pending in (*reading.changed, *reading.gained)]
    (vectors,) = index([new]) if new else [()]
    embedded = iter(vectors)
    with store.database.transaction(writes=True) as connection:
        ids = [record.id for reading in step for record in reading.seen]
        rows = where_in(connection, RECORDS, documents.c.id, ids)
        standing = {row["id"]: record_of(row) for row in rows}
        notes, removals = dict[str, tuple[str, ...]](), set[Removal]()
        changed, gained = [], []
        for reading in step:
            own = [*zip(reading.changed, islice(embedded, len(reading.changed)), strict=True)]
            added = [*zip(reading.gained, islice(embedded, len(reading.gained)), strict=True)]
            if all(standing.get(record.id) == record for record in reading.seen):
                notes |= reading.notes
                changed += own
                gained += added
                removals |= reading.removals
        containers.record_removals(connection, removals)
        writing.put_readings(connection, store, notes, changed)
        if gained:
            writing.put_within(connection, store, gained)

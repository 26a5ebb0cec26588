"""Stores documents and changes to them. What is replaced is kept as a version."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, select, update

from engine.errors import FactdeskError
from engine.readers.files import File
from engine.types import Document
from storage import files
from storage.database import renew
from storage.library.details import LABELS, Given, as_fields, details_of, inherited
from storage.library.records import (
    RECORD_FIELDS,
    SOURCE_FIELDS,
    Arrival,
    Embedded,
    Provenance,
    Record,
    label,
    record_of,
)
from storage.library.shelf import Shelf, attachments_of, in_steps, row_of
from storage.packing import packed, stored_time
from storage.tables import documents, passages, replaced

VERSIONED = [column.name for column in documents.c if column.name in replaced.c]


def put(shelf: Shelf, entries: Sequence[tuple[Arrival, Embedded]]) -> None:
    """Stores documents in one transaction. A mail must come before its attachments."""
    with shelf.database.transaction(writes=True) as connection:
        rows, kept = dict[str, dict[str, Any]](), set[str]()
        for arrival, embedded in entries:
            provenance, row = arrival.provenance, _row(arrival, embedded)
            if arrival.is_version:
                row |= _replace(connection, arrival)
            elif mail := rows.get(provenance.parent):
                row |= {"version": mail["version"], **inherited(mail, provenance.given)}
            rows[row["id"]] = row
            if arrival.data and provenance.original not in kept:
                files.keep(connection, provenance.original, arrival.data, arrival.preview)
                kept.add(provenance.original)
        for some in in_steps(rows):
            if taken := connection.scalar(select(documents.c.id).where(documents.c.id.in_(some))):
                raise FactdeskError(f'Someone has just added "{taken}": add it again.', "stale")
        connection.execute(insert(documents), list(rows.values()))
        _put_passages(connection, shelf, [embedded for _, embedded in entries])


def put_again(shelf: Shelf, entries: Sequence[tuple[Document, Embedded]]) -> None:
    """Gives stored documents new vectors. One that has changed meanwhile is left as it is."""
    with shelf.database.transaction(writes=True) as connection:
        unchanged = [
            embedded
            for document, embedded in entries
            if _clear_passages(connection, document, document, embedded)
        ]
        _put_passages(connection, shelf, unchanged)


def describe(
    shelf: Shelf,
    doc_id: str,
    given: Given,
    seen: Given,
    retitled: tuple[Document, Document, Embedded] | None = None,
) -> None:
    """Sets a document's details, unless they no longer are as the person has `seen` them.

    A title is read with every passage, so `retitled` has the document before and after a new one.
    """
    with shelf.database.transaction(writes=True) as connection:
        record = record_of(row_of(connection, doc_id, *documents.c[RECORD_FIELDS]))
        require_as_seen(record, seen)
        if retitled:
            if not _clear_passages(connection, *retitled):
                raise FactdeskError(f"{label(record.source)} has just changed: try again.", "stale")
            _put_passages(connection, shelf, [retitled[2]])
        changes = as_fields(given) | {"given": {**record.provenance.given, **given}}
        connection.execute(update(documents).where(documents.c.id == doc_id), changes)
        standing = {doc_id: {**details_of(record.source), **given}}
        for attached in attachments_of(connection, [doc_id]):
            details = inherited(standing[attached.provenance.parent], attached.provenance.given)
            connection.execute(update(documents).where(documents.c.id == attached.id), details)
            standing[attached.id] = dict(details)


def require_as_seen(record: Record, seen: Given) -> None:
    """Refuses a save from someone who has not seen the latest change, and says what that was."""
    standing = {**details_of(record.source), "version": str(record.version)}
    changes = [
        f"its {LABELS.get(name, name)} is now “{standing[name]}”, and was “{value}”"
        for name, value in seen.items()
        if standing[name] != value
    ]
    if changes:
        raise FactdeskError(
            f"Nothing was saved, because {label(record.source)} has changed since you opened it: "
            f"{'; '.join(changes)}.",
            "stale",
        )


def move(shelf: Shelf, file_id: str, origin: str) -> None:
    """Notes where a file now lies."""
    with shelf.database.transaction(writes=True) as connection:
        own = update(documents).filter_by(file_id=file_id, parent="")
        connection.execute(own.values(origin=origin))


def link_to_file(shelf: Shelf, file: File, linked: Mapping[str, tuple[Record, Provenance]]) -> None:
    """Makes a file the original of stored documents that it holds unchanged."""
    if not linked:
        return
    rows = [
        {"own_id": doc_id, "name": file.name} | vars(provenance)
        for doc_id, (_, provenance) in linked.items()
    ]
    with shelf.database.transaction(writes=True) as connection:
        files.keep(connection, file.digest, file.data)
        connection.execute(update(documents).where(documents.c.id == bindparam("own_id")), rows)
        files.release(connection, {record.provenance.original for record, _ in linked.values()})


def _replace(connection: Connection, arrival: Arrival) -> dict[str, Any]:
    """Sets the standing version and its attachments aside, and gives what the new one takes over.

    Trust and collection are read here, so that a change made while the file was read stands.
    """
    doc_id, provenance = arrival.document.id, arrival.provenance
    standing = row_of(connection, doc_id, *documents.c["version", "trust", "collection"])
    earlier = replaced.c.version_of == doc_id
    highest = connection.scalar(select(func.max(replaced.c.version)).where(earlier)) or 0
    if arrival.version:
        connection.execute(delete(replaced).where(earlier, replaced.c.version == arrival.version))
    family = documents.c.id.in_([doc_id, *(one.id for one in attachments_of(connection, [doc_id]))])
    kept = select(literal(doc_id), literal(stored_time()), *documents.c[tuple(VERSIONED)])
    names = ["version_of", "replaced_at", *VERSIONED]
    connection.execute(insert(replaced).from_select(names, kept.where(family)))
    connection.execute(delete(documents).where(family))
    if provenance.origin:
        others = documents.c.origin == provenance.origin, documents.c.file_id != provenance.file_id
        connection.execute(update(documents).where(*others).values(origin=""))
    renew(connection, "removals")
    return {
        "version": arrival.version or max(highest, standing["version"]) + 1,
        **{name: provenance.given.get(name, standing[name]) for name in ("trust", "collection")},
    }


def _clear_passages(
    connection: Connection, stored: Document, new: Document, embedded: Embedded
) -> bool:
    """Gives the document its new title and vector, if it is still as it was `stored`."""
    same = update(documents).filter_by(id=stored.id, title=stored.title, text=stored.text)
    if not connection.execute(same.values(title=new.title, **_content(new, embedded))).rowcount:
        return False
    connection.execute(delete(passages).where(passages.c.doc_id == stored.id))
    renew(connection, "removals")
    return True


def _put_passages(connection: Connection, shelf: Shelf, entries: Sequence[Embedded]) -> None:
    fields = ("start", "text", "before", "after", "place", "boxes")
    rows = [
        {name: getattr(passage, name) for name in fields}
        | {"doc_id": passage.document.id, "vector": packed(titled), "untitled_vector": packed(bare)}
        for entry in entries
        for passage, (titled, bare) in zip(entry.passages, entry.vectors, strict=True)
    ]
    if rows:
        last = connection.scalar(select(func.max(passages.c.id))) or 0
        connection.execute(insert(passages), rows)
        shelf.keywords.fill(connection, after=last)


def _content(document: Document, embedded: Embedded) -> dict[str, Any]:
    marks = [astuple(mark) for mark in document.marks]
    return {"text": document.text, "marks": marks, "vector": packed(embedded.vector)}


def _row(arrival: Arrival, embedded: Embedded) -> dict[str, Any]:
    vector = arrival.picture_vector
    return {
        **{name: getattr(arrival.document, name) for name in SOURCE_FIELDS},
        **_content(arrival.document, embedded),
        **vars(arrival.provenance),
        "version": 1,
        "added_at": stored_time(),
        "picture_vector": None if vector is None else packed(vector),
    }

"""Stores documents and their passages. What is replaced is kept as a version."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, select, update

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest import formats
from storage import files
from storage.database import renew
from storage.library import framing
from storage.library.details import details_of, inherited
from storage.library.documents import DocumentStore, attachments_of, read_record
from storage.library.records import (
    SOURCE_FIELDS,
    Context,
    Embedded,
    PendingDocument,
    stored_blocks,
)
from storage.packing import packed, stored_time
from storage.queries import where_in
from storage.stories.documents import follow_changes
from storage.tables import documents, passages, replaced

Entries = Sequence[tuple[PendingDocument, Embedded]]
VERSIONED = [column.name for column in documents.c if column.name in replaced.c]


def put(store: DocumentStore, entries: Entries) -> None:
    """Stores documents in one transaction. A mail must come before its attachments."""
    with store.database.transaction(writes=True) as connection:
        put_within(connection, store, entries)


def put_within(connection: Connection, store: DocumentStore, entries: Entries) -> None:
    """Stores documents within the caller's transaction. An attachment follows its mail."""
    rows, kept = dict[str, dict[str, Any]](), set[str]()
    if versions := [pending.document.id for pending, _ in entries if pending.is_version]:
        attached = [record.id for record in attachments_of(connection, versions)]
        follow_changes(connection, [*versions, *attached])
    for pending, embedded in entries:
        provenance, row = pending.provenance, _row(pending, embedded)
        if pending.is_version:
            row |= _replace(connection, pending)
        elif provenance.parent:
            mail = rows.get(provenance.parent) or _stored_mail(connection, provenance.parent)
            row |= {"version": mail["version"], "added_at": mail["added_at"]}
            row |= inherited(mail, provenance.given)
        rows[row["id"]] = row
        if pending.data and provenance.original not in kept:
            files.keep(connection, provenance.original, pending.data, pending.preview)
            kept.add(provenance.original)
    if taken := where_in(connection, select(documents.c.id), documents.c.id, rows):
        doc_id = taken[0]["id"]
        raise FactdeskError(f'Someone has just added "{doc_id}": add it again.', "stale")
    connection.execute(insert(documents), list(rows.values()))
    put_passages(connection, store, [embedded for _, embedded in entries])


def put_readings(
    connection: Connection,
    store: DocumentStore,
    notes: Mapping[str, Sequence[str]],
    changed: Entries,
) -> None:
    """Stores a new reading: the `notes` of documents that read as before, and the `changed`."""
    current = update(documents).where(documents.c.id == bindparam("key"))
    current = current.values(parser_version=formats.PARSER_VERSION)
    if notes:
        connection.execute(current, [{"key": key, "notes": own} for key, own in notes.items()])
    if not changed:
        return
    rows = [
        {
            name: getattr(pending.document, name)
            for name in (*SOURCE_FIELDS, "notes")
            if name != "id"
        }
        | {"key": pending.document.id, "digest": pending.provenance.digest}
        | _content(pending.document, embedded)
        for pending, embedded in changed
    ]
    connection.execute(current, rows)
    own = delete(passages).where(passages.c.doc_id == bindparam("key"))
    connection.execute(own, [{"key": row["key"]} for row in rows])
    renew(connection, "removals")
    put_passages(connection, store, [embedded for _, embedded in changed])
    follow_changes(connection, [row["key"] for row in rows])


def put_again(store: DocumentStore, entries: Entries) -> None:
    """Gives stored documents new vectors. One that has changed meanwhile is left as it is."""
    with store.database.transaction(writes=True) as connection:
        unchanged = [
            embedded
            for stored, embedded in entries
            if clear_passages(connection, stored.document, stored.document, embedded)
        ]
        put_passages(connection, store, unchanged)


def _stored_mail(connection: Connection, doc_id: str) -> dict[str, Any]:
    mail = read_record(connection, doc_id)
    stamps = {"version": mail.version, "added_at": stored_time(mail.added_at)}
    return {**details_of(mail.source), **stamps}


def _replace(connection: Connection, pending: PendingDocument) -> dict[str, Any]:
    """Sets the standing version and its attachments aside, and gives what the new one takes over.

    Trust and collection are read here, so that a change made while the file was read stands.
    """
    doc_id, provenance = pending.document.id, pending.provenance
    standing = read_record(connection, doc_id)
    earlier = replaced.c.version_of == doc_id
    highest = connection.scalar(select(func.max(replaced.c.version)).where(earlier)) or 0
    if pending.version:
        connection.execute(delete(replaced).where(earlier, replaced.c.version == pending.version))
    attached = [record.id for record in attachments_of(connection, [doc_id])]
    family = documents.c.id.in_([doc_id, *attached])
    kept = select(literal(doc_id), literal(stored_time()), *documents.c[tuple(VERSIONED)])
    names = ["version_of", "replaced_at", *VERSIONED]
    connection.execute(insert(replaced).from_select(names, kept.where(family)))
    connection.execute(delete(documents).where(family))
    if provenance.origin:
        others = documents.c.origin == provenance.origin, documents.c.file_id != provenance.file_id
        connection.execute(update(documents).where(*others).values(origin=""))
    renew(connection, "removals")
    return {
        "version": pending.version or max(highest, standing.version) + 1,
        "trust": provenance.given.get("trust", standing.source.trust.value),
        "collection": provenance.given.get("collection", standing.source.collection),
    }


def clear_passages(
    connection: Connection, stored: Document, new: Document, embedded: Embedded
) -> bool:
    """Gives the document its new title and vector, if it is still as it was `stored`."""
    same = update(documents).filter_by(id=stored.id, title=stored.title, text=stored.text)
    if not connection.execute(same.values(title=new.title, **_content(new, embedded))).rowcount:
        return False
    connection.execute(delete(passages).where(passages.c.doc_id == stored.id))
    renew(connection, "removals")
    return True


def put_passages(connection: Connection, store: DocumentStore, entries: Sequence[Embedded]) -> None:
    """Stores the passages and frames of documents that have none, and indexes their words."""
    fields = ("start", "text", "before", "after")
    rows = [
        {name: getattr(passage, name) for name in fields}
        | {"context": Context(**vars(passage)).model_dump(mode="json", exclude_defaults=True)}
        | {"doc_id": passage.source.id, "vector": packed(titled), "untitled_vector": packed(bare)}
        for entry in entries
        for passage, (titled, bare) in zip(entry.passages, entry.vectors, strict=True)
    ]
    if rows:
        last = connection.scalar(select(func.max(passages.c.id))) or 0
        connection.execute(insert(passages), rows)
        framing.put(connection, [frame for entry in entries for frame in entry.frames])
        store.keywords.fill(connection, after=last)


def _content(document: Document, embedded: Embedded) -> dict[str, Any]:
    return {
        "text": document.text,
        "blocks": stored_blocks(document),
        "vector": packed(embedded.vector),
    }


def _row(pending: PendingDocument, embedded: Embedded) -> dict[str, Any]:
    vector = pending.picture_vector
    return {
        **{name: getattr(pending.document, name) for name in SOURCE_FIELDS},
        **_content(pending.document, embedded),
        **vars(pending.provenance),
        "notes": pending.document.notes,
        "version": 1,
        "added_at": stored_time(),
        "picture_vector": None if vector is None else packed(vector),
    }

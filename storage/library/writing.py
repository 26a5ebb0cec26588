"""Stores documents and changes to them. What is replaced is kept as a version."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, select, update

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest import formats
from engine.ingest.files import File
from storage import files
from storage.database import renew
from storage.library import words
from storage.library.details import LABELS, Given, as_fields, details_of, inherited
from storage.library.documents import DocumentStore, attachments_of, read_record
from storage.library.records import (
    SOURCE_FIELDS,
    Context,
    Embedded,
    PendingDocument,
    Provenance,
    Record,
    label,
    stored_blocks,
)
from storage.packing import packed, stored_time
from storage.queries import where_in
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
    _put_passages(connection, store, [embedded for _, embedded in entries])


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
    _put_passages(connection, store, [embedded for _, embedded in changed])


def put_again(store: DocumentStore, entries: Entries) -> None:
    """Gives stored documents new vectors. One that has changed meanwhile is left as it is."""
    with store.database.transaction(writes=True) as connection:
        unchanged = [
            embedded
            for stored, embedded in entries
            if _clear_passages(connection, stored.document, stored.document, embedded)
        ]
        _put_passages(connection, store, unchanged)


def describe(
    store: DocumentStore,
    doc_id: str,
    given: Given,
    seen: Given,
    retitled: tuple[Document, Document, Embedded] | None = None,
) -> None:
    """Sets a document's details, unless they no longer are as the person has `seen` them.

    A title is read with every passage, so `retitled` has the document before and after a new one.
    """
    with store.database.transaction(writes=True) as connection:
        record = read_record(connection, doc_id)
        require_as_seen(record, seen)
        if retitled:
            if not _clear_passages(connection, *retitled):
                raise FactdeskError(f"{label(record.source)} has just changed: try again.", "stale")
            _put_passages(connection, store, [retitled[2]])
        changes = as_fields(given) | {"given": {**record.provenance.given, **given}}
        connection.execute(update(documents).where(documents.c.id == doc_id), changes)
        words.follow_details(connection, [doc_id])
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


def move(store: DocumentStore, file_id: str, origin: str) -> None:
    """Notes where a file now lies."""
    former = select(documents.c.origin).filter_by(file_id=file_id, parent="").correlate(None)
    with store.database.transaction(writes=True) as connection:
        # Versions from the same place go along, or they would look set aside by a person.
        for table in (replaced, documents):
            moved = update(table).filter_by(file_id=file_id, parent="")
            connection.execute(moved.where(table.c.origin.in_(former)).values(origin=origin))


def link_to_file(
    store: DocumentStore, file: File, linked: Mapping[str, tuple[Record, Provenance]]
) -> None:
    """Makes a file the original of stored documents that it holds unchanged."""
    if not linked:
        return
    rows = [
        {"linked_id": doc_id, "name": file.name} | vars(provenance)
        for doc_id, (_, provenance) in linked.items()
    ]
    with store.database.transaction(writes=True) as connection:
        files.keep(connection, file.digest, file.data)
        connection.execute(update(documents).where(documents.c.id == bindparam("linked_id")), rows)
        words.follow_details(connection, linked)
        files.release(connection, {record.provenance.original for record, _ in linked.values()})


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


def _put_passages(
    connection: Connection, store: DocumentStore, entries: Sequence[Embedded]
) -> None:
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

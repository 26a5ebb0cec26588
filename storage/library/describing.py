"""Changes what is known of stored documents: their details, their place and their file."""

from collections.abc import Mapping

from sqlalchemy import bindparam, select, update

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from storage import files
from storage.library import words
from storage.library.details import LABELS, Given, as_fields, details_of, inherited
from storage.library.documents import DocumentStore, attachments_of, read_record
from storage.library.records import (
    Embedded,
    Provenance,
    Record,
    label,
)
from storage.library.writing import clear_passages, put_passages
from storage.stories.documents import follow_changes
from storage.tables import documents, replaced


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
            if not clear_passages(connection, *retitled):
                raise FactdeskError(f"{label(record.source)} has just changed: try again.", "stale")
            put_passages(connection, store, [retitled[2]])
        changes = as_fields(given) | {"given": {**record.provenance.given, **given}}
        connection.execute(update(documents).where(documents.c.id == doc_id), changes)
        words.follow_details(connection, [doc_id])
        standing = {doc_id: {**details_of(record.source), **given}}
        for attached in attachments_of(connection, [doc_id]):
            details = inherited(standing[attached.provenance.parent], attached.provenance.given)
            connection.execute(update(documents).where(documents.c.id == attached.id), details)
            standing[attached.id] = dict(details)
        follow_changes(connection, standing)


def require_as_seen(record: Record, seen: Given) -> None:
    """Refuses a save from someone who has not seen the latest change, and says what that was."""
    standing = {**details_of(record.source), "version": str(record.version)}
    # A program has seen a month or a year as its first day.
    as_listed = standing | {"date": str(record.source.date or "")}
    changes = [
        f"its {LABELS.get(name, name)} is now “{standing[name]}”, and was “{value}”"
        for name, value in seen.items()
        if value not in (standing[name], as_listed[name])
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

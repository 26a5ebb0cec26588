"""The stored files that hold a removed document: mails, archives and pages of fact-checks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection, RowMapping, insert, or_, select, update

from engine.ingest.containers import listing
from engine.language.passages import split_document
from storage import files
from storage.library import writing
from storage.library.documents import DocumentStore
from storage.library.outcomes import listed
from storage.library.records import (
    SOURCE_COLUMNS,
    Embedded,
    PendingDocument,
    document_of,
    label,
    record_of,
    source_of,
    stored_blocks,
)
from storage.packing import unpacked
from storage.queries import where_in
from storage.tables import documents, removed_attachments, replaced


def release(
    connection: Connection, store: DocumentStore, parts: Sequence[RowMapping], *, everywhere: bool
) -> list[str]:
    """Says which stored files hold these parts of one file, and for `everywhere` deletes them.

    The files of an archive's other members do not hold them, and stay.
    """
    file_id = parts[0]["file_id"]
    outer_ids = {outer for row in parts for outer in _outer_ids(row)}
    holds = {
        table: (table.c.file_id == file_id) & ((table.c.parent == "") | table.c.id.in_(outer_ids))
        for table in (documents, replaced)
    }
    found = connection.execute(
        select(*SOURCE_COLUMNS).where(holds[documents], documents.c.original != "")
    ).mappings()
    labels = listed([label(source_of(row)) for row in found])
    if not everywhere:
        return [f"Its words stay inside the stored file of {labels}."] if labels else []
    for table, wanted in holds.items():
        digests = set(connection.scalars(select(table.c.original).where(wanted)))
        connection.execute(update(table).where(wanted).values(original=""))
        files.release(connection, digests)
        is_archive = or_(*(table.c.name.ilike(f"%{end}") for end in files.ARCHIVE_SUFFIXES))
        for row in connection.execute(select(table).where(wanted, is_archive)).mappings().all():
            _forget_members(connection, store, row)
    said = f"The stored file of {labels} held its words, and is deleted. The rest stays."
    return [said] if labels else []


def note_removals(connection: Connection, rows: Sequence[RowMapping]) -> None:
    """Records which attachments were removed from the files that stay."""
    attached = [row for row in rows if row["parent"] and row["original"]]
    parents, originals = {row["parent"] for row in attached}, dict[str, set[str]]()
    for table in (documents, replaced):
        with_file = select(table.c.id, table.c.original).where(table.c.original != "")
        for parent in where_in(connection, with_file, table.c.id, parents):
            originals.setdefault(parent["id"], set()).add(parent["original"])
    removals = {
        (container, row["original"])
        for row in attached
        for container in originals.get(row["parent"], ())
    }
    record_removals(connection, removals)


def record_removals(connection: Connection, removals: set[tuple[str, str]]) -> None:
    """Stores pairs of digests: of a stored file, and of an attachment that must stay out."""
    column, wanted = removed_attachments.c.container, {container for container, _ in removals}
    stored = where_in(connection, select(removed_attachments), column, wanted)
    if new := removals - {(row["container"], row["digest"]) for row in stored}:
        rows = [{"container": container, "digest": digest} for container, digest in new]
        connection.execute(insert(removed_attachments), rows)


def _forget_members(connection: Connection, store: DocumentStore, row: RowMapping) -> None:
    """An archive's text lists its members' names, and a mail's name has its subject."""
    archive = replace(document_of(row), blocks=tuple(listing([row["name"]])))
    if "number" in row:
        own = update(replaced).where(replaced.c.number == row["number"])
        connection.execute(own.values(text=archive.text, blocks=stored_blocks(archive)))
        return
    # Its text decides nothing, so it needs no model: any vector of unit length will do.
    passages, width = split_document(archive), len(unpacked(row["vector"]))
    vectors = np.full((len(passages), 2, width), width**-0.5, np.float32)
    entry = (
        PendingDocument(archive, record_of(row).provenance),
        Embedded(passages, vectors[0, 0], vectors),
    )
    writing.put_readings(connection, store, {}, [entry])


def _outer_ids(row: RowMapping) -> list[str]:
    """An attachment's id begins with the id of each file that it is inside."""
    parent = f"{row['parent']}/"
    return [parent[:end] for end, character in enumerate(parent) if character == "/"]

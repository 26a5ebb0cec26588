"""Looks up the library's documents and their replaced versions."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, Table, func, select, true

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.text import MarkedText
from storage import files
from storage.database import Database
from storage.library import words
from storage.library.keywords import Keywords
from storage.library.records import (
    RECORD_FIELDS,
    PendingDocument,
    Record,
    document_of,
    label,
    record_of,
)
from storage.packing import unpacked
from storage.queries import where_in
from storage.tables import documents, passages, replaced

RECORDS = select(*documents.c[RECORD_FIELDS])


@dataclass(frozen=True)
class Listing:
    """A document as a list shows it, with its replaced versions.

    `mail` names the e-mail or archive that holds it, and `excerpt` has the words that were sought.
    """

    record: Record
    opening: str
    passages: int
    mail: str
    versions: list[Record]
    excerpt: MarkedText | None

    @property
    def relation(self) -> str:
        """How it belongs to its `mail`, in words that come before that file's name."""
        return "in" if self.mail.lower().endswith(files.ARCHIVE_SUFFIXES) else "attached to"


class DocumentStore:
    """Reads the library's documents. storage.library.writing and removal change them."""

    def __init__(self, database: Database) -> None:
        self.database, self.keywords = database, Keywords(database)

    def get(self, doc_id: str) -> Document:
        """Returns a whole document, with its blocks."""
        with self.database.transaction() as connection:
            document = document_of(_required_row(connection, select(documents), doc_id))
        versions = tuple(record.version for record in self.versions("id", [doc_id]))
        return replace(document, versions=versions)

    def record(self, doc_id: str) -> Record:
        """Returns a document's details and provenance, without its text."""
        with self.database.transaction() as connection:
            return read_record(connection, doc_id)

    def records(self, limit: int | None = None, **wanted: object) -> list[Record]:
        """Returns the records of the documents whose columns have these values, oldest first."""
        query = RECORDS.filter_by(**wanted).order_by(documents.c.added_at, documents.c.id)
        return [record_of(row._mapping) for row in self.database.fetch(query.limit(limit))]

    def among(self, column: str, values: Collection[str]) -> list[Record]:
        """Returns the records of the documents whose column has one of the values."""
        return [record_of(row) for row in self._among(documents, column, values, RECORD_FIELDS)]

    def texts(self, ids: Collection[str]) -> dict[str, str]:
        """Returns the text of each of these documents that is there."""
        return {row["id"]: row["text"] for row in self._among(documents, "id", ids, ("id", "text"))}

    def ids(self, **wanted: object) -> list[str]:
        """Returns the ids of the documents whose columns have these values."""
        return self.database.scalars(select(documents.c.id).filter_by(**wanted))

    def records_at(self, origin: str, limit: int | None = None, **wanted: object) -> list[Record]:
        """Returns the records of what was last seen at a path or address. An upload has none."""
        return self.records(limit, origin=origin, **wanted) if origin else []

    def versions(self, column: str, values: Collection[str]) -> list[Record]:
        """Returns the replaced versions whose column has one of the values, less attachments."""
        rows = self._among(replaced, column, values, RECORD_FIELDS)
        found = (record_of(row) for row in rows if not row["parent"])
        return sorted(found, key=lambda record: record.version)

    def replaced_version(self, doc_id: str, version: int) -> list[PendingDocument]:
        """Returns a replaced version as it was stored, followed by its attachments."""
        with self.database.transaction() as connection:
            rows = version_rows(connection, doc_id, version)
        return [
            PendingDocument(
                document_of(row),
                record_of(row).provenance,
                version=version,
                picture_vector=row["picture_vector"] and unpacked(row["picture_vector"]),
            )
            for row in rows
        ]

    def original(self, doc_id: str, version: int | None = None) -> tuple[str, bytes]:
        """Returns the name and bytes of the file that a document, or a version, came from."""
        record = self.record(doc_id)
        if version not in (None, record.version):
            with self.database.transaction() as connection:
                record = record_of(version_rows(connection, doc_id, version or 0)[0])
        if not record.provenance.original:
            raise FactdeskError(
                f"The library has the text of {label(record.source)}, and no file: if there is "
                "one, add it again to have it kept.",
                "missing",
            )
        data = files.stored(self.database, record.provenance.original, "original")
        return record.source.name, data

    def collections(self) -> list[str]:
        """Returns the names of the collections, in order."""
        named = select(documents.c.collection).where(documents.c.collection != "").distinct()
        return sorted(self.database.scalars(named))

    def count(self, query: str = "", collection: str = "") -> int:
        """Returns how many documents have all of the query's words."""
        counted = select(func.count()).select_from(documents).where(_matching(query, collection))
        return int(self.database.scalar(counted))

    def listings(
        self, query: str = "", collection: str = "", limit: int | None = None, skip: int = 0
    ) -> list[Listing]:
        """Returns the documents that have all of the query's words, newest first."""
        mails = documents.alias()
        mail = select(mails.c.name).where(mails.c.id == documents.c.parent).scalar_subquery()
        size = select(func.count()).where(passages.c.doc_id == documents.c.id).scalar_subquery()
        opening = func.substr(documents.c.text, 1, 600).label("opening")
        wanted = RECORDS.add_columns(opening, size.label("size"), mail.label("mail"))
        order = documents.c.added_at.desc(), documents.c.id
        page = select(documents.c.id).where(_matching(query, collection)).order_by(*order)
        with self.database.transaction() as connection:
            ids = connection.scalars(page.limit(limit).offset(skip)).all()
            rows = {row["id"]: row for row in where_in(connection, wanted, documents.c.id, ids)}
            excerpts = words.excerpts(connection, ids, query) if query.strip() else {}
        listings = {doc_id: _listing(rows[doc_id], excerpts.get(doc_id)) for doc_id in ids}
        for version in self.versions("id", listings):
            listings[version.id].versions.append(version)
        return list(listings.values())

    def _among(
        self, table: Table, column: str, values: Collection[str], fields: tuple[str, ...]
    ) -> list[RowMapping]:
        with self.database.transaction() as connection:
            return where_in(connection, select(*table.c[fields]), table.c[column], values)


def read_record(connection: Connection, doc_id: str) -> Record:
    """Returns the record of a document that must be there, within the caller's transaction."""
    return record_of(_required_row(connection, RECORDS, doc_id))


def version_rows(connection: Connection, doc_id: str, version: int) -> list[RowMapping]:
    """Returns the rows of a version that must be there, each mail before its attachments."""
    wanted = select(replaced).filter_by(version_of=doc_id, version=version).order_by(replaced.c.id)
    if not (rows := connection.execute(wanted).mappings().all()):
        raise FactdeskError(f'"{doc_id}" has no replaced version {version}.', "missing")
    return sorted(rows, key=lambda row: len(row["id"]))


def attachments_of(connection: Connection, ids: Collection[str]) -> list[Record]:
    """Returns the documents' attachments at any depth, each after its mail."""
    found = [record_of(row) for row in where_in(connection, RECORDS, documents.c.parent, ids)]
    return found and [*found, *attachments_of(connection, [record.id for record in found])]


def _required_row(connection: Connection, query: Select[Any], doc_id: str) -> RowMapping:
    row = connection.execute(query.where(documents.c.id == doc_id)).mappings().first()
    if row is None:
        raise FactdeskError(f'There is no document with the id "{doc_id}".', "missing")
    return row


def _listing(row: RowMapping, excerpt: MarkedText | None) -> Listing:
    size = row["size"] if row["opening"] else 0
    return Listing(record_of(row), row["opening"], size, row["mail"] or "", [], excerpt)


def _matching(query: str, collection: str) -> ColumnElement[bool]:
    within = documents.c.collection == collection if collection else true()
    return words.matches(query) & within

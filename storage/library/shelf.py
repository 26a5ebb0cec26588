"""Looks up the library's documents and their replaced versions."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Table, exists, func, select, true

from engine.errors import FactdeskError
from engine.types import Document
from storage import files
from storage.database import Database, has_words
from storage.library.keywords import Keywords
from storage.library.records import (
    IDS_A_QUERY,
    RECORD_FIELDS,
    Arrival,
    Record,
    document_of,
    label,
    record_of,
)
from storage.packing import unpacked
from storage.tables import documents, passages, replaced


@dataclass(frozen=True)
class Listing:
    """A document as a list shows it, with the name of its mail and its replaced versions."""

    record: Record
    opening: str
    passages: int
    mail: str
    versions: list[Record]


class Shelf:
    """The library's tables. storage.library.writing and removal change them."""

    def __init__(self, database: Database) -> None:
        self.database, self.keywords = database, Keywords(database)

    def get(self, doc_id: str) -> Document:
        with self.database.transaction() as connection:
            return document_of(row_of(connection, doc_id, documents))

    def record(self, doc_id: str) -> Record:
        with self.database.transaction() as connection:
            return record_of(row_of(connection, doc_id, *documents.c[RECORD_FIELDS]))

    def records(self, limit: int | None = None, **wanted: object) -> list[Record]:
        """Of the documents whose columns have these values, oldest first."""
        query = select(*documents.c[RECORD_FIELDS]).filter_by(**wanted)
        query = query.order_by(documents.c.added_at, documents.c.id).limit(limit)
        with self.database.transaction() as connection:
            return [record_of(row) for row in connection.execute(query).mappings()]

    def among(self, column: str, values: Collection[str]) -> list[Record]:
        """Of the documents whose column has one of the values."""
        return [record_of(row) for row in self._among(documents, column, values, RECORD_FIELDS)]

    def texts(self, ids: Collection[str]) -> dict[str, str]:
        return {row["id"]: row["text"] for row in self._among(documents, "id", ids, ("id", "text"))}

    def ids(self, **wanted: object) -> list[str]:
        """Of the documents whose columns have these values."""
        with self.database.transaction() as connection:
            return list(connection.scalars(select(documents.c.id).filter_by(**wanted)))

    def has(self, **wanted: object) -> bool:
        """Whether any document's columns have these values."""
        with self.database.transaction() as connection:
            return bool(connection.scalar(select(exists(select(documents).filter_by(**wanted)))))

    def versions(self, column: str, values: Collection[str]) -> list[Record]:
        """The replaced versions whose column has one of the values, without their attachments."""
        rows = self._among(replaced, column, values, RECORD_FIELDS)
        found = (record_of(row) for row in rows if not row["parent"])
        return sorted(found, key=lambda record: record.version)

    def replaced_version(self, doc_id: str, version: int) -> list[Arrival]:
        """A replaced version as it was stored, followed by its attachments."""
        with self.database.transaction() as connection:
            rows = version_rows(connection, doc_id, version)
        return [
            Arrival(
                document_of(row),
                record_of(row).provenance,
                version=version,
                picture_vector=row["picture_vector"] and unpacked(row["picture_vector"]),
            )
            for row in rows
        ]

    def original(self, doc_id: str, version: int | None = None) -> tuple[str, bytes]:
        """The name and bytes of the file that a document, or a version of it, came from."""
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
        named = select(documents.c.collection).where(documents.c.collection != "").distinct()
        with self.database.transaction() as connection:
            return sorted(connection.scalars(named))

    def count(self, query: str = "", collection: str = "") -> int:
        counted = select(func.count()).select_from(documents).where(_matching(query, collection))
        with self.database.transaction() as connection:
            return connection.scalar(counted) or 0

    def listings(
        self, query: str = "", collection: str = "", limit: int | None = None, skip: int = 0
    ) -> list[Listing]:
        """Newest first."""
        mails = documents.alias()
        mail = select(mails.c.name).where(mails.c.id == documents.c.parent).scalar_subquery()
        size = select(func.count()).where(passages.c.doc_id == documents.c.id).scalar_subquery()
        opening = func.substr(documents.c.text, 1, 600).label("opening")
        wanted = select(
            *documents.c[RECORD_FIELDS], opening, size.label("size"), mail.label("mail")
        )
        wanted = wanted.where(_matching(query, collection))
        newest = wanted.order_by(documents.c.added_at.desc(), documents.c.id)
        with self.database.transaction() as connection:
            rows = connection.execute(newest.limit(limit).offset(skip)).mappings().all()
        listings = {
            row["id"]: Listing(record_of(row), row["opening"], row["size"], row["mail"] or "", [])
            for row in rows
        }
        for version in self.versions("id", listings):
            listings[version.id].versions.append(version)
        return list(listings.values())

    def _among(
        self, table: Table, column: str, values: Collection[str], fields: tuple[str, ...]
    ) -> list[RowMapping]:
        with self.database.transaction() as connection:
            return [
                row
                for some in in_steps(values)
                for row in connection.execute(
                    select(*table.c[fields]).where(table.c[column].in_(some))
                ).mappings()
            ]


def in_steps(values: Collection[str]) -> Iterator[list[str]]:
    """As many at a time as one query takes."""
    listed = list(values)
    return (listed[start : start + IDS_A_QUERY] for start in range(0, len(listed), IDS_A_QUERY))


def row_of(connection: Connection, doc_id: str, *columns: Any) -> RowMapping:
    """These columns of a document that must be there."""
    row = connection.execute(select(*columns).where(documents.c.id == doc_id)).mappings().first()
    if row is None:
        raise FactdeskError(f'There is no document with the id "{doc_id}".', "missing")
    return row


def version_rows(connection: Connection, doc_id: str, version: int) -> list[RowMapping]:
    """The rows of a replaced version that must be there, each mail before its attachments."""
    wanted = select(replaced).filter_by(version_of=doc_id, version=version).order_by(replaced.c.id)
    if not (rows := connection.execute(wanted).mappings().all()):
        raise FactdeskError(f'"{doc_id}" has no replaced version {version}.', "missing")
    return sorted(rows, key=lambda row: len(row["id"]))


def attachments_of(connection: Connection, ids: Collection[str]) -> list[Record]:
    """At any depth, each after its mail."""
    found = [
        record_of(row)
        for some in in_steps(ids)
        for row in connection.execute(
            select(*documents.c[RECORD_FIELDS]).where(documents.c.parent.in_(some))
        ).mappings()
    ]
    return found and [*found, *attachments_of(connection, [record.id for record in found])]


def _matching(query: str, collection: str) -> ColumnElement[bool]:
    own = documents.c
    said = own.title + " " + own.publisher + " " + own.name + " " + own.text
    within = own.collection == collection if collection else true()
    return has_words(func.lower(said), query) & within

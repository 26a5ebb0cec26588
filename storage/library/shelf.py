"""The library's documents: storing, listing, describing and removing them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, true, update

from engine.errors import FactdeskError
from engine.pictures.eyes import Look
from engine.pictures.picture import Picture
from engine.ports import Matrix
from engine.types import Document, Mark, Passage, Source, Trust
from storage import files
from storage.database import Database, has_words, renew
from storage.library.keywords import Keywords
from storage.packing import packed, stored_time
from storage.tables import documents, passages

SOURCE_FIELDS = (
    "id", "title", "url", "publisher", "date", "kind", "sample", "name", "picture", "rating",
    "trust", "collection",
)  # fmt: skip
SOURCE_COLUMNS = [documents.c[name] for name in SOURCE_FIELDS]
IDS_A_QUERY = 5000


@dataclass(frozen=True)
class Listing:
    source: Source
    opening: str
    passages: int


@dataclass(frozen=True)
class Arrival:
    """A document on its way in. Adding it again with the same `digest` changes nothing."""

    document: Document
    digest: str
    picture: tuple[Picture, Look] | None = None


@dataclass(frozen=True)
class Indexed:
    """With a vector of its own, and two for each passage."""

    arrival: Arrival
    passages: Sequence[Passage]
    vector: Matrix
    vectors: Matrix


def source_of(row: Mapping[Any, Any]) -> Source:
    fields = {name: row[name] for name in SOURCE_FIELDS if name != "trust"}
    return Source(**fields, trust=Trust(row["trust"]))


class Shelf:
    def __init__(self, database: Database) -> None:
        self.database, self.keywords = database, Keywords(database)

    def put(self, entries: Sequence[Indexed]) -> None:
        """Replaces any document that has the same id, and keeps what the user said of that one."""
        with self.database.transaction(writes=True) as connection:
            same = documents.c.id.in_([entry.arrival.document.id for entry in entries])
            kept = documents.c["id", "trust", "collection", "picture", "picture_vector"]
            earlier = {row.id: row for row in connection.execute(select(*kept).where(same))}
            if earlier:
                connection.execute(delete(documents).where(same))
                renew(connection, "removals")
            last = connection.scalar(select(func.max(passages.c.id))) or 0
            rows = [_row(entry, earlier.get(entry.arrival.document.id)) for entry in entries]
            connection.execute(insert(documents), rows)
            connection.execute(insert(passages), [row for one in entries for row in _passages(one)])
            self.keywords.fill(connection, after=last)
            for picture, look in filter(None, (entry.arrival.picture for entry in entries)):
                files.keep(connection, picture, look.preview)
            files.release(connection, {row.picture for row in earlier.values()})

    def describe(self, doc_id: str, changes: Mapping[str, object]) -> None:
        with self.database.transaction(writes=True) as connection:
            _require(connection, [doc_id])
            if changes:
                connection.execute(update(documents).where(documents.c.id == doc_id), changes)

    def remove(self, ids: Collection[str]) -> None:
        with self.database.transaction(writes=True) as connection:
            _require(connection, ids)
            gone = delete(documents).where(documents.c.id.in_(ids)).returning(documents.c.picture)
            files.release(connection, set(connection.scalars(gone)))
            self.keywords.purge(connection)
            renew(connection, "removals")
        self.database.forget_deleted()

    def get(self, doc_id: str) -> Arrival:
        with self.database.transaction() as connection:
            _require(connection, [doc_id])
            row = connection.execute(select(documents).where(documents.c.id == doc_id)).one()
        marks = tuple(
            Mark(at, place, box and tuple(box), is_row) for at, place, box, is_row in row.marks
        )
        return Arrival(
            Document(**vars(source_of(row._mapping)), text=row.text, marks=marks), row.digest
        )

    def ids(self, **wanted: object) -> list[str]:
        """Of the documents whose columns have these values."""
        with self.database.transaction() as connection:
            return list(connection.scalars(select(documents.c.id).filter_by(**wanted)))

    def digests(self, ids: Sequence[str]) -> dict[str, str]:
        chunks = [ids[start : start + IDS_A_QUERY] for start in range(0, len(ids), IDS_A_QUERY)]
        wanted = select(documents.c.id, documents.c.digest)
        with self.database.transaction() as connection:
            return {
                row.id: row.digest
                for chunk in chunks
                for row in connection.execute(wanted.where(documents.c.id.in_(chunk)))
            }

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
        size = select(func.count()).where(passages.c.doc_id == documents.c.id).scalar_subquery()
        opening = func.substr(documents.c.text, 1, 600).label("opening")
        wanted = select(*SOURCE_COLUMNS, opening, size.label("size"))
        wanted = wanted.where(_matching(query, collection))
        newest = wanted.order_by(documents.c.added_at.desc(), documents.c.id)
        with self.database.transaction() as connection:
            rows = connection.execute(newest.limit(limit).offset(skip)).mappings().all()
        return [Listing(source_of(row), row["opening"], row["size"]) for row in rows]


def _require(connection: Connection, ids: Collection[str]) -> None:
    there = set(connection.scalars(select(documents.c.id).where(documents.c.id.in_(ids))))
    for doc_id in set(ids) - there:
        raise FactdeskError(f'There is no document with the id "{doc_id}".', "missing")


def _matching(query: str, collection: str) -> ColumnElement[bool]:
    own = documents.c
    said = own.title + " " + own.publisher + " " + own.name + " " + own.text
    within = own.collection == collection if collection else true()
    return has_words(func.lower(said), query) & within


def _row(entry: Indexed, earlier: Any) -> dict[str, Any]:
    document, picture = entry.arrival.document, entry.arrival.picture
    row = {name: getattr(document, name) for name in (*SOURCE_FIELDS, "text")}
    row |= {"digest": entry.arrival.digest, "added_at": stored_time()}
    row |= {"vector": packed(entry.vector), "marks": [astuple(mark) for mark in document.marks]}
    row["picture_vector"] = packed(picture[1].vector) if picture else None
    if earlier:
        row["trust"] = earlier.trust if document.trust is Trust.ORDINARY else document.trust
        row["collection"] = document.collection or earlier.collection
        if document.picture and not picture:
            row["picture_vector"] = earlier.picture_vector
    return row


def _passages(entry: Indexed) -> list[dict[str, Any]]:
    fields = ("start", "text", "before", "after", "place", "boxes")
    return [
        {name: getattr(passage, name) for name in fields}
        | {"doc_id": passage.document.id, "vector": packed(titled), "untitled_vector": packed(bare)}
        for passage, (titled, bare) in zip(entry.passages, entry.vectors, strict=True)
    ]

"""The library's documents, passages and keyword index in SQLite."""

import datetime as dt
import hashlib
import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, text

from engine.ports import Matrix
from engine.text.words import content_words
from engine.types import Document, DocumentKind, Passage, Source
from storage.database import Database, has_words
from storage.tables import documents, library_state, passages

SOURCE_FIELDS = ("id", "title", "url", "publisher", "date", "kind", "sample")
SOURCE_COLUMNS = [documents.c[name] for name in SOURCE_FIELDS]
ADD_KEYWORDS = "INSERT INTO {0}(rowid, text, kind, doc_id) VALUES (:id, :text, :kind, :doc_id)"
BEST_KEYWORDS = "SELECT {1}, -rank FROM {0}(:words) WHERE kind = :kind ORDER BY rank LIMIT :count"


@dataclass(frozen=True)
class Listing:
    source: Source
    opening: str
    passages: int


@dataclass(frozen=True)
class Indexed:
    """A document ready to be stored, with a vector of its own and two for each passage."""

    document: Document
    passages: Sequence[Passage]
    vectors: Matrix
    vector: Matrix


class Stored(NamedTuple):
    passage: Passage
    vector: Matrix
    untitled: Matrix
    document: Matrix


def digest(document: Document) -> str:
    fields = [getattr(document, name) for name in (*SOURCE_FIELDS, "text")]
    return hashlib.sha256(repr(fields).encode()).hexdigest()


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, entries: Sequence[Indexed]) -> None:
        """Replaces any document that has the same id."""
        with self._database.transaction(writes=True) as connection:
            ids = [entry.document.id for entry in entries]
            connection.execute(delete(documents).where(documents.c.id.in_(ids)))
            for entry in entries:
                _insert(connection, entry)
            _next_revision(connection)

    def remove(self, doc_id: str) -> int:
        return self._remove(documents.c.id == doc_id)

    def remove_samples(self) -> int:
        return self._remove(documents.c.sample)

    def _remove(self, which: ColumnElement[bool]) -> int:
        with self._database.transaction(writes=True) as connection:
            _next_revision(connection)
            return connection.execute(delete(documents).where(which)).rowcount

    def digests(self) -> dict[str, str]:
        with self._database.transaction() as connection:
            return {
                row.id: row.digest
                for row in connection.execute(select(documents.c.id, documents.c.digest))
            }

    def count(self, query: str = "", *, samples: bool = False) -> int:
        which = documents.c.sample if samples else _matching(query)
        with self._database.transaction() as connection:
            return connection.scalar(select(func.count()).select_from(documents).where(which)) or 0

    def listings(self, query: str, limit: int, skip: int) -> list[Listing]:
        size = select(func.count()).where(passages.c.doc_id == documents.c.id).scalar_subquery()
        wanted = select(*SOURCE_COLUMNS, func.substr(documents.c.text, 1, 600), size)
        newest = wanted.where(_matching(query)).order_by(
            documents.c.added_at.desc(), documents.c.id
        )
        with self._database.transaction() as connection:
            rows = connection.execute(newest.limit(limit).offset(skip)).all()
        return [Listing(_source(row), row[-2], row[-1]) for row in rows]

    def revision(self) -> str:
        wanted = select(library_state.c.value).where(library_state.c.name == "revision")
        with self._database.transaction() as connection:
            return connection.scalar(wanted) or ""

    def passage_ids(self, kind: DocumentKind) -> set[int]:
        wanted = select(passages.c.id).join(documents).where(documents.c.kind == kind)
        with self._database.transaction() as connection:
            return set(connection.scalars(wanted))

    def passages(self, ids: Collection[int]) -> dict[int, Stored]:
        own = passages.c["id", "start", "text", "before", "after", "vector", "untitled_vector"]
        wanted = select(*SOURCE_COLUMNS, *own, documents.c.vector).join_from(passages, documents)
        with self._database.transaction() as connection:
            rows = connection.execute(wanted.where(passages.c.id.in_(ids))).all()
        return {
            row[-8]: Stored(Passage(_source(row), *row[-7:-3]), *map(_unpacked, row[-3:]))
            for row in rows
        }

    def keyword_scores(self, query: str, kind: DocumentKind, count: int) -> Mapping[int, float]:
        """BM25 of the best passages, best first, as a share of the best."""
        return self._bm25(BEST_KEYWORDS.format("keywords", "rowid"), query, kind, count)

    def document_scores(self, query: str, kind: DocumentKind, count: int) -> Mapping[str, float]:
        return self._bm25(
            BEST_KEYWORDS.format("keywords_of_documents", "doc_id"), query, kind, count
        )

    def _bm25(self, search: str, query: str, kind: DocumentKind, count: int) -> dict[Any, float]:
        # Quoted, and made of letters and digits alone, so no word can act as an operator.
        words = " OR ".join(f'"{word}"' for word in dict.fromkeys(content_words(query))) or '""'
        asked = {"words": words, "kind": kind, "count": count}
        with self._database.transaction() as connection:
            rows = connection.execute(text(search), asked).all()
        return {key: score / rows[0][1] for key, score in rows}


def _packed(vector: Matrix) -> bytes:
    return vector.astype("<f2").tobytes()


def _unpacked(data: bytes) -> Matrix:
    return np.frombuffer(data, "<f2").astype(np.float32)


def _matching(query: str) -> ColumnElement[bool]:
    return has_words(
        documents.c.title + " " + documents.c.publisher + " " + documents.c.text, query
    )


def _source(row: Row[*tuple[object, ...]]) -> Source:
    return Source(**dict(zip(SOURCE_FIELDS, row, strict=False)))  # type: ignore[arg-type]


def _insert(connection: Connection, entry: Indexed) -> None:
    document = entry.document
    row = {name: getattr(document, name) for name in (*SOURCE_FIELDS, "text")}
    stamps = {"digest": digest(document), "added_at": dt.datetime.now(dt.UTC)}
    connection.execute(insert(documents), row | stamps | {"vector": _packed(entry.vector)})
    rows = [
        {name: getattr(passage, name) for name in ("start", "text", "before", "after")}
        | {"doc_id": document.id, "vector": _packed(both[0]), "untitled_vector": _packed(both[1])}
        for passage, both in zip(entry.passages, entry.vectors, strict=True)
    ]
    adding = insert(passages).returning(passages.c.id, sort_by_parameter_order=True)
    ids = connection.scalars(adding, rows).all()
    indexes = {
        "keywords": [passage.headed_text for passage in entry.passages],
        "keywords_of_documents": [f"{document.title} {document.text}"],
    }
    for index, texts in indexes.items():
        keywords = [
            {"id": number, "text": words, "kind": document.kind, "doc_id": document.id}
            for number, words in zip(ids, texts, strict=False)
        ]
        connection.execute(text(ADD_KEYWORDS.format(index)), keywords)


def _next_revision(connection: Connection) -> None:
    connection.execute(delete(library_state).where(library_state.c.name == "revision"))
    connection.execute(insert(library_state).values(name="revision", value=uuid.uuid4().hex))

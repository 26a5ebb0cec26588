"""What the indexes and a search read from the library's tables."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Select, func, select, true

from engine.ports import Matrix, ShelvedPicture
from engine.types import DocumentKind, Passage
from storage.database import Database
from storage.library.records import IDS_A_QUERY, SOURCE_COLUMNS, source_of
from storage.packing import unpacked
from storage.tables import documents, files, passages, state

# A picture goes under the id of its document's first passage.
Shelving = Literal[DocumentKind, "pictures"]


class Position(NamedTuple):
    """How far the library has got. While `removals` stays the same, it has only grown."""

    library: str
    removals: str
    last: int


class Scope(NamedTuple):
    """A collection, or all of them, less the documents `outside`."""

    collection: str = ""
    outside: tuple[str, ...] = ()

    def holds(self) -> ColumnElement[bool]:
        within = documents.c.collection == self.collection if self.collection else true()
        return within & documents.c.id.not_in(self.outside)


EVERYWHERE = Scope()


class Stored(NamedTuple):
    passage: Passage
    vector: Matrix
    untitled: Matrix
    document: Matrix


class Rows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def position(self) -> Position:
        values = [
            select(state.c.value).where(state.c.name == name).scalar_subquery()
            for name in ("library", "removals")
        ]
        ((library, removals, last),) = self._all(
            select(*values, select(func.max(passages.c.id)).scalar_subquery())
        )
        return Position(library, removals or "", last or 0)

    def ids(self, shelving: Shelving, after: int = 0, scope: Scope = EVERYWHERE) -> set[int]:
        wanted = select(passages.c.id).join(documents).where(passages.c.id > after, scope.holds())
        if shelving == "pictures":
            wanted = wanted.where(documents.c.picture != "").group_by(documents.c.id)
            wanted = wanted.with_only_columns(func.min(passages.c.id))
        else:
            wanted = wanted.where(documents.c.kind == shelving)
        return {number for (number,) in self._all(wanted)}

    def within(self, scope: Scope, ids: Sequence[int]) -> list[int]:
        held = {number for number, is_held in self._joined(ids, scope.holds()) if is_held}
        return [number for number in ids if number in held]

    def vectors(self, shelving: Shelving, ids: Collection[int]) -> dict[int, Matrix]:
        vector = documents.c.picture_vector if shelving == "pictures" else passages.c.vector
        return {number: unpacked(data) for number, data in self._joined(ids, vector)}

    def nearest(
        self, shelving: Shelving, queries: Matrix, count: int, scope: Scope = EVERYWHERE
    ) -> list[list[int]]:
        """For each query, by reading every vector in the scope."""
        wanted, ids = sorted(self.ids(shelving, scope=scope)), list[int]()
        cosines = [np.zeros((len(queries), 0), np.float32)]
        for start in range(0, len(wanted), IDS_A_QUERY):
            if vectors := self.vectors(shelving, wanted[start : start + IDS_A_QUERY]):
                ids += vectors
                cosines.append(queries @ np.stack(list(vectors.values())).T)
        return [[ids[place] for place in np.argsort(-row)[:count]] for row in np.hstack(cosines)]

    def documents_of(self, ids: Collection[int]) -> dict[int, str]:
        return {row.number: row.doc_id for row in self._joined(ids, passages.c.doc_id)}

    def passages(self, ids: Collection[int]) -> dict[int, Stored]:
        own = passages.c["start", "text", "before", "after", "place", "boxes", "untitled_vector"]
        vectors = passages.c.vector.label("titled"), documents.c.vector.label("whole")
        return {
            row.number: Stored(
                Passage(
                    source_of(row._mapping),
                    *(row.start, row.text, row.before, row.after, row.place),
                    boxes=tuple(map(tuple, row.boxes)),
                ),
                *map(unpacked, (row.titled, row.untitled_vector, row.whole)),
            )
            for row in self._joined(ids, *SOURCE_COLUMNS, *own, *vectors)
        }

    def pictures(self, ids: Collection[int], like: Matrix) -> list[ShelvedPicture]:
        preview = select(files.c.preview).where(files.c.digest == documents.c.picture)
        own = documents.c["picture_vector", "text"]
        return [
            ShelvedPicture(
                source_of(row._mapping),
                float(unpacked(row.picture_vector) @ like),
                row.text.removeprefix(row.title or row.name),
                row.preview,
            )
            for row in self._joined(ids, *SOURCE_COLUMNS, *own, preview.label("preview"))
        ]

    def _joined(self, ids: Collection[int], *columns: Any) -> list[Any]:
        wanted = select(passages.c.id.label("number"), *columns).join_from(passages, documents)
        return self._all(wanted.where(passages.c.id.in_(ids)).order_by(passages.c.id))

    def _all(self, query: Select[Any]) -> list[Any]:
        with self._database.transaction() as connection:
            return list(connection.execute(query))

"""What the indexes and a search read from the library's tables."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, func, select, true

from engine.domain.documents import DocumentKind, Passage
from engine.domain.pictures import StoredPicture
from engine.domain.vectors import Matrix
from storage.database import Database
from storage.library.records import SOURCE_COLUMNS, Context, source_of
from storage.packing import unpacked
from storage.queries import IDS_A_QUERY
from storage.tables import documents, files, passages, state

# A picture goes under the id of its document's first passage.
IndexKind = Literal[DocumentKind, "pictures"]
# False for the empty passage of a picture without words. No long text is read to find out.
HAS_WORDS = (documents.c.picture == "") | (documents.c.text != "")


class Position(NamedTuple):
    """How far the library has got. While `removals` stays the same, it has only grown."""

    library: str
    removals: str
    last: int


class Scope(NamedTuple):
    """A collection, or all of them, less the documents `outside`. `only` narrows it to some."""

    collection: str = ""
    only: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()

    def holds(self) -> ColumnElement[bool]:
        """Returns the condition that a document is in this scope."""
        within = documents.c.collection == self.collection if self.collection else true()
        within &= documents.c.id.in_(self.only) if self.only else true()
        return within & documents.c.id.not_in(self.outside)


EVERYWHERE = Scope()


class StoredPassage(NamedTuple):
    """A passage with its vector, its vector without the title, and its document's vector."""

    passage: Passage
    vector: Matrix
    untitled: Matrix
    document: Matrix


class Rows:
    """Reads passages and vectors by passage id."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def position(self) -> Position:
        """Returns how far the library has got at this moment."""
        values = [
            select(state.c.value).where(state.c.name == name).scalar_subquery()
            for name in ("library", "removals")
        ]
        highest = select(func.max(passages.c.id)).scalar_subquery()
        ((library, removals, last),) = self._database.fetch(select(*values, highest))
        return Position(library, removals or "", last or 0)

    def ids(self, kind: IndexKind, after: int = 0, scope: Scope = EVERYWHERE) -> set[int]:
        """Returns the passage ids of a kind that are above `after` and in the scope."""
        wanted = select(passages.c.id).join(documents).where(passages.c.id > after, scope.holds())
        if kind == "pictures":
            wanted = wanted.where(documents.c.picture != "").group_by(documents.c.id)
            wanted = wanted.with_only_columns(func.min(passages.c.id))
        else:
            wanted = wanted.where(documents.c.kind == kind, HAS_WORDS)
        return set(self._database.scalars(wanted))

    def within(self, scope: Scope, ids: Sequence[int]) -> list[int]:
        """Returns those of the ids that are in the scope, in their order."""
        held = {number for number, is_held in self._joined(ids, scope.holds()) if is_held}
        return [number for number in ids if number in held]

    def vectors(self, kind: IndexKind, ids: Collection[int]) -> dict[int, Matrix]:
        """Returns the passages' vectors, or for pictures those of their images."""
        vector = documents.c.picture_vector if kind == "pictures" else passages.c.vector
        return {number: unpacked(data) for number, data in self._joined(ids, vector)}

    def matrices(self, kind: IndexKind, ids: Collection[int]) -> Iterator[tuple[list[int], Matrix]]:
        """Yields the vectors of any number of passages, in order, a matrix at a time."""
        ordered = sorted(ids)
        for start in range(0, len(ordered), IDS_A_QUERY):
            if vectors := self.vectors(kind, ordered[start : start + IDS_A_QUERY]):
                yield list(vectors), np.stack(list(vectors.values()))

    def nearest(
        self, kind: IndexKind, queries: Matrix, count: int, scope: Scope = EVERYWHERE
    ) -> list[list[int]]:
        """Returns the nearest ids to each query, by reading every vector in the scope."""
        ids, cosines = list[int](), [np.zeros((len(queries), 0), np.float32)]
        for numbers, matrix in self.matrices(kind, self.ids(kind, scope=scope)):
            ids += numbers
            cosines.append(queries @ matrix.T)
        return [[ids[place] for place in np.argsort(-row)[:count]] for row in np.hstack(cosines)]

    def documents_of(self, ids: Collection[int]) -> dict[int, str]:
        """Returns the id of each passage's document."""
        return {row.number: row.doc_id for row in self._joined(ids, passages.c.doc_id)}

    def passages(self, ids: Collection[int]) -> dict[int, StoredPassage]:
        """Returns the passages with their vectors, in the order of their ids."""
        columns = passages.c["start", "text", "before", "after", "context", "untitled_vector"]
        vectors = passages.c.vector.label("titled"), documents.c.vector.label("whole")
        return {
            row.number: StoredPassage(
                _passage_of(row), *map(unpacked, (row.titled, row.untitled_vector, row.whole))
            )
            for row in self._joined(ids, *SOURCE_COLUMNS, *columns, *vectors)
        }

    def pictures(self, ids: Collection[int], like: Matrix) -> list[StoredPicture]:
        """Returns the pictures, each with its likeness to a vector."""
        preview = select(files.c.preview).where(files.c.digest == documents.c.picture)
        columns = documents.c["picture_vector", "text"]
        return [
            StoredPicture(
                source_of(row._mapping),
                float(unpacked(row.picture_vector) @ like),
                row.text.removeprefix(row.title),
                row.preview,
            )
            for row in self._joined(ids, *SOURCE_COLUMNS, *columns, preview.label("preview"))
        ]

    def _joined(self, ids: Collection[int], *columns: Any) -> Sequence[Any]:
        wanted = select(passages.c.id.label("number"), *columns).join_from(passages, documents)
        return self._database.fetch(wanted.where(passages.c.id.in_(ids)).order_by(passages.c.id))


def _passage_of(row: Any) -> Passage:
    context = vars(Context(**row.context))
    return Passage(source_of(row._mapping), row.start, row.text, row.before, row.after, **context)

"""Finds the library's tables for a query, and keeps the frames of the latest in memory."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from cachetools import LRUCache
from sqlalchemy import func, select

from engine.domain.documents import Passage, Source
from engine.domain.evidence import Candidate, Query
from engine.domain.frames import CACHED_WEIGHT, TableFrame
from engine.domain.vectors import Matrix
from storage.library.documents import DocumentStore
from storage.library.rows import Position, Rows
from storage.packing import unpacked
from storage.tables import frames, passages

# Beside the cosines of a table's description and of its best row. On the table claims of
# newsroom-train, other weights do no better.
ROW_KEYWORD, DOCUMENT_KEYWORD = 0.025, 0.025
BIG_TABLES_SEARCHED, TABLES_A_STEP = 3, 50


@dataclass(frozen=True)
class Catalogue:
    """Every table at one position of the library: its id, its place and its vector."""

    position: Position
    tables: Sequence[Any]
    vectors: Matrix
    by_document: dict[str, list[int]]

    def holder(self, passage: Passage) -> int | None:
        """Returns the number of the table that has this row."""
        for number in self.by_document.get(passage.source.id, ()):
            if 0 <= passage.start - self.tables[number].start < self.tables[number].length:
                return number
        return None


class TableSearch:
    """Gives the same frame for a table each time, for as long as it and its details stand."""

    def __init__(self, store: DocumentStore, rows: Rows) -> None:
        self._database, self._keywords, self._rows = store.database, store.keywords, rows
        self._known: Catalogue | None = None
        self._frames = LRUCache[object, TableFrame](
            CACHED_WEIGHT, lambda frame: min(frame.weight, CACHED_WEIGHT)
        )
        self._loading = threading.Lock()

    def best(
        self,
        query: Query,
        found: Sequence[Candidate],
        admits: Callable[[Candidate], bool],
        count: int,
    ) -> list[TableFrame]:
        """Returns the likeliest tables, by their descriptions, their rows and their words."""
        if not (catalogue := self._catalogue()):
            return []
        order = np.argsort(-self._scores(catalogue, query, found), kind="stable")
        ids = [catalogue.tables[number].id for number in order]
        loaded = (
            self._frame(catalogue, table_id, row.passage.source)
            for table_id, row in self._first_rows(ids)
            if query.covers(row.passage.source) and admits(row)
        )
        return list(islice(filter(None, loaded), count))

    def unindexed_rows(self, query: Query, count: int) -> list[Passage]:
        """Returns the rows with most of the query's words, from the big tables that have any."""
        if not (catalogue := self._catalogue()):
            return []
        scores = self._keywords.scores(query, "rows", "text", catalogue.position.last)
        sampled, sources = self._rows.passages(scores), dict[int, Source]()
        for passage in (sampled[number].passage for number in scores if number in sampled):
            if (number := catalogue.holder(passage)) is not None:
                sources[catalogue.tables[number].id] = passage.source
        best = islice(sources.items(), BIG_TABLES_SEARCHED)
        loaded = filter(None, (self._frame(catalogue, *table) for table in best))
        return [row for frame in loaded for row in frame.search(query.text, count)]

    def forget(self) -> None:
        """Frees the memory."""
        with self._loading:
            self._frames.clear()

    def _catalogue(self) -> Catalogue | None:
        if not (count := self._database.scalar(select(func.count()).select_from(frames))):
            return None
        now, known = self._rows.position(), self._known
        if known and (known.position, len(known.tables)) == (now, count):
            return known
        wanted = select(*passages.c["id", "doc_id", "start"], *frames.c["length", "vector"])
        wanted = wanted.join_from(frames, passages).order_by(frames.c.passage_id)
        if not (tables := self._database.fetch(wanted)):
            return None
        by_document = defaultdict[str, list[int]](list)
        for number, table in enumerate(tables):
            by_document[table.doc_id].append(number)
        vectors = np.stack([unpacked(table.vector) for table in tables])
        self._known = known = Catalogue(now, tables, vectors, by_document)
        return known

    def _scores(self, catalogue: Catalogue, query: Query, found: Sequence[Candidate]) -> Matrix:
        """A table with no row among the hits counts as if it had the worst of them."""
        hits = [hit.vector @ query.vector + ROW_KEYWORD * hit.keyword for hit in found]
        of_rows = np.full(len(catalogue.tables), min(hits, default=0.0), np.float32)
        for hit, score in zip(found, hits, strict=True):
            if (number := catalogue.holder(hit.passage)) is not None:
                of_rows[number] = max(of_rows[number], score)
        scores: Matrix = catalogue.vectors @ query.vector + of_rows
        matches = self._keywords.scores(query, "documents", "text", catalogue.position.last)
        for key, doc_id in self._rows.documents_of(matches).items():
            scores[catalogue.by_document.get(doc_id, [])] += DOCUMENT_KEYWORD * matches[key]
        return scores

    def _first_rows(self, ids: Sequence[int]) -> Iterator[tuple[int, Candidate]]:
        """Read afresh each time, since they bring their documents' details."""
        for start in range(0, len(ids), TABLES_A_STEP):
            rows = self._rows.passages(step := ids[start : start + TABLES_A_STEP])
            yield from ((n, Candidate(rows[n].passage, rows[n].vector)) for n in step if n in rows)

    def _frame(self, catalogue: Catalogue, table_id: int, source: Source) -> TableFrame | None:
        """A passage's id is never used again, so within one library it names one content."""
        from storage.library.parquet import frame_of

        key = catalogue.position.library, table_id, source
        with self._loading:
            if key not in self._frames:
                for row in self._database.fetch(select(frames).filter_by(passage_id=table_id)):
                    self._frames[key] = frame_of(row._mapping, source)
            return self._frames.get(key)

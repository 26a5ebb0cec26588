"""Finds the tables that a claim may be about, and the rows of big ones, which no index holds."""

import math
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cachetools import LRUCache, cached

from engine.domain.claims import Claim
from engine.domain.documents import Document, Passage
from engine.domain.evidence import Candidate, Query, WiderView
from engine.domain.frames import CACHED_WEIGHT, TableFrame
from engine.domain.protocols import Embedder, Library
from engine.language.words import coverage
from engine.retrieve.admission import admitted
from engine.retrieve.candidates import embedded, scored

LIBRARY_TABLES, FETCHED_TABLES = 5, 2
ROWS_EMBEDDED = 8


def find_tables(
    claim: Claim,
    query: Query,
    found_candidates: Sequence[Candidate],
    given_candidates: Sequence[Candidate],
    library: Library | None,
    pages: Sequence[Document] = (),
) -> list[TableFrame]:
    """The claim's own tables, then the library's, then those of fetched pages, each best first."""
    # A row that a person left out does not take its table with it.
    claim = replace(claim, left_out=())

    def admits(row: Candidate) -> bool:
        return bool(admitted(claim, [row]))

    def ranked(documents: Iterable[Document], hits: Sequence[Candidate]) -> list[TableFrame]:
        frames = [frame for item in documents if item.has_tables for frame in frames_in(item)]
        usable = [frame for frame in frames if admits(Candidate(_first_row(frame), query.vector))]
        return sorted(usable, key=lambda frame: -_best_likeness(frame, hits, query))

    stored = library.tables(query, found_candidates, admits, LIBRARY_TABLES) if library else []
    with_hits = {hit.passage.source.id for hit in found_candidates if hit.passage.location.range}
    fetched = ranked((page for page in pages if page.id in with_hits), found_candidates)
    return [*ranked(claim.evidence, given_candidates), *stored, *fetched[:FETCHED_TABLES]]


def with_given_rows(
    given: Sequence[Candidate], claim: Claim, query: Query, embedder: Embedder
) -> list[Candidate]:
    """The claim's own candidates, and the rows of its big tables that have the query's words."""
    big = (item for item in claim.evidence if any(block.is_big_table for block in item.blocks))
    frames = (frame for document in big for frame in frames_in(document))
    rows = (row for frame in frames for row in frame.search(query.text, ROWS_EMBEDDED))
    return [*given, *embedded(_worth_embedding(rows, given, query), embedder)]


def with_library_rows(
    stored: Sequence[Candidate], library: Library | None, query: Query, embedder: Embedder
) -> list[Candidate]:
    """The library's candidates, and the rows of its big tables that have the query's words."""
    rows = library.unindexed_rows(query, ROWS_EMBEDDED) if library else []
    new = scored(embedded(_worth_embedding(rows, stored, query), embedder), query)
    # For ranking documents, a row stands for its own: one row of a list is much like another.
    wider = (replace(row, wider=WiderView(row.vector, row.vector, row.keyword)) for row in new)
    return [*stored, *wider]


def _weight(frames: Sequence[TableFrame]) -> int:
    return max(1, sum(frame.weight for frame in frames))


@cached(LRUCache(CACHED_WEIGHT, _weight), lock=threading.Lock())
def frames_in(document: Document) -> Sequence[TableFrame]:
    """A document's frames, which are the same objects for each claim that comes with it."""
    from engine.tables.frames import frames_of

    return tuple(frames_of(document))


def _first_row(frame: TableFrame) -> Passage:
    return next(iter(frame.quote(0, ())), Passage(frame.source, frame.start, ""))


def _best_likeness(frame: TableFrame, hits: Sequence[Candidate], query: Query) -> float:
    own = (float(hit.vector @ query.vector) for hit in hits if frame.holds(hit.passage))
    return max(own, default=-math.inf)


def _worth_embedding(
    rows: Iterable[Passage], known: Sequence[Candidate], query: Query
) -> list[Passage]:
    """The new rows with most of the query's words, if they have half as many as the best known.

    Any big table has a year or a name in common with a claim about something else.
    """

    def share(passage: Passage) -> float:
        return coverage(query.text, passage.headed_text)

    places = {(hit.passage.source.id, hit.passage.start) for hit in known}
    if not (new := [row for row in rows if (row.source.id, row.start) not in places]):
        return []
    least = max((share(hit.passage) for hit in known), default=0) / 2
    best = sorted(new, key=share, reverse=True)[:ROWS_EMBEDDED]
    return [row for row in best if share(row) >= least]

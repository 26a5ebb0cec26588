"""What a claim's tables say of it: the working, and the chance of each side."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.domain.computed import Computed
from engine.domain.frames import TableFrame
from engine.domain.protocols import Embedder, Encoder
from engine.domain.readings import DECIDES
from engine.models.table_reader import TableReader
from engine.tables.choosing import read_queries, weigh
from engine.tables.facts import facts_of
from engine.tables.gaps import find_gap, lacking
from engine.tables.search import candidate_results, nearest_tables
from engine.tables.working import working_of

# A query that is less likely than this is not worth showing beside what the table lacks.
LEAST_SHOWN = 0.2


class Answer(NamedTuple):
    """One that `is_meant` is of the very figures that the claim is about, or of their absence."""

    working: Computed
    frame: TableFrame
    supports: float = 0.0
    refutes: float = 0.0
    is_meant: bool = False


def find_answer(
    statement: str,
    frames: Sequence[TableFrame],
    reader: TableReader,
    vectors: Embedder,
    verifier: Encoder,
) -> Answer | None:
    """The likeliest side's best working, or else what the nearest table lacks, if any is near."""
    tables = [facts for frame in frames for facts in facts_of(frame)]
    if not (searches := nearest_tables(statement, tables, vectors)):
        return None
    weighed = weigh(read_queries(candidate_results(searches), reader, verifier), reader)
    sides = dict.fromkeys((None, True, False), 0.0)
    for result, chance in weighed:
        sides[result.outcome.agrees] += chance
    side, is_meant = max(sides, key=sides.__getitem__), sum(sides.values()) >= DECIDES
    if sides[side] < LEAST_SHOWN:
        gap = find_gap(searches[0])
        return Answer(gap, searches[0].facts.frame) if gap else None
    own = (item for item in weighed if item.result.outcome.agrees is side)
    best = max(own, key=lambda item: item.chance).result
    frame, period = best.search.facts.frame, best.outcome.gap
    working = lacking(best.search, period, best.query.links) if period else working_of(best)
    if side is None:
        return Answer(working, frame, is_meant=is_meant)
    return Answer(working, frame, sides[True], sides[False], is_meant)

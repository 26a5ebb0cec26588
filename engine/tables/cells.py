"""Picks out the cells of a selection, without those that would be counted twice."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.tables.dimensions import MEMBER, SUBTOTAL, WHOLE, Codes, Dimension
from engine.tables.facts import TableFacts
from engine.tables.queries import Link

Figures = NDArray[np.float64]
Wanted = Mapping[Dimension, frozenset[int]]


class Cells(NamedTuple):
    """Cells of the matrix, with their figures."""

    rows: Codes
    columns: Codes
    values: Figures

    def where(self, kept: NDArray[np.bool_]) -> "Cells":
        """Those of them that are marked."""
        return Cells(self.rows[kept], self.columns[kept], self.values[kept])

    def along(self, axis: Dimension | None) -> Codes:
        """The member of the axis that each is of. Without an axis they are all of one."""
        return axis.of(self.rows, self.columns) if axis else np.zeros(len(self.rows), np.int64)


def wanted_by(links: Sequence[Link]) -> Wanted:
    """The codes that some links take in each dimension."""
    wanted: dict[Dimension, frozenset[int]] = {}
    for link in links:
        wanted[link.dimension] = wanted.get(link.dimension, frozenset()) | link.codes
    return wanted


def select(
    facts: TableFacts, wanted: Wanted, axis: Dimension | None, *, members_only: bool
) -> Cells:
    """The wanted cells. A total stands for its members, but not on the axis or `members_only`."""
    rows = facts.rows_with(tuple(pair for pair in wanted.items() if pair[0].on_rows))
    columns = _columns(facts, wanted)
    block = facts.matrix.values[rows[:, None], columns]
    down, across = np.nonzero(~np.isnan(block))
    cells, time = Cells(rows[down], columns[across], block[down, across]), facts.time
    if time and time in wanted and not (time.on_rows or time.on_columns):
        cells = cells.where(np.isin(cells.along(time), list(wanted[time])))
    elif time and time not in wanted and not facts.is_list:
        # A row of totals under the years has no period.
        is_dated = cells.along(time) < len(time.labels)
        cells = cells.where(is_dated) if is_dated.any() else cells
    in_a_section = any(dimension.kind == "section" for dimension in wanted)
    for dimension in facts.dimensions:
        if dimension.totals and dimension not in wanted and len(cells.rows):
            is_listed = members_only or axis is dimension or bool(axis and axis.kind == "row")
            cells = _at_one_level(cells, dimension, is_listed=is_listed, in_a_section=in_a_section)
    return _outermost(cells, facts)


def _columns(facts: TableFacts, wanted: Wanted) -> Codes:
    measure, time = facts.measures.dimension, facts.time
    measures = wanted.get(measure, range(facts.measures.count))
    is_own = np.array([code in measures for code in measure.codes.tolist()])
    # A measure that has no period, such as a change or a rank, is of the table's own.
    if (
        time
        and time.on_columns
        and time in wanted
        and (time.codes[is_own] < len(time.labels)).any()
    ):
        is_own &= [code in wanted[time] for code in time.codes.tolist()]
    return np.flatnonzero(is_own)


def _at_one_level(
    cells: Cells, dimension: Dimension, *, is_listed: bool, in_a_section: bool
) -> Cells:
    """The whole, or a section's one subtotal, or else the members."""
    codes = cells.along(dimension)
    levels = dimension.levels[codes]
    if is_listed:
        return cells.where(levels == MEMBER)
    totals = codes[levels == levels.max()]
    is_sole = levels.max() == SUBTOTAL and in_a_section and (totals == totals[0]).all()
    return cells.where(
        codes == totals[0] if levels.max() == WHOLE or is_sole else levels == levels.min()
    )


def _outermost(cells: Cells, facts: TableFacts) -> Cells:
    """Where a label comes again in a deeper breakdown, only its first level counts."""
    if not (facts.has_sections and len(cells.rows) and facts.named_by):
        return cells
    depths, labels = facts.depths[cells.rows], cells.along(facts.named_by)
    least = np.full(len(facts.named_by.labels) + 1, depths.max())
    np.minimum.at(least, labels, depths)
    return cells.where(depths == least[labels])


def has_pending(facts: TableFacts, wanted: Wanted) -> bool:
    """Whether a wanted cell says that its figure is still to come."""
    rows = facts.rows_with(tuple(pair for pair in wanted.items() if pair[0].on_rows))
    return bool(facts.matrix.pending[rows[:, None], _columns(facts, wanted)].any())

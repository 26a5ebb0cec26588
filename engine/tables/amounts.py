"""Makes figures of a selection's cells, minding what would spoil a sum."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from engine.language.table_labels import NOT_A_SUM
from engine.tables.cells import Cells, Figures, select, wanted_by
from engine.tables.dimensions import Codes, Dimension
from engine.tables.facts import TableFacts
from engine.tables.queries import Link, Operation, Quantity, Selection
from engine.tables.timing import DAYS_IN

ROWS = "rows"  # The unit of a count.
# A list of events may stop this many days, or this many rows' time, short of a period's end.
LIST_SLACK, ROWS_OF_SLACK = 45, 6


class Amounts(NamedTuple):
    """A figure for each member of an axis, or one in all. A member without one has NaN.

    `is_partial` says that the table covers only some of the period, and `is_scaled` that the scale
    of its figures is known. Figures with no unit `may_be_percent` if hardly any is over 100,
    and `may_be_fraction` if hardly any is over 1.
    """

    values: Figures
    unit: str = ""
    is_partial: bool = False
    is_scaled: bool = True
    may_be_percent: bool = False
    may_be_fraction: bool = False


class Calculator:
    """Works out quantities in one table, and each of them once."""

    def __init__(self, facts: TableFacts) -> None:
        self.facts = facts
        self._cells: dict[object, Cells] = {}
        self._amounts: dict[object, Amounts] = {}

    def quantity(self, quantity: Quantity, axis: Dimension | None = None) -> Amounts:
        """The quantity for each member of the axis."""
        own = self.amounts(quantity.of, axis)
        if not quantity.operation:
            return own
        if not quantity.against:
            # The first step after 2008 is from 2008, which lies outside the stretch.
            after = [link for link in quantity.of.links if link.origin == "after"]
            own = own._replace(values=self.amounts(quantity.of.without(*after), axis).values)
            before = own._replace(values=np.concatenate([[np.nan], own.values[:-1]]))
            return _operated(own, quantity.operation, before)
        one, other = (self.cells(side, axis) for side in (quantity.of, quantity.against))
        if len(one.rows) and all(map(np.array_equal, one[:2], other[:2])):
            return Amounts(own.values * np.nan)
        return _operated(own, quantity.operation, self.amounts(quantity.against, axis))

    def amounts(self, selection: Selection, axis: Dimension | None = None) -> Amounts:
        """The selection's figure for each member of the axis."""
        if (key := (selection, axis)) not in self._amounts:
            self._amounts[key] = self._aggregate(selection, axis)
        return self._amounts[key]

    def cells(self, selection: Selection, axis: Dimension | None = None) -> Cells:
        """The cells that make the selection's figures."""
        cells = self._select(selection, axis, members_only=selection.is_a_count)
        if selection.how in ("mean", "max", "min", "any") and len(cells.rows) == 1:
            cells = self._select(selection, axis, members_only=True)
        if selection.how == "last" and len(cells.rows):
            periods = cells.along(self.facts.time)
            cells = cells.where(periods == periods.max())
        return cells

    def can_be_summed(self, selection: Selection, cells: Cells) -> bool:
        """Whether these cells are amounts, and not rates, averages or shares."""
        links = selection.of_kind("measure", *(() if self.facts.is_list else ("label",)))
        names = [link.name for link in links if link.name and link.origin != "place"]
        is_a_share = self.facts.matrix.units[cells.rows[0], cells.columns[0]] == "%"
        return not (is_a_share or any(map(NOT_A_SUM.search, names or self.facts.context[:1])))

    def covers(self, link: Link) -> bool:
        """Whether the table has the whole of a link's period."""
        facts, period, span = self.facts, link.period, self.facts.span
        if not (period and span):
            return True
        if facts.is_list or facts.grain == "day":
            slack = max(LIST_SLACK, ROWS_OF_SLACK * span.days / facts.size)
            is_stated = any(stated.holds(period) for stated in facts.stated_periods)
            is_inside = span.first - slack <= period.first and period.last <= span.last + slack
            return period.overlaps(span) and (is_inside or is_stated)
        is_its_own = facts.time and [facts.time.periods[code] for code in link.codes] == [period]
        return bool(is_its_own) or len(link.codes) >= max(
            1, round(period.days / DAYS_IN[facts.grain])
        )

    def _select(self, selection: Selection, axis: Dimension | None, *, members_only: bool) -> Cells:
        wanted = wanted_by(selection.links)
        if (key := (frozenset(wanted.items()), axis, members_only)) not in self._cells:
            self._cells[key] = select(self.facts, wanted, axis, members_only=members_only)
        return self._cells[key]

    def _aggregate(self, selection: Selection, axis: Dimension | None) -> Amounts:
        facts, matrix, cells = self.facts, self.facts.matrix, self.cells(selection, axis)
        times, size = selection.of_kind("time"), len(axis.labels) if axis else 1
        stretches = (link for link in times if selection.how != "one" or link.origin == "range")
        is_partial = not all(map(self.covers, stretches))
        if selection.is_a_count:
            counts = np.bincount(cells.along(axis), minlength=size + 1)[:size].astype(float)
            # A period with no row had none, but a label with none is no member.
            is_none = (counts == 0) & bool(is_partial or (axis and not axis.periods))
            return Amounts(
                np.where(is_none, np.nan, counts / self._periods(selection)), ROWS, is_partial
            )
        units = Counter(matrix.units[cells.rows, cells.columns] if matrix.has_mixed_units else ())
        if not len(cells.rows) or (len(units) > 1 and not axis):
            return Amounts(np.full(size, np.nan))
        if len(units) > 1:
            cells = cells.where(
                matrix.units[cells.rows, cells.columns] == max(units, key=units.__getitem__)
            )
        values = self._combined(selection, cells, cells.along(axis), size + 1)
        if (
            selection.how in ("sum", "mean")
            and facts.grain not in ("", "day")
            and not facts.is_list
        ):
            is_partial |= self._misses_periods(cells, times, values, axis)
        row, column = cells.rows[0], cells.columns[0]
        is_across = facts.time and not facts.time.on_rows and facts.measures.count == 1
        largest = np.nanmax(abs(matrix.values[row])) if is_across else matrix.sizes[column]
        known = matrix.units[row, column], is_partial, matrix.scaled[row, column], largest <= 100
        return Amounts(values[:size], *known, largest <= 1)

    def _combined(self, selection: Selection, cells: Cells, keys: Codes, size: int) -> Figures:
        how, counts = selection.how, np.bincount(keys, minlength=size)
        if how in ("one", "max", "min", "any"):
            highest, lowest = np.full(size, np.nan), np.full(size, np.nan)
            np.fmax.at(highest, keys, cells.values)
            np.fmin.at(lowest, keys, cells.values)
            extreme = lowest if how == "min" else highest
            return np.where((highest == lowest) | (how != "one"), extreme, np.nan)
        sums = np.where(counts > 0, np.bincount(keys, cells.values, size), np.nan)
        return np.asarray(
            sums / (np.maximum(1, counts) if how == "mean" else self._periods(selection))
        )

    def _periods(self, selection: Selection) -> int:
        """What a sum is divided by: the years of a yearly average, or the months of a monthly."""
        if not (grain := {"yearly": "year", "monthly": "month"}.get(selection.how)):
            return 1
        periods = [link.period for link in selection.of_kind("time")] or [self.facts.span]
        return max(1, round(sum(period.days for period in periods if period) / DAYS_IN[grain]))

    def _misses_periods(
        self, cells: Cells, times: list[Link], values: Figures, axis: Dimension | None
    ) -> bool:
        """Whether a series lacks a period. Along time, a year that lacks one loses its figure."""
        periods = cells.along(self.facts.time)
        if axis and axis.periods:
            width = periods.max() + 1
            members = np.unique(cells.along(axis) * width + periods) // width
            held = np.bincount(members, minlength=len(values))
            values[held < held.max()] = np.nan
            return False
        return len(np.unique(periods)) < sum(len(link.codes) for link in times)


def _operated(own: Amounts, operation: Operation, other: Amounts) -> Amounts:
    """Unlike units give nothing. Nor does a ratio of a gain to a loss, or a share of a share."""
    is_partial = own.is_partial or other.is_partial
    base = other.values if own.unit == other.unit or not (own.unit and other.unit) else np.nan
    if operation in ("difference", "step"):
        unit = "points" if own.unit == "%" else own.unit
        return own._replace(values=own.values - base, unit=unit, is_partial=is_partial)
    with np.errstate(all="ignore"):
        ratio = own.values / base
    ratio = np.where(np.isfinite(ratio) & (ratio >= 0), ratio, np.nan)
    if operation == "share":
        return Amounts(
            np.where((ratio <= 1) & (own.unit != "%"), 100 * ratio, np.nan), "%", is_partial
        )
    is_a_ratio = operation == "ratio"
    return Amounts(
        ratio if is_a_ratio else 100 * (ratio - 1), "times" if is_a_ratio else "%", is_partial
    )

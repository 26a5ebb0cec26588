"""A table's figures as a matrix, with the unit and scale of each."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.domain.tables import SCALE_FACTORS, is_currency
from engine.language.measures import caption_measure, header_measure
from engine.language.table_labels import PENDING, SHARE_HEADER, stated_scale
from engine.tables.dimensions import Dimension, coded
from engine.tables.layout import SMALL_TABLE, Layout

# A column's size is that of nearly its largest figure, since one freak should not set it.
NEARLY_LARGEST = 0.95


class FigureMatrix:
    """A column for each of a layout's columns of figures, and a last one of ones, to count rows.

    `scaled` marks the cells whose scale, such as thousands, is known. A unit or scale that only
    the `titles` give goes to the cells that have none. `labels` name the rows, and `sizes` say how
    large each column's figures are. `pending` marks the cells that say "TBD" or the like.
    """

    def __init__(
        self, rows: pl.DataFrame, layout: Layout, titles: list[str], labels: Dimension | None
    ) -> None:
        amounts = [rows[f"amount_{n}"].to_numpy() for n in layout.columns]
        self.values = np.column_stack([*amounts, np.ones(len(rows))])
        self.units = np.full(self.values.shape, "", object)
        self.scaled = np.zeros(self.values.shape, bool)
        self.pending = np.zeros(self.values.shape, bool)
        for place, n in enumerate(layout.columns):
            self.pending[:, place] = rows[f"text_{n}"].str.contains(PENDING).fill_null(False)
        names = [layout.names[n] for n in layout.columns]
        printed = _sizes(self.values)
        wider, is_sole = caption_measure(titles), len(set(layout.headers)) == 1
        for place, (n, name) in enumerate(zip(layout.columns, names, strict=True)):
            units, codes = coded(rows[f"unit_{n}"])
            is_money = is_currency(wider.unit) and not header_measure(name).kind
            stated = wider.unit if (is_sole or is_money) and not units else ""
            unit = header_measure(name).unit or stated or ("%" if SHARE_HEADER.search(name) else "")
            is_no_percent = unit == "%" and not 1 < printed[place] <= 100 and "%" not in name
            self.units[:, place] = np.array([*units, "" if is_no_percent else unit], object)[codes]
            self.scaled[:, place] = (rows[f"scale_{n}"] != "").to_numpy()
        scale = next(filter(None, (wider.scale, *map(stated_scale, reversed(titles)))), "")
        if scale and not self.scaled.any():
            # A scale of money is not for a count of deaths or of staff.
            has_money = any(map(is_currency, {wider.unit, *self.units[:SMALL_TABLE].flat}))
            kinds = ("each", "ratio", "count") if has_money else ("each", "ratio")
            self.scaled = (self.units != "%") & ~_are_of(kinds, [*names, ""])
            if labels and len(labels.labels) <= SMALL_TABLE:
                self.scaled &= ~_are_of(kinds, [*labels.labels, ""])[labels.codes, None]
            self.scaled[:, -1] = False
            self.values[self.scaled] *= SCALE_FACTORS[scale]
        self.sizes = _sizes(self.values)

    @cached_property
    def has_mixed_units(self) -> bool:
        """Whether its figures are not all in one unit."""
        return len(set(self.units[:, :-1][~np.isnan(self.values[:, :-1])])) > 1

    @cached_property
    def has_fractions(self) -> bool:
        """Whether all its figures lie between -1 and 1, as shares that are not percentages do."""
        return not (abs(self.values) > 1).any()

    def unit_of(self, column: int) -> str:
        """The unit of a column's first figure."""
        return str(self.units[np.argmax(~np.isnan(self.values[:, column])), column])


def _sizes(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.nanquantile(abs(values), NEARLY_LARGEST, 0))


def _are_of(kinds: Sequence[str], names: Sequence[str]) -> NDArray[np.bool_]:
    """Those, such as "Earnings per share", that a table's scale is not for."""
    return np.array([header_measure(name).kind in kinds for name in names])

"""Figures and titles as a working shows them to a reader."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.domain.computed import Chart
from engine.domain.tables import SCALE_FACTORS, Cell, is_currency
from engine.tables.amounts import ROWS, Calculator
from engine.tables.cells import Cells
from engine.tables.dimensions import Dimension
from engine.tables.phrases import COUNTED, capitalised, what
from engine.tables.queries import Selection

MOST_NAMED = 6


class Working(NamedTuple):
    """A working's text, its result in a phrase, the cells to quote, and any chart."""

    text: str
    result: str
    cells: Sequence[Cells]
    chart: Chart | None = None


def shown(value: float, unit: str, *, digits: int = 4) -> str:
    """A figure such as "£3.3 million" or "12.4%". One with few decimals keeps them all."""
    unit, scale = {"points": "percentage points", ROWS: ""}.get(unit, unit), ""
    if abs(value) >= 1e9 or not value % 1000:
        scales = (
            name for name in ("trillion", "billion", "million") if abs(value) >= SCALE_FACTORS[name]
        )
        scale = next(scales, "")
    number = round(value / SCALE_FACTORS[scale], 9)
    decimals = max(0, digits - len(f"{abs(number):.0f}")) if abs(number) >= 1 else digits
    if unit in ("%", "percentage points", "times"):
        decimals = min(decimals, 2)
    elif round(number, 3) == number:
        decimals = 3
    figure = f"{number:,.{decimals}f}"
    figure = figure.rstrip("0").rstrip(".") if decimals else figure
    if is_currency(unit) and not scale and "." in figure and abs(number) >= 0.1:
        figure = f"{number:,.2f}"
    return str(Cell(figure, number, unit, scale))


def title_of(
    selection: Selection,
    calculator: Calculator,
    axis: Dimension | None = None,
    *,
    is_dated: bool = True,
) -> str:
    """A selection as a heading, such as "Total Amount for Supplier Amazon in 2020"."""
    words = what(selection, calculator, axis, is_dated=is_dated)
    return capitalised(words.removeprefix("the ").replace(COUNTED, "number of rows", 1))

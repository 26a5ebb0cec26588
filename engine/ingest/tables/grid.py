"""A table as a parser finds it, before its headers and types are known."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from engine.domain.locations import Location


@dataclass(frozen=True, slots=True)
class GridCell:
    """A cell's text as it is shown, with what the file says of its role.

    A merged cell stands in each place that it spans, with `is_continued` in all but the first.
    Raised text, such as a footnote's mark, is in superscript characters. `indent` counts steps.
    `value` is the number or date that the file itself holds: what is shown, before rounding.
    `scale` is what the cell's format has divided the number by, such as "million".
    """

    text: str = ""
    is_header: bool = False
    is_bold: bool = False
    indent: int = 0
    is_continued: bool = False
    value: float | dt.date | None = None
    scale: str = ""


@dataclass(frozen=True, slots=True)
class GridRow:
    """One row's cells from the left, and where it stands. An empty row is a gap in the table."""

    cells: Sequence[GridCell]
    location: Location


BLANK = GridCell()

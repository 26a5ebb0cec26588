"""One tab of a workbook, whichever program saved it."""

import datetime as dt
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.domain.errors import FactdeskError
from engine.domain.superscripts import raised
from engine.ingest.tables.grid import BLANK, GridCell
from engine.ingest.workbooks.number_formats import shown_number

MAX_CELLS = 5_000_000
# One space before a text is a slip. More are an indent.
LEADING_SPACES = re.compile(r"[ \xa0\u2002\u2003\u3000]{2,}")
NOT_A_DATE_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
Place = tuple[int, int]
"""A cell's row and column, both from 0."""


class Style(NamedTuple):
    """What a cell's format says of its meaning."""

    number_format: str = "General"
    is_bold: bool = False
    indent: int = 0
    is_struck: bool = False
    is_raised: bool = False


class Run(NamedTuple):
    """A stretch of a cell's text in one font."""

    text: str
    is_raised: bool = False
    is_struck: bool = False


@dataclass
class Tab:
    """A visible tab's cells, and those among them that a reader does not see or cannot use.

    `unworked` has each formula that was saved without being calculated. Its cell is blank.
    """

    name: str
    rows: list[list[GridCell]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    struck: set[Place] = field(default_factory=set)
    unworked: dict[Place, str] = field(default_factory=dict)

    def merge(self, rows: range, columns: range) -> None:
        """Repeats the first cell of a merged area over all of it."""
        if rows[0] >= len(self.rows) or columns[0] >= len(self.rows[rows[0]]):
            return
        if not (first := self.rows[rows[0]][columns[0]]).text:
            return
        continued = replace(first, is_continued=True)
        for row in self.rows[rows[0] : rows.stop]:
            row += [BLANK] * (columns.stop - len(row))
            row[columns[0] : columns.stop] = [continued] * len(columns)
        self.rows[rows[0]][columns[0]] = first


def require_within_limit(cells: int, file_name: str) -> None:
    """Refuses a sheet that would take too much memory."""
    if cells > MAX_CELLS:
        raise FactdeskError(f"{file_name} has a sheet over the limit of 5 million cells.")


def joined_runs(runs: Iterable[Run]) -> str:
    """A cell's text, with its raised parts raised and without its struck ones."""
    return "".join(raised(r.text) if r.is_raised else r.text for r in runs if not r.is_struck)


def text_cell(text: str, style: Style) -> GridCell:
    """A cell of text, whose leading spaces are an indent."""
    spaces = LEADING_SPACES.match(text)
    indent = 2 * style.indent + (spaces.end() if spaces else 0)
    return GridCell(raised(text) if style.is_raised else text, is_bold=style.is_bold, indent=indent)


def shown_cell(value: object, style: Style) -> GridCell:
    """A stored value as its cell shows it. A date is spelled so that it reads one way only."""
    if value is None:
        return BLANK
    if isinstance(value, bool):
        return text_cell(str(value).upper(), style)
    if isinstance(value, dt.date):
        text, date = _shown_date(value, NOT_A_DATE_PART.sub("", style.number_format).lower())
        return GridCell(text, is_bold=style.is_bold, indent=2 * style.indent, value=date)
    if not isinstance(value, int | float) or not math.isfinite(value):
        return text_cell(str(value), style)
    text, exact, scale = shown_number(value, style.number_format)
    if style.is_raised or not text:
        return text_cell(text, style)
    return GridCell(text, False, style.is_bold, 2 * style.indent, False, exact, scale)


def _shown_date(moment: dt.date, parts: str) -> tuple[str, dt.date | None]:
    date = moment.date() if isinstance(moment, dt.datetime) else moment
    if "y" in parts and "d" not in parts:
        return (f"{date:%B %Y}", date.replace(day=1)) if "m" in parts else (str(date.year), None)
    if isinstance(moment, dt.datetime) and "h" in parts and moment.time() != dt.time():
        return str(moment.replace(microsecond=0)), date
    if "mmm" in parts and "y" in parts:
        is_day_first = parts.rindex("d") < parts.index("m")
        worded = f"{date.day} {date:%B}" if is_day_first else f"{date:%B} {date.day},"
        return f"{worded} {date.year}", date
    return str(date), date

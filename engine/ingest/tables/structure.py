"""Finds a table's header, and gives each cell its type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat

from engine.domain.blocks import Block
from engine.domain.locations import Location
from engine.domain.tables import Cell, Row, Table
from engine.language.written_dates import stated_date

TextRow = tuple[int, Sequence[str]]
"""A row's number, as its user sees it, and its cells."""

FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-+$€£]?\d[\d,.]*%?")
UNNAMED_SHEET = re.compile(r"(?:sheet|table|tabelle|feuil|hoja|data)? ?\d{0,2}", re.I)
BARE_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|[$€£]?(?:%|k|m|bn|'?000s?)?|(?:in )?(?:thousand|million|billion)s?"
    r"|k[gm]|tonnes|EUR|USD|GBP|units|count|number|percent",
    re.I,
)
_NOT_A_RATE = r"(?<!per )"
SCALES = {
    rf"{_NOT_A_RATE}\bthousands?\b|(?<![\d,])(?<!\d )['’]?000s?\b|[$€£] ?k\b": "thousand",
    rf"{_NOT_A_RATE}\bmillions?\b|[$€£] ?m\b": "million",
    rf"{_NOT_A_RATE}\bbillions?\b|\bbn\b": "billion",
    r"%|\bper ?cent(?:age)?\b(?! point)": "%",
}
SAMPLED_ROWS = 50


@dataclass(frozen=True)
class Sheet:
    """A table's name, and those of its rows that hold something."""

    name: str
    rows: Sequence[TextRow]


def table_blocks(
    sheet: Sheet, *, table: int | None = None, is_one_of_many: bool = False
) -> list[Block]:
    """The titles above a sheet's header, and then its table. `table` is its number in a page."""
    rows, first = sheet.rows, _header_place(sheet.rows)
    located = partial(row_location, sheet=sheet.name, table=table)
    titles = [
        Block(_joined(cells), ((0, located(number)),), "heading") for number, cells in rows[:first]
    ]
    headers, body = _headers(rows[first:])
    measures = [_measure(header) for header in headers]
    typed = [
        Row(located(number), tuple(map(_cell, cells, chain(measures, repeat(("", ""))))))
        for number, cells in body
        # Not the header again, as at the top of each printed page.
        if not (headers and list(cells) == list(rows[first][1]))
    ]
    name = sheet.name if is_one_of_many and not UNNAMED_SHEET.fullmatch(sheet.name) else ""
    caption = " ".join(title.text for title in titles)
    block = Block.of_table(
        Table(tuple((header,) for header in headers), tuple(typed), caption, sheet=name)
    )
    return [*titles, block] if typed else titles


def row_location(number: int, sheet: str = "", table: int | None = None) -> Location:
    """The location of a whole row."""
    return Location(sheet=sheet, table=table, range=f"{number}:{number}")


def _measure(header: str) -> tuple[str, str]:
    """The unit and scale that a header gives the bare numbers under it."""
    currency = re.search("[$€£]", header)
    scale = next((word for pattern, word in SCALES.items() if re.search(pattern, header, re.I)), "")
    return ("%", "") if scale == "%" else (currency[0] if currency else "", scale)


def _cell(text: str, measure: tuple[str, str]) -> Cell:
    if BARE_NUMBER.fullmatch(text):
        return Cell(text, float(text), *measure)
    if ISO_DATE.fullmatch(text):
        return Cell(text, stated_date(text))
    return Cell(text)


def _joined(cells: Sequence[str]) -> str:
    """A merged cell is in each place that it spans, and is said once."""
    return " ".join(dict.fromkeys(filter(None, cells)))


def _filled(cells: Sequence[str]) -> int:
    """A title that is merged across the columns is one cell."""
    values = [cell for cell in cells if cell]
    return 1 if len(set(values)) == 1 else len(values)


def _header_place(rows: Sequence[TextRow]) -> int:
    """The first row that is about as wide as the table. Its corner cell may be empty."""
    width = max((_filled(cells) for _, cells in rows[:SAMPLED_ROWS]), default=0)
    left = min((next(n for n, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    for place, (_, cells) in enumerate(rows[:SAMPLED_ROWS]):
        if _filled(cells) + (not cells[left]) >= max(min(2, width), 0.7 * width):
            return place
    return 0


def _headers(rows: Sequence[TextRow]) -> tuple[list[str], Sequence[TextRow]]:
    """The row below belongs to the header if it gives units, or tells merged columns apart."""
    if len(rows) < 2 or any(FIGURE.fullmatch(cell) for cell in rows[0][1]):
        return [], rows
    top, below = rows[0][1], rows[1][1]
    repeats = len(set(filter(None, top))) < len([*filter(None, top)])
    is_units = all(not cell or cell == "-" or UNIT.fullmatch(cell) for cell in below)
    if (repeats or is_units) and len(rows) > 2 and not any(map(FIGURE.fullmatch, below)):
        below = [cell.strip("-") for cell in below]
        pairs = zip(top, [*below, *[""] * len(top)], strict=False)
        return [_joined(pair) for pair in pairs], rows[2:]
    return [header.replace("_", " ") for header in top], rows[1:]

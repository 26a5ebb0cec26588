"""Finds a table's header, and words each row so that it carries its headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.readers.blocks import Block
from engine.text.passages import LONGEST_CHARACTERS

Row = tuple[int, Sequence[str]]
"""A row's number, as its user sees it, and its cells."""

FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[-+$€£]?\d[\d,.]*%?")
UNNAMED_SHEET = re.compile(r"(?:sheet|table|tabelle|feuil|hoja|data)? ?\d{0,2}", re.I)
BARE_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
UNIT = re.compile(
    r"[(\[].*[)\]]|[$€£]?(?:%|k|m|bn|'?000s?)?|(?:in )?(?:thousand|million|billion)s?"
    r"|k[gm]|tonnes|EUR|USD|GBP|units|count|number|percent",
    re.I,
)
_NOT_A_RATE = r"(?<!per )"
SCALES = {
    rf"{_NOT_A_RATE}\bthousands?\b|(?<![\d,])(?<!\d )['’]?000s?\b|[$€£] ?k\b": " thousand",
    rf"{_NOT_A_RATE}\bmillions?\b|[$€£] ?m\b": " million",
    rf"{_NOT_A_RATE}\bbillions?\b|\bbn\b": " billion",
    r"%|\bper ?cent(?:age)?\b(?! point)": "%",
}
SAMPLED_ROWS, KEY_CELLS = 50, 2


@dataclass(frozen=True)
class Sheet:
    """Its rows are those with something in them."""

    name: str
    rows: Sequence[Row]


def table_blocks(sheet: Sheet, *, is_one_of_many: bool = False) -> Iterator[Block]:
    rows, first = sheet.rows, _header_place(sheet.rows)
    prefix = f"sheet {sheet.name}, " if sheet.name else ""
    for number, cells in rows[:first]:
        yield Block(" ".join(dict.fromkeys(filter(None, cells))), f"{prefix}row {number}")
    headers, body = _headers(rows[first:])
    says_something = is_one_of_many and not UNNAMED_SHEET.fullmatch(sheet.name)
    for number, cells in body:
        if list(cells) == list(rows[first][1]) and headers:
            continue  # The header again, as at the top of each printed page.
        named = zip([*headers, *[""] * len(cells)], cells, strict=False)
        said = [
            f"{header}: {_in_full(header, cell)}" if header else cell
            for header, cell in named
            if cell
        ]
        for text in _within_a_passage([f"Sheet: {sheet.name}"] * says_something + said):
            is_short = len(text) <= 2 * LONGEST_CHARACTERS
            yield Block(text, f"{prefix}row {number}", is_row=is_short)


def _in_full(header: str, cell: str) -> str:
    """Under "Sales (£m)", 4 is £4 million. Read as 4, it would refute a true claim."""
    if not BARE_NUMBER.fullmatch(cell):
        return cell
    currency = re.search("[$€£]", header)
    scale = next((word for pattern, word in SCALES.items() if re.search(pattern, header, re.I)), "")
    return f"{currency[0] if currency else ''}{cell}{scale}"


def _filled(cells: Sequence[str]) -> int:
    """A title that is merged across the columns is one cell."""
    values = [cell for cell in cells if cell]
    return 1 if len(set(values)) == 1 else len(values)


def _header_place(rows: Sequence[Row]) -> int:
    """The first row that is about as wide as the table. Its corner cell may be empty."""
    width = max((_filled(cells) for _, cells in rows[:SAMPLED_ROWS]), default=0)
    left = min((next(n for n, one in enumerate(cells) if one) for _, cells in rows), default=0)
    for place, (_, cells) in enumerate(rows[:SAMPLED_ROWS]):
        if _filled(cells) + (not cells[left]) >= max(min(2, width), 0.7 * width):
            return place
    return 0


def _headers(rows: Sequence[Row]) -> tuple[list[str], Sequence[Row]]:
    """The row below belongs to the header if it gives units, or tells merged columns apart."""
    if len(rows) < 2 or any(FIGURE.fullmatch(cell) for cell in rows[0][1]):
        return [], rows
    top, below = rows[0][1], rows[1][1]
    repeats = len(set(filter(None, top))) < len([*filter(None, top)])
    is_units = all(not cell or cell == "-" or UNIT.fullmatch(cell) for cell in below)
    if (repeats or is_units) and len(rows) > 2 and not any(map(FIGURE.fullmatch, below)):
        below = [cell.strip("-") for cell in below]
        pairs = zip(top, [*below, *[""] * len(top)], strict=False)
        return [" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs], rows[2:]
    return [header.replace("_", " ") for header in top], rows[1:]


def _within_a_passage(said: Sequence[str]) -> Iterator[str]:
    """A wide row becomes several passages, and each repeats the cells that name the row."""
    keys = [cell for cell in said[:KEY_CELLS] if len(cell) < 100]
    current: list[str] = []
    for cell in said:
        if len(current) > len(keys) and len("; ".join([*current, cell])) > LONGEST_CHARACTERS / 2:
            yield "; ".join(current)
            current = list(keys)
        current.append(cell)
    yield "; ".join(current)

"""A grid's rows with their cells tidied, and what sort of thing each cell holds."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from engine.domain.locations import Location
from engine.domain.superscripts import RAISED, raised
from engine.domain.text import clean_text
from engine.ingest.tables.grid import BLANK, GridCell, GridRow
from engine.language.answers import CHOSEN
from engine.language.table_words import PERIOD, PLACEHOLDER, UNIT_HEADER, YEAR, without_marks
from engine.language.written_numbers import LONGEST_FIGURE, written_number

Kind = Literal["blank", "missing", "year", "period", "figure", "words"]
SAMPLED_ROWS = 60
UNTIDY = re.compile(r"^[\s.]|\s$|\s\s|[^\S ]|\. ?\.|[…\\\u200b\0\ud800-\udfff]")
TYPED_MARK = re.compile(r"\\(\d\d?(?:,\d\d?)*)\\")  # \1\, where raised text could not be typed.
DOT_INDENT = re.compile(r"\.{1,6}(?=[A-Z]|\d+ [a-z])")
LEADS = frozenset(["$", "£", "€", "¥", "₹", "US$", "(", "$(", "$ ("])
TAILS = frozenset([")", "%", ")%", "%)", ") %", *RAISED, "!"])
LEADS_AND_TAILS = LEADS | TAILS


@dataclass(slots=True)
class TidyRow:
    """A row that holds something. `filled` has its columns with text, a merged cell's only once.

    `first_column` is the place of its first cell in the grid that it was cut from.
    """

    cells: Sequence[GridCell]
    location: Location
    follows_gap: bool = False
    first_column: int = 0
    filled: list[int] = field(init=False)

    def __post_init__(self) -> None:
        cells = self.cells
        self.filled = [
            column
            for column, cell in enumerate(cells)
            if cell.text
            and not (cell.is_continued and column and cell.text == cells[column - 1].text)
        ]

    @property
    def is_lone(self) -> bool:
        """Whether it has one cell only, as a title, a section row or a note has."""
        return len(self.filled) == 1

    @property
    def first(self) -> GridCell:
        """Its first cell that has text."""
        return self.cells[self.filled[0]]

    @property
    def texts(self) -> list[str]:
        """The text of each cell that has any."""
        return [self.cells[column].text for column in self.filled]

    @property
    def has_figure(self) -> bool:
        """Whether it holds a quantity, other than as its label."""
        return any(self.kind(column) == "figure" for column in self.filled if column)

    @property
    def is_ticked(self) -> bool:
        """Whether it is a label and a tick, as in a checklist."""
        return len(self.filled) == 2 and any(map(CHOSEN.fullmatch, self.texts))

    @property
    def is_marked_header(self) -> bool:
        """Whether the file calls all its cells headers."""
        return all(self.cells[column].is_header for column in self.filled)

    @property
    def is_bold(self) -> bool:
        """Whether all its text is bold."""
        return all(self.cells[column].is_bold for column in self.filled)

    def kind(self, column: int) -> Kind:
        """What the cell in this column holds."""
        cell = self.cells[column]
        return "period" if isinstance(cell.value, dt.date) else kind_of(cell.text)


@lru_cache(maxsize=65536)
def kind_of(text: str) -> Kind:
    """What a cell's text is, taken alone. A "year" may yet be a count."""
    if not text:
        return "blank"
    if len(text) > LONGEST_FIGURE or text.strip("($£€'’)") == "000":
        return "words"
    if re.fullmatch(YEAR, unmarked := without_marks(text)):
        return "year"
    if PERIOD.fullmatch(unmarked):
        return "period"
    if written_number(text):
        return "figure"
    return "missing" if PLACEHOLDER.fullmatch(text) else "words"


def figure_columns(rows: Sequence[TidyRow]) -> set[int]:
    """The columns that hold mostly quantities, from the first row that has one."""
    start = next((place for place, row in enumerate(rows) if row.has_figure), len(rows))
    body = [row for row in rows[start:] if not row.is_lone]
    found = set()
    for column in range(len(body[0].cells) if body else 0):
        kinds = [row.kind(column) for row in body]
        numbers = kinds.count("figure") + kinds.count("year")
        if "figure" in kinds and numbers >= kinds.count("words") + kinds.count("period"):
            found.add(column)
    return found


def is_checklist(rows: Sequence[TidyRow]) -> bool:
    """Whether ticks are all that the rows hold, so that a label alone is one that is not ticked."""
    return any(row.is_ticked for row in rows) and all(r.is_ticked or r.is_lone for r in rows)


def tidy_rows(rows: Sequence[GridRow]) -> list[TidyRow]:
    """The rows that hold something, all as wide, without dot leaders or stray signs."""
    width = max((len(row.cells) for row in rows), default=0)
    dotted = sum(bool(DOT_INDENT.match(row.cells[0].text)) for row in rows if row.cells) > 2
    unit_columns = {
        column
        for row in rows[:SAMPLED_ROWS]
        for column, cell in enumerate(row.cells)
        if UNIT_HEADER.fullmatch(cell.text)
    }
    tidied, follows_gap = [], False
    for row in rows:
        cells = [_tidy(cell, dotted) if UNTIDY.search(cell.text) else cell for cell in row.cells]
        cells += [BLANK] * (width - len(cells))
        if width > 2 and cells[0].text == cells[1].text == cells[2].text:
            cells = _as_merged(cells)
        if not LEADS_AND_TAILS.isdisjoint([cell.text for cell in cells]):
            _join_signs(cells, unit_columns)
        if any(cell.text and not cell.is_continued for cell in cells):
            tidied.append(TidyRow(cells, row.location, follows_gap))
            follows_gap = False
        elif not any(cell.text for cell in cells):
            follows_gap = True
    return tidied


def cut_columns(rows: Iterable[TidyRow], start: int, end: int) -> list[TidyRow]:
    """These columns of the rows. A row that has nothing in them becomes a gap."""
    kept, follows_gap = [], False
    for row in rows:
        follows_gap = follows_gap or row.follows_gap
        piece = TidyRow(row.cells[start:end], row.location, follows_gap, row.first_column + start)
        follows_gap = not piece.filled
        if piece.filled:
            kept.append(piece)
    return kept


def _tidy(cell: GridCell, has_dot_indents: bool) -> GridCell:
    text, indent = " ".join(clean_text(cell.text).replace("\u200b", "").split()), cell.indent
    text = TYPED_MARK.sub(lambda mark: raised(mark[1]), text)
    if has_dot_indents and (dots := DOT_INDENT.match(text)):
        text, indent = text[dots.end() :], indent + dots.end()
    before, after = text.rstrip(". …"), text.lstrip(". …")
    if _is_leader(text[len(before) :]) and (before or len(text) > len(". . . .")):
        text = before
    elif after and _is_leader(text.removesuffix(after)):
        text = after
    return replace(cell, text=text, indent=indent)


def _as_merged(cells: list[GridCell]) -> list[GridCell]:
    """An export may repeat a merged title in each column that it spanned."""
    first = cells[0]
    if kind_of(first.text) != "words" or any(cell.text not in ("", first.text) for cell in cells):
        return cells
    return [first, *(replace(cell, is_continued=True) for cell in cells[1:])]


def _is_leader(dots: str) -> bool:
    return dots.count(".") + 3 * dots.count("…") > 3 or ". ." in dots


def _join_signs(cells: list[GridCell], unit_columns: set[int]) -> None:
    """Accounts give "$", ")" and "%" cells of their own. A "$" and its figure become one cell."""
    for column in range(1, len(cells)):
        before, cell = cells[column - 1], cells[column]
        if cell.text in TAILS and column > 1 and column not in unit_columns:
            is_header = cell.text == "%" and kind_of(before.text) in ("year", "words")
            is_header = is_header and not before.text.startswith("(")
            joined = before.text + cell.text
            if not is_header and written_number(joined):
                cells[column - 1], cells[column] = replace(before, text=joined), BLANK
                if before.is_continued and cells[column - 2].text == before.text:
                    cells[column - 2] = replace(cells[column - 2], text=joined)
    for column in range(1, len(cells)):
        before, cell = cells[column - 1], cells[column]
        if before.text in LEADS and column - 1 not in unit_columns:
            joined = before.text + cell.text
            is_nil = kind_of(cell.text) == "missing" and kind_of(cells[0].text) == "words"
            if is_nil or written_number(joined):
                cells[column - 1] = replace(cell, text=joined)
                cells[column] = replace(cell, text=joined, is_continued=True)

"""A table's typed cells, under their headers."""

import datetime as dt
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

from engine.domain.locations import BLOCK_GAP, Line, Location

# A row that is wider than this becomes several texts, each opening with the row's labels.
ROW_CHARACTERS, LABEL_CHARACTERS, MOST_LABELS = 450, 150, 4
SCALE_FACTORS = {
    "": 1.0, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9,
    "lakh crore": 1e12, "trillion": 1e12,
}  # fmt: skip
INDIAN_SCALES = ("lakh", "crore", "lakh crore")


def is_currency(unit: str) -> bool:
    """Whether a unit is a sign such as "£" or "HK$", or a code such as "CHF"."""
    is_code = len(unit) == 3 and unit.isupper()
    return is_code or (bool(unit) and unicodedata.category(unit[-1]) == "Sc")


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell's shown text and its exact value, with the unit and scale that apply to it.

    `value` counts in the scale: under "Sales (£m)", "(4.2)" is -4.2. Words, codes, years and
    placeholders have none. `plain` is the figure or date in one spelling, where `text` has
    another, and `mark` is the footnote mark that stood by a figure.
    """

    text: str
    value: float | dt.date | None = None
    unit: str = ""
    scale: str = ""
    plain: str = ""
    mark: str = ""
    year: int | None = None

    @property
    def amount(self) -> float | None:
        """The quantity in its unit, with the scale multiplied out."""
        if self.value is None or isinstance(self.value, dt.date):
            return None
        return self.value * SCALE_FACTORS[self.scale]

    def __str__(self) -> str:
        """In full: under "Sales (£m)", 4 is £4 million. Read as 4, it would refute a true claim."""
        figure = self.plain or self.text
        if not (self.unit or self.scale):
            return figure + self.mark
        if self.scale in INDIAN_SCALES and (amount := self.amount) is not None:
            # The models take a crore for a million.
            scale = "billion" if abs(amount) >= 1e9 else "million" if abs(amount) >= 1e6 else ""
            converted = _with_unit(f"{amount / SCALE_FACTORS[scale]:,.12g}", scale, self.unit)
            return f"{converted} ({figure} {self.scale}){self.mark}"
        return _with_unit(figure, self.scale, self.unit) + self.mark


def _with_unit(figure: str, scale: str, unit: str) -> str:
    if unit == "%":
        return f"{figure}%"
    if not is_currency(unit):
        return " ".join(filter(None, (figure, scale, unit)))
    digits = figure.lstrip("-+<>≤≥~")
    sign, gap = figure.removesuffix(digits), " " if unit.isalpha() else ""
    return f"{sign}{unit}{gap}{digits} {scale}".rstrip()


@dataclass(frozen=True, slots=True)
class Row:
    """A table's row. `label` is its header, in a table whose columns have none.

    `sections` are the section rows and less indented labels that it stands under, outermost
    first. `is_total` marks a total or subtotal, which a sum or a ranking must leave out.
    """

    location: Location
    cells: tuple[Cell, ...]
    label: str = ""
    sections: tuple[str, ...] = ()
    is_total: bool = False


class WordedRow(NamedTuple):
    """The cells of some columns of a row, in words. A wide row has several."""

    row: int
    columns: list[int]
    text: str


@dataclass(frozen=True)
class Table:
    """Typed cells under their column headers. Each column has its headers from the top down.

    `sheet` and `name` are set where the sheet's name or the table's own title tells it from others
    in its file. The first `label_columns` cells of a row say what the row is about.
    `header_locations` are the places of the header's rows. Where rows have a range, `letters` are
    those of the first and last of the file's columns that each column was read from.
    """

    headers: tuple[tuple[str, ...], ...]
    rows: tuple[Row, ...]
    caption: str = ""
    notes: tuple[str, ...] = ()
    sheet: str = ""
    name: str = ""
    label_columns: int = 0
    header_locations: tuple[Location, ...] = ()
    letters: tuple[tuple[str, str], ...] = ()

    def lines(self) -> Iterator[Line]:
        """Each row in words that carry its headers, as in "Town: Quarle; Fines: 90"."""
        return (Line(line.text, self.rows[line.row].location, BLOCK_GAP) for line in self.worded())

    def worded(self) -> Iterator[WordedRow]:
        """The lines, each with the row and the columns that it holds."""
        context = [*filter(None, (self.sheet and f"Sheet: {self.sheet}", self.name))]
        groups = _column_groups(self.headers, self.label_columns)
        for number, row in enumerate(self.rows):
            said = self.said(row)
            filled = [column for column, words in enumerate(said) if words]
            opening = "".join(f"{words}; " for words in (*context, *row.sections))
            opening += f"{row.label}: " if row.label and filled else row.label
            labels = [column for column in filled if column < self.label_columns]
            values = ([column for column in group if said[column]] for group in groups)
            for columns in [labels + own for own in values if own] or [filled]:
                for run in _in_short_runs(said, columns, self.label_columns):
                    yield WordedRow(number, run, opening + "; ".join([said[c] for c in run]))

    def said(self, row: Row) -> list[str]:
        """Each of a row's cells after its headers. An empty cell says nothing."""
        named = zip(chain(self._names, repeat("")), row.cells, strict=False)
        return [name + str(cell) if cell.text else "" for name, cell in named]

    @cached_property
    def _names(self) -> list[str]:
        return [f"{' '.join(header)}: " if any(header) else "" for header in self.headers]


def _column_groups(headers: Sequence[tuple[str, ...]], first: int) -> list[list[int]]:
    """The columns under each spanning header, where the same headers come under several.

    Read together, "2023 Adult" and "2024 Adult" are taken for each other.
    """
    paths = dict(enumerate(headers[first:], first))
    while any(len(path) > 1 for path in paths.values()):
        spans = Counter(path[:-1] for path in paths.values() if len(path) > 1)
        if max(spans.values()) > 1:
            names = Counter(path[-1:] for path in paths.values())
            groups = defaultdict[tuple[str, ...], list[int]](list)
            for column, path in paths.items():
                groups[path[:-1] if spans[path[:-1]] > 1 else ()].append(column)
            return list(groups.values()) if max(names.values()) > 1 else []
        paths = {column: path[:-1] or path for column, path in paths.items()}  # Less a unit row.
    return []


def _in_short_runs(
    said: Sequence[str], columns: list[int], label_columns: int
) -> Iterator[list[int]]:
    def length_of(run: Sequence[int]) -> int:
        return len("; ".join([said[column] for column in run]))

    if length_of(columns) <= ROW_CHARACTERS:
        yield columns
        return
    first = min(label_columns, MOST_LABELS)
    labels = [c for c in columns if c < first and len(said[c]) < LABEL_CHARACTERS]
    run, length = list[int](), 0
    for column in columns:
        if len(run) > len(labels) and length + len(said[column]) > ROW_CHARACTERS:
            yield run
            run, length = list(labels), min(length_of(labels), ROW_CHARACTERS // 2)
        run.append(column)
        length += len(said[column]) + len("; ")
    yield run

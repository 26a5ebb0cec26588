"""The cells of a CSV or Excel file, as its user sees them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.workbooks.ods import read_ods
from engine.ingest.workbooks.tabs import Tab
from engine.ingest.workbooks.xls import read_xls
from engine.ingest.workbooks.xlsx import read_xlsx

TextRow = tuple[int, Sequence[str]]
"""A row's number, as its user sees it, and its cells."""

CSV_SUFFIXES, EXCEL_SUFFIXES = (".csv", ".tsv"), (".xlsx", ".xlsm")
SEPARATORS, NO_SEPARATOR = ",;\t|", "\0"
ZIP_START = b"PK\x03\x04"
# The container of Excel 5 and later, or the first record of an earlier version.
XLS_START = re.compile(rb"\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00")
CODE_FENCE = re.compile(r"```\w*")  # Around a table that was pasted from a chat.
SAMPLED_LINES = 200
# A million rows and ten million cells, with room for titles, headers and notes.
MAX_CSV_ROWS, MAX_CSV_CELLS = 1_000_100, 10_001_000


@dataclass(frozen=True)
class Grid:
    """Every row of a CSV file or of one Excel tab, blank rows too, with its text unchanged.

    `names_separator` says that a "sep=" line stood above the rows. `unworked` has the row and
    column, both from 0, of each formula that was saved without a value: its text is the formula.
    """

    name: str
    rows: Sequence[Sequence[str]]
    separator: str = NO_SEPARATOR
    names_separator: bool = False
    unworked: frozenset[tuple[int, int]] = frozenset()

    def tidied(self) -> list[TextRow]:
        """The rows that hold something, with single spaces in their cells."""
        cleaned = ([" ".join(cell.split()) for cell in row] for row in self.rows)
        return [
            (number, row)
            for number, row in enumerate(cleaned, start=1)
            if any(row) and not CODE_FENCE.fullmatch("".join(row))
        ]


def read_grids(file: File) -> list[Grid]:
    """A CSV file's cells, or those of each visible tab that has any."""
    if file.suffix not in EXCEL_SUFFIXES:
        return [read_csv(file)]
    return [_grid(tab) for tab in read_xlsx(file) if _holds_something(tab)]


def read_workbook(file: File) -> list[Tab] | None:
    """Each visible tab that holds something, or None if the file is text, whatever its name."""
    if XLS_START.match(file.data):
        tabs = read_xls(file)
    elif file.data.startswith(ZIP_START) or file.suffix not in (*CSV_SUFFIXES, ".xls"):
        is_open_document = "META-INF/manifest.xml" in file.archive().namelist()
        tabs = read_ods(file) if is_open_document else read_xlsx(file)
    else:
        return None
    return [tab for tab in tabs if _holds_something(tab)]


def unworked_formulas(file: File) -> FactdeskError:
    """The error for a formula whose value is needed and was never saved."""
    return FactdeskError(f"{file.name} has formulas without values: open it in Excel and save it.")


def read_csv(file: File, separator: str = "") -> Grid:
    """A CSV file's cells. Unless `separator` is given, the file's own is found."""
    text = file.text()
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's way of naming the separator.
        separator, text = separator or hint[1], text[hint.end() :]
    if not separator:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text, candidate))
        separator = separator if _regularity(text, separator)[0] else NO_SEPARATOR
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = _within_limits(lines, file.name)
    if text.count('"') % 2 and rows and any("\n" in cell.strip() for cell in rows[-1]):
        raise FactdeskError(
            f"Row {len(rows)} of {file.name} opens a quotation mark that never ends."
        )
    # A space after the separator belongs to the cell, unless it stands before an opening quote.
    if not re.search(f'(?m)(?:^|{re.escape(separator)}) +"', text):
        rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    return Grid("", rows, separator, names_separator=bool(hint))


def _within_limits(lines: Iterable[list[str]], file_name: str) -> list[list[str]]:
    """The rows, unless those that hold something are too many to be kept in memory."""
    rows, filled, cells = [], 0, 0
    for row in lines:
        rows.append(row)
        if any(row):
            filled, cells = filled + 1, cells + len(row)
        if filled > MAX_CSV_ROWS or cells > MAX_CSV_CELLS:
            limit = "a million rows" if filled > MAX_CSV_ROWS else "10 million cells"
            raise FactdeskError(f"{file_name} is over the limit of {limit}: split it up.")
    return rows


def _regularity(text: str, separator: str) -> tuple[float, bool, int]:
    """The share of rows that have the commonest width above one, and what settles a tie.

    Commas also stand in names and numbers, so another separator that is as regular is the one.
    """
    lines = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(lines, SAMPLED_LINES) if any(row))
    count, width = max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))
    return count / (widths.total() or 1), separator != ",", width


def _holds_something(tab: Tab) -> bool:
    return bool(tab.unworked) or any(cell.text.strip() for row in tab.rows for cell in row)


def _grid(tab: Tab) -> Grid:
    rows = [[cell.text for cell in row] for row in tab.rows]
    for (line, column), formula in tab.unworked.items():
        rows[line][column] = formula
    return Grid(tab.name, rows, unworked=frozenset(tab.unworked))

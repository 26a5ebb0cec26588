"""The cells of a CSV or Excel file, as its user sees them."""

import csv
import datetime as dt
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.tables.structure import Sheet

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

CSV_SUFFIXES, EXCEL_SUFFIXES = (".csv", ".tsv"), (".xlsx", ".xlsm")
SEPARATORS, NO_SEPARATOR = ",;\t|", "\0"
UNWORKED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')
SPAN = re.compile(rb'<(?:mergeCell|hyperlink) [^>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
CODE_FENCE = re.compile(r"```\w*")  # Around a table that was pasted from a chat.
MAX_CELLS = 5_000_000
SAMPLED_LINES = 200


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

    def tidied(self) -> Sheet:
        """The rows that hold something, with single spaces in their cells."""
        cleaned = ([" ".join(cell.split()) for cell in row] for row in self.rows)
        rows = [
            (number, row)
            for number, row in enumerate(cleaned, start=1)
            if any(row) and not CODE_FENCE.fullmatch("".join(row))
        ]
        return Sheet(self.name, rows)


def read_grids(file: File) -> list[Grid]:
    """A CSV file's cells, or those of each visible tab that has any."""
    return _workbook(file) if file.suffix in EXCEL_SUFFIXES else [read_csv(file)]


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
    rows = list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    if text.count('"') % 2 and rows and any("\n" in cell.strip() for cell in rows[-1]):
        raise FactdeskError(
            f"Row {len(rows)} of {file.name} opens a quotation mark that never ends."
        )
    # A space after the separator belongs to the cell, unless it stands before an opening quote.
    if not re.search(f'(?m)(?:^|{re.escape(separator)}) +"', text):
        rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    return Grid("", rows, separator, names_separator=bool(hint))


def _regularity(text: str, separator: str) -> tuple[float, int]:
    """The share of rows that have the commonest width above one, and that width."""
    lines = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(lines, SAMPLED_LINES) if any(row))
    count, width = max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))
    return count / (widths.total() or 1), width


def _workbook(file: File) -> list[Grid]:
    import openpyxl

    archive, has_unworked, formulas = file.archive(), False, None
    too_large = FactdeskError(f"{file.name} has a sheet over the limit of 5 million cells.")
    for markup in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        if _cells_to_load(markup) > MAX_CELLS:
            raise too_large
        has_unworked = has_unworked or bool(UNWORKED.search(markup))
    book = openpyxl.load_workbook(io.BytesIO(file.data), data_only=True, keep_links=False)
    if has_unworked:
        formulas = openpyxl.load_workbook(io.BytesIO(file.data), keep_links=False)
    grids = []
    for sheet in (tab for tab in book.worksheets if tab.sheet_state == "visible"):
        if sheet.max_row * sheet.max_column > MAX_CELLS:
            raise too_large
        rows = [[_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
        unworked = dict(_unworked(sheet, formulas[sheet.title])) if formulas else {}
        for (line, column), formula in unworked.items():
            rows[line][column] = formula
        for span in sheet.merged_cells.ranges:
            for row in rows[span.min_row - 1 : span.max_row]:
                corner = rows[span.min_row - 1][span.min_col - 1]
                row[span.min_col - 1 : span.max_col] = [corner] * span.size["columns"]
        grids.append(Grid(sheet.title, rows, unworked=frozenset(unworked)))
    return [grid for grid in grids if any(cell.strip() for row in grid.rows for cell in row)]


def _unworked(values: "Worksheet", formulas: "Worksheet") -> Iterator[tuple[tuple[int, int], str]]:
    """The place and text of each formula without a value. An empty text is a value."""
    for cell in chain.from_iterable(formulas.rows):
        saved = values[cell.coordinate]
        if cell.data_type == "f" and saved.value is None and saved.data_type == "n":
            yield (saved.row - 1, saved.column - 1), str(getattr(cell.value, "text", cell.value))


def _cells_to_load(markup: bytes) -> int:
    """openpyxl makes an object for each cell that is written, merged or linked."""
    from openpyxl.worksheet.cell_range import CellRange

    sizes = [CellRange(span.decode()).size for span in SPAN.findall(markup)]
    written = markup.count(b"<c ") + markup.count(b"<c>")
    return max(written, sum(size["rows"] * size["columns"] for size in sizes))


def _shown(value: Any, style: str) -> str:
    """A share, a sum of money or a code is stored as a bare number, and only its format tells."""
    if isinstance(value, dt.datetime):
        return str(value.date() if value.time() == dt.time() else value.replace(microsecond=0))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if re.fullmatch("00+", style) and isinstance(value, int):
        return str(value).zfill(len(style))
    if "%" in re.sub(r'".*?"|\\.', "", style):
        return f"{value * 100:.12g}%"
    currency = re.search(r"[€£¥]|\$", re.sub(r"\[\$", "[", style))
    return f"{currency[0] if currency else ''}{value:.15g}"

"""The cells of a CSV or Excel file, as its user sees them."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from engine.errors import FactdeskError
from engine.readers.files import File
from engine.readers.tables import Sheet

CSV_SUFFIXES, EXCEL_SUFFIXES = (".csv", ".tsv"), (".xlsx", ".xlsm")
SEPARATORS, NO_SEPARATOR = ",;\t|", "\0"
UNWORKED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')
SPAN = re.compile(rb'<(?:mergeCell|hyperlink) [^>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
MAX_CELLS = 5_000_000
SAMPLED_LINES = 200


def read_sheets(file: File) -> list[Sheet]:
    return _workbook(file) if file.suffix in EXCEL_SUFFIXES else [_csv(file)]


def as_one_column(file: File) -> Sheet:
    return _sheet("", csv.reader(io.StringIO(file.text()), delimiter=NO_SEPARATOR))


def _sheet(name: str, rows: Iterable[Sequence[str]]) -> Sheet:
    cleaned = ([" ".join(cell.split()) for cell in row] for row in rows)
    return Sheet(name, [(number, row) for number, row in enumerate(cleaned, start=1) if any(row)])


def _csv(file: File) -> Sheet:
    text = re.sub(r"(?m)^```\w*$", "", file.text())  # As it is pasted from a chat.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's way of naming the separator.
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(SEPARATORS, key=lambda one: _regularity(text, one))
        separator = separator if _regularity(text, separator)[0] else NO_SEPARATOR
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = list(reader)
    if text.count('"') % 2 and rows and any("\n" in cell.strip() for cell in rows[-1]):
        raise FactdeskError(
            f"Row {len(rows)} of {file.name} opens a quotation mark that never ends."
        )
    return _sheet("", rows)


def _regularity(text: str, separator: str) -> tuple[float, int]:
    """The share of rows as wide as the likeliest header, and that width.

    The header is the first row of the commonest width, and no row may be wider than it.
    """
    lines = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row, _ in zip(lines, range(SAMPLED_LINES), strict=False) if any(row)]
    width = max(
        {one for one in widths if one > 1}, key=lambda one: (widths.count(one), one), default=0
    )
    return (widths.count(width) / len(widths) if width else 0.0), width


def _workbook(file: File) -> list[Sheet]:
    import openpyxl

    archive = file.archive()
    too_large = FactdeskError(f"{file.name} has a sheet over the limit of 5 million cells.")
    for markup in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        if _cells_to_load(markup) > MAX_CELLS:
            raise too_large
        if UNWORKED.search(markup):
            raise FactdeskError(
                f"{file.name} has formulas without values: open it in Excel and save it."
            )
    book = openpyxl.load_workbook(io.BytesIO(file.data), data_only=True, keep_links=False)
    sheets = []
    for sheet in (one for one in book.worksheets if one.sheet_state == "visible"):
        if sheet.max_row * sheet.max_column > MAX_CELLS:
            raise too_large
        rows = [[_shown(cell.value, cell.number_format) for cell in row] for row in sheet.rows]
        for span in sheet.merged_cells.ranges:
            for row in rows[span.min_row - 1 : span.max_row]:
                corner = rows[span.min_row - 1][span.min_col - 1]
                row[span.min_col - 1 : span.max_col] = [corner] * span.size["columns"]
        sheets.append(_sheet(sheet.title, rows))
    return [sheet for sheet in sheets if sheet.rows]


def _cells_to_load(markup: bytes) -> int:
    """openpyxl makes an object for each cell that is written, merged or linked."""
    from openpyxl.worksheet.cell_range import CellRange

    sizes = [CellRange(span.decode()).size for span in SPAN.findall(markup)]
    written = markup.count(b"<c ") + markup.count(b"<c>")
    return max(written, sum(size["rows"] * size["columns"] for size in sizes))


def _shown(value: Any, style: str) -> str:
    """A share or a sum of money is stored as a bare number, and only its format tells."""
    if isinstance(value, dt.datetime):
        return str(value.date() if value.time() == dt.time() else value.replace(microsecond=0))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in re.sub(r'".*?"|\\.', "", style):
        return f"{value * 100:.12g}%"
    currency = re.search(r"[€£¥]|\$", re.sub(r"\[\$", "[", style))
    return f"{currency[0] if currency else ''}{value:.15g}"

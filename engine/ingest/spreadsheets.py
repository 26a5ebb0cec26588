"""CSV files and workbooks as documents."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import takewhile

from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.domain.locations import Location
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.html import read_page
from engine.ingest.sheets import CODE_FENCE, CSV_SUFFIXES, EXCEL_SUFFIXES, read_csv, read_workbook
from engine.ingest.tables.blocks import column_letters, read_grid
from engine.ingest.tables.grid import BLANK, GridCell, GridRow
from engine.ingest.workbooks.tabs import Style, Tab, require_within_limit, text_cell
from engine.language.measures import is_only_measure
from engine.language.table_words import NUMBERED_TITLE, UNNAMED_SHEET

SHEET_SUFFIXES = (*CSV_SUFFIXES, *EXCEL_SUFFIXES, ".xls", ".ods")
# Web sites give the name .xls to whatever Excel will open.
OTHER_EXPORT = re.compile(r"\s*MIME-Version:|(?s:.{0,1000})<(?:\w+:)?Workbook\b[^>]*xmlns")
WEB_PAGE = re.compile(r"\s*<(?:!doctype|\?xml|html|head|meta|body|table|style|div|!--)", re.I)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Python's collector would scan the millions of new cells over and over, and free none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def read_tables(file: File, ocr_context: OcrContext) -> Content:
    """Parses a CSV file, or each visible tab of a workbook, into its titles, tables and notes."""
    if (tabs := read_workbook(file)) is not None:
        return _content(file, tabs)
    opening = file.text(is_html=True)[:2000]
    if OTHER_EXPORT.match(opening):
        raise FactdeskError(
            f"{file.name} is a web archive or XML: open it in Excel and save it as .xlsx."
        )
    if WEB_PAGE.match(opening):
        return read_page(file, ocr_context)
    grid, cell = read_csv(file), cache(partial(text_cell, style=Style()))
    rows = [[] if row and CODE_FENCE.fullmatch(row[0]) else [*map(cell, row)] for row in grid.rows]
    return _content(file, [Tab("", rows)], may_be_continental=grid.separator == ";")


def _content(file: File, tabs: Sequence[Tab], *, may_be_continental: bool = False) -> Content:
    blocks, unread, is_one_of_many = list[Block](), list[str](), len(tabs) > 1
    for tab in tabs:
        read = read_grid(
            _visible_rows(tab, file.name),
            sheet=tab.name if is_one_of_many and not UNNAMED_SHEET.fullmatch(tab.name) else "",
            is_one_of_many=is_one_of_many,
            may_be_continental=may_be_continental,
        )
        if "number" in read.unclear:
            text, place = read.unclear["number"]
            raise FactdeskError(
                f'"{text}" in {place} of {file.name} can be read two ways, because the sheet uses '
                "both . and , for decimals: use one of them."
            )
        if "date" in read.unclear:
            text, place = read.unclear["date"]
            unread.append(
                f'The date "{text}" in {place} of {file.name} can be read two ways, and was kept '
                "as text: write the dates as YYYY-MM-DD."
            )
        blocks += read.blocks
        unread += _left_out(tab, file.name)
    if not blocks and unread:
        raise FactdeskError(unread[0])
    return Content(blocks, "" if is_one_of_many else _title(blocks), unread=unread)


def _visible_rows(tab: Tab, file_name: str) -> list[GridRow]:
    """The tab's rows as far as they hold text, with what is hidden or struck left out."""
    width = max(map(_width, tab.rows), default=0)
    # Short rows are filled out, and one very long row must not make that a huge job.
    require_within_limit(width * len(tab.rows) - sum(map(len, tab.rows)), file_name)
    last, rows = column_letters(max(width - 1, 0)), []
    for number, row in enumerate(tab.rows):
        if number in tab.hidden_rows:
            continue
        cells = row[:width]
        if tab.hidden_columns or tab.struck:
            for column in range(len(cells)):
                if (number, column) in tab.struck:
                    cells[column] = BLANK
                elif column in tab.hidden_columns:
                    cells[column] = _in_place_of_hidden(cells, column)
        rows.append(
            GridRow(cells, Location(sheet=tab.name, range=f"A{number + 1}:{last}{number + 1}"))
        )
    return rows


def _in_place_of_hidden(cells: Sequence[GridCell], column: int) -> GridCell:
    """A merged cell is still seen in its other columns."""
    is_merged = any(cell.is_continued for cell in cells[column + 1 : column + 2])
    return cells[column] if is_merged and cells[column + 1].text == cells[column].text else BLANK


def _width(row: Sequence[GridCell]) -> int:
    width = len(row)
    while width and (row[width - 1].is_continued or not row[width - 1].text):
        width -= 1
    return width


def _left_out(tab: Tab, file_name: str) -> Iterator[str]:
    where = f"sheet {tab.name} of {file_name}"
    if tab.unworked:
        row, column = min(tab.unworked)
        yield (
            f"Formulas without values in {where} were left out, from cell "
            f"{column_letters(column)}{row + 1} on: open the file in Excel and save it."
        )
    if (tab.hidden_rows or tab.hidden_columns) and any(
        cell.value is not None and (number in tab.hidden_rows or column in tab.hidden_columns)
        for number, row in enumerate(tab.rows)
        for column, cell in enumerate(row)
    ):
        yield f"Hidden rows or columns in {where} were left out: show them to have them read."


def _title(blocks: Sequence[Block]) -> str:
    """The title above a file's only table. That of one among several is not the file's."""
    tables = [block.table for block in blocks if block.table]
    titles = [
        block.text
        for block in takewhile(lambda block: not block.table, blocks if tables else ())
        if block.kind == "heading" and not is_only_measure(block.text)
    ]
    title = next(filter(NUMBERED_TITLE.match, titles), titles[0] if titles else "")
    return title if all(title in table.caption for table in tables) else ""

"""The tabs of an .xls workbook, as Excel saved them up to 2003."""

import io
from functools import cache
from itertools import pairwise
from typing import Any

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.tables.grid import GridCell
from engine.ingest.workbooks.tabs import (
    Run,
    Style,
    Tab,
    joined_runs,
    require_within_limit,
    shown_cell,
)

SUPERSCRIPT = 1
# An .xlsx file with a password is kept in the same container as an .xls file.
ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def read_xls(file: File) -> list[Tab]:
    """Each visible tab."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=file.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error) or ENCRYPTED_PACKAGE in file.data:
            raise FactdeskError(f"{file.name} has a password: save a copy without one.") from None
        raise
    return [_tab(book, sheet, file.name) for sheet in book.sheets() if not sheet.visibility]


def _tab(book: Any, sheet: Any, file_name: str) -> Tab:
    merged = [
        (range(top, bottom), range(left, right)) for top, bottom, left, right in sheet.merged_cells
    ]
    merged_cells = sum(len(rows) * len(columns) for rows, columns in merged)
    require_within_limit(max(sum(map(sheet.row_len, range(sheet.nrows))), merged_cells), file_name)
    tab = Tab(sheet.name)

    @cache
    def style_at(index: int) -> Style:
        extended = book.xf_list[index]
        font, code = book.font_list[extended.font_index], book.format_map.get(extended.format_key)
        return Style(
            (code and code.format_str) or "General",
            font.weight > 400,
            extended.alignment.indent_level,
            bool(font.struck_out),
            font.escapement == SUPERSCRIPT,
        )

    def shown(row: int, column: int, cell: Any) -> GridCell:
        style = style_at(cell.xf_index)
        if starts := sheet.rich_text_runlist_map.get((row, column)):
            runs = _runs(book, cell.value, [(0, book.xf_list[cell.xf_index].font_index), *starts])
            return shown_cell(joined_runs(runs), style._replace(is_raised=False))
        if style.is_struck:
            tab.struck.add((row, column))
        return shown_cell(_value(cell, book.datemode), style)

    for number, row in enumerate(sheet.get_rows()):
        tab.rows.append([shown(number, column, cell) for column, cell in enumerate(row)])
    tab.hidden_rows = {number for number, row in sheet.rowinfo_map.items() if row.hidden}
    tab.hidden_columns = {number for number, column in sheet.colinfo_map.items() if column.hidden}
    for rows, columns in merged:
        tab.merge(rows, columns)
    return tab


def _runs(book: Any, text: str, starts: list[tuple[int, int]]) -> list[Run]:
    runs = []
    for (start, index), (end, _) in pairwise([*starts, (len(text), 0)]):
        font = book.font_list[index]
        runs.append(Run(text[start:end], font.escapement == SUPERSCRIPT, bool(font.struck_out)))
    return runs


def _value(cell: Any, date_mode: int) -> object:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_DATE:
        try:
            moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        except OverflowError:
            return "#VALUE!"
        return moment.time() if 0 <= cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    return None if cell.value == "" else cell.value

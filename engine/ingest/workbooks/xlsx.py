"""The tabs of an .xlsx or .xlsm workbook."""

import io
import re
import warnings
from itertools import chain
from typing import TYPE_CHECKING, Any

from engine.ingest.files import File
from engine.ingest.tables.grid import BLANK, GridCell
from engine.ingest.workbooks.tabs import (
    Run,
    Style,
    Tab,
    joined_runs,
    require_within_limit,
    shown_cell,
)

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

SPAN = re.compile(rb'<(?:\w+:)?(?:mergeCell|hyperlink) [^>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
NO_VALUE = re.compile(rb"(?:</(?:\w+:)?f>|<f [^<>]*/>)\s*(?!\s|<(?:\w+:)?v>(?!0?<))")
# A library that writes a formula cannot calculate it. It saves 0, and asks Excel to start afresh.
TO_BE_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


def read_xlsx(file: File) -> list[Tab]:
    """Each visible tab."""
    import openpyxl

    archive, may_be_unworked, zero_is_unworked = file.archive(), False, False
    for name in archive.namelist():
        if "worksheets/" in name:
            markup = archive.read(name)
            require_within_limit(_cells_to_load(markup), file.name)
            may_be_unworked = may_be_unworked or bool(NO_VALUE.search(markup))
        elif name.endswith("workbook.xml"):
            zero_is_unworked = bool(TO_BE_CALCULATED.search(archive.read(name)))
    with warnings.catch_warnings(action="ignore"):  # Of features that saving would drop.
        data = io.BytesIO(file.data)
        book = openpyxl.load_workbook(data, data_only=True, keep_links=False, rich_text=True)
        formulas = openpyxl.load_workbook(data, keep_links=False) if may_be_unworked else None
    tabs = []
    for sheet in (tab for tab in book.worksheets if tab.sheet_state == "visible"):
        require_within_limit(sheet.max_row * sheet.max_column, file.name)
        tabs.append(tab := _tab(sheet))
        if formulas:
            _blank_unworked(tab, sheet, formulas[sheet.title], zero_is_unworked)
        for span in sheet.merged_cells.ranges:
            tab.merge(range(span.min_row - 1, span.max_row), range(span.min_col - 1, span.max_col))
    return tabs


def _tab(sheet: "Worksheet") -> Tab:
    tab, styles = Tab(sheet.title), dict[int, Style]()

    def shown(cell: Any) -> GridCell:
        if (value := cell.value) is None:
            return BLANK
        if (style := styles.get(key := cell.style_id)) is None:
            style = styles[key] = _style(cell)
        if isinstance(value, list):  # Text in several fonts. The cell's own holds for plain parts.
            runs = (_run(part, style) for part in value)
            return shown_cell(joined_runs(runs), style._replace(is_raised=False))
        if style.is_struck:
            tab.struck.add((cell.row - 1, cell.column - 1))
        return shown_cell(value, style)

    tab.rows = [[shown(cell) for cell in row] for row in sheet.rows]
    tab.hidden_rows = {number - 1 for number, row in sheet.row_dimensions.items() if row.hidden}
    for columns in sheet.column_dimensions.values():
        if columns.hidden and columns.min and columns.max:
            tab.hidden_columns.update(range(columns.min - 1, min(columns.max, sheet.max_column)))
    return tab


def _style(cell: Any) -> Style:
    font, indent = cell.font, int(cell.alignment.indent or 0)
    is_raised = font.vertAlign == "superscript"
    return Style(cell.number_format, bool(font.b), indent, bool(font.strike), is_raised)


def _run(part: Any, style: Style) -> Run:
    if isinstance(part, str):
        return Run(part, style.is_raised, style.is_struck)
    return Run(part.text, part.font.vertAlign == "superscript", bool(part.font.strike))


def _blank_unworked(
    tab: Tab, values: "Worksheet", formulas: "Worksheet", zero_is_unworked: bool
) -> None:
    """An empty text is a formula's value."""
    for cell in chain.from_iterable(formulas.rows):
        if cell.data_type == "f":
            saved = values[cell.coordinate]
            is_missing = saved.value is None and saved.data_type == "n"
            if is_missing or (zero_is_unworked and saved.value == 0 and saved.data_type == "n"):
                row, column = saved.row - 1, saved.column - 1
                tab.unworked[row, column] = str(getattr(cell.value, "text", cell.value))
                tab.rows[row][column] = BLANK


def _cells_to_load(markup: bytes) -> int:
    """openpyxl makes an object for each cell that is written, merged or linked."""
    from openpyxl.worksheet.cell_range import CellRange

    sizes = [CellRange(span.decode()).size for span in SPAN.findall(markup)]
    written = markup.count(b"<c ") + markup.count(b"<c>")
    return max(written, sum(size["rows"] * size["columns"] for size in sizes))

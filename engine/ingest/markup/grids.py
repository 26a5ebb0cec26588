"""Lays a table's cells out in columns, and tells a table of data from one that lays a page out."""

from dataclasses import replace

from engine.domain.errors import FactdeskError
from engine.domain.locations import Location
from engine.ingest.markup.flow import FlowCell, FlowTable, Item, Paragraph, paragraphs_in, text_in
from engine.ingest.tables.grid import GridCell, GridRow

MOST_COLUMNS, MOST_CELLS = 1000, 2_000_000
SHORT_CELL, LONG_CELL = 80, 300
Grid = list[list[GridCell]]


def span(written: str | None) -> int:
    """The number of rows or columns that an attribute gives, which is 1 unless it says more."""
    digits = (written or "").strip()[:7]
    return max(1, int(digits)) if digits.isdecimal() else 1


def grid_of(table: FlowTable) -> Grid:
    """The table's cells by row and column, with a merged cell in each place that it spans."""
    rows: list[dict[int, GridCell]] = [{} for _ in table.rows]
    width = size = 0
    for number, row in enumerate(table.rows):
        column = 0
        for cell in row:
            while column in rows[number]:
                column += 1
            above = rows[number - 1].get(column) if cell.joins_above and number else None
            first = replace(above, is_continued=True) if above else _grid_cell(cell)
            columns = range(column, column + min(cell.columns, MOST_COLUMNS))
            spanned = rows[number : number + cell.rows]
            width, size = max(width, column + 1), size + len(spanned) * len(columns)
            if max(size, width * len(rows)) > MOST_CELLS:
                raise FactdeskError("A table is over the limit of 2 million cells: split it up.")
            if len(spanned) * len(columns) > 1:
                rest = dict.fromkeys(columns, replace(first, is_continued=True))
                for places in spanned:
                    places.update(rest)
            rows[number][column] = first
    empty = GridCell()
    return [[places.get(column, empty) for column in range(width)] for places in rows]


def _grid_cell(cell: FlowCell) -> GridCell:
    paragraphs = list(paragraphs_in(cell.items))
    is_bold = bool(paragraphs) and all(paragraph.is_bold for paragraph in paragraphs)
    return GridCell(text_in(paragraphs), is_header=cell.is_header, is_bold=is_bold)


def located(grid: Grid, number: int, page: int | None) -> list[GridRow]:
    """The rows of the document's table with this number."""
    return [
        GridRow(cells, Location(page=page, table=number, range=f"{row}:{row}"))
        for row, cells in enumerate(grid, start=1)
    ]


def is_layout(table: FlowTable) -> bool:
    """Whether the table only places text on the page, so that its cells are read in turn."""
    filled = [cells for row in table.rows if (cells := [cell for cell in row if cell.items])]
    if table.is_layout or len(filled) < 2 or max(map(len, filled)) < 2:
        return True
    cells = [cell for row in filled for cell in row]
    if any(cell.is_header for cell in cells) or table.caption:
        return False
    if any(_holds_sections(cell) for cell in cells):
        return True
    has_header = len(filled[0]) > 1 and all(_is_short(cell) for cell in filled[0])
    is_bold = all(p.is_bold for cell in filled[0] for p in paragraphs_in(cell.items))
    if has_header and (is_bold or sum(len(row) > 1 for row in filled) > 3):
        return False
    return any(len(cell.items) > 1 and len(text_in(cell.items)) > LONG_CELL for cell in cells)


def _holds_sections(cell: FlowCell) -> bool:
    return any(
        isinstance(item, FlowTable) or (item.kind == "heading" and len(cell.items) > 1)
        for item in cell.items
    )


def _is_short(cell: FlowCell) -> bool:
    return len(cell.items) == 1 and len(text_in(cell.items)) <= SHORT_CELL


def row_items(row: list[FlowCell]) -> list[Item]:
    """What a row holds, in turn. A short label and its value stay on one line."""
    cells = [cell for cell in row if cell.items]
    items = [item for cell in cells for item in cell.items]
    is_line = all(isinstance(i, Paragraph) and i.kind != "heading" and not i.is_link for i in items)
    if is_line and len(items) == len(cells) > 1 and _is_short(cells[0]):
        return [Paragraph(text_in(items))]
    return items

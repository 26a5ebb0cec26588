"""Tables with tick boxes in their cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.ingest.markup.flow import FlowTable, Item, Paragraph
from engine.ingest.markup.grids import Grid, grid_of, row_items
from engine.ingest.markup.tick_boxes import BOX, UNTICKED, options_in
from engine.ingest.tables.grid import GridCell
from engine.language.layout_words import ANSWER

FIGURE = re.compile(r"\W{0,2}\d[\d,. ]*\w{0,2}\W?")


def has_boxes(table: FlowTable) -> bool:
    """Whether a cell of its own, and not of a table inside it, has a tick box."""
    items = (item for row in table.rows for cell in row for item in cell.items)
    return any(isinstance(item, Paragraph) and BOX.search(item.text) for item in items)


def is_register(grid: Grid) -> bool:
    """Whether its rows are records with figures, which hold whatever a box in them says."""
    header, *rows = grid
    if len(rows) < 2 or any(BOX.search(cell.text) for cell in header):
        return False
    columns = [[cell.text for cell in column] for column in zip(*rows, strict=True)]
    boxed = [header[n].text for n, texts in enumerate(columns) if BOX.search("".join(texts))]
    return (
        all(name and not ANSWER.fullmatch(name) for name in boxed)
        and not BOX.search("".join(columns[0]))
        and any(all(map(FIGURE.fullmatch, texts)) for texts in columns[1:])
    )


def without_unticked(grid: Grid) -> tuple[Grid, list[Paragraph]]:
    """A register with only its ticked boxes, and a paragraph for each of the others."""
    kept, unticked = [grid[0]], []
    for row in grid[1:]:
        kept.append(cells := list(row))
        for column, cell in enumerate(row):
            if not (options := options_in(cell.text)):
                continue
            ticked = (" ".join(option).strip() for option in options if option.mark == "☒")
            cells[column] = replace(cell, text=" ".join(ticked))
            name = grid[0][column].text
            for _, mark, label in options:
                if mark == "☐":
                    text = f"{row[0].text} {name} ☐ {label}" if label else f"{row[0].text} ☐ {name}"
                    unticked.append(Paragraph(text, "form_field", caveat=UNTICKED))
    return kept, unticked


def form_items(table: FlowTable) -> Iterator[Item]:
    """A form's rows as lines, in which a box that is alone in its cell has its column's header."""
    if table.caption:
        yield Paragraph(table.caption)
    grid = grid_of(table)
    header: Sequence[GridCell] = ()
    for row, cells in zip(table.rows, grid, strict=True):
        alone = [n for n, cell in enumerate(cells) if _is_lone_box(cell)]
        texts = [cell.text for n, cell in enumerate(cells) if cell.text and _is_new(cells, n)]
        if not any(map(BOX.search, texts)):
            header = cells if len(texts) > 1 and (not header or _is_header(cells)) else header
            yield from row_items(row)
        elif alone and header and _are_labels([header[n] for n in alone], alone):
            if question := " ".join(text for text in texts if not BOX.fullmatch(text)):
                yield Paragraph(question, is_question=True)
            yield Paragraph(" ".join(f"{cells[n].text} {header[n].text}" for n in alone))
        elif alone or all(len(cell.items) < 2 for cell in row):
            yield Paragraph(" ".join(texts))
        else:
            yield from row_items(row)


def _is_lone_box(cell: GridCell) -> bool:
    return bool(BOX.fullmatch(cell.text)) and not cell.is_continued


def _is_new(cells: Sequence[GridCell], column: int) -> bool:
    """Whether the cell is more than the rest of the one to its left."""
    cell = cells[column]
    return not (column and cell.is_continued and cell.text == cells[column - 1].text)


def _is_header(cells: Sequence[GridCell]) -> bool:
    are_marked = all(cell.is_header or cell.is_bold for cell in cells if cell.text)
    return are_marked or sum(bool(ANSWER.fullmatch(cell.text)) for cell in cells) > 1


def _are_labels(headers: Sequence[GridCell], columns: Sequence[int]) -> bool:
    if all(ANSWER.fullmatch(header.text) for header in headers):
        return True
    if not all(header.text for header in headers) or columns[-1] - columns[0] >= len(columns):
        return False
    return len(columns) > 1 or (columns[0] > 0 and _is_header(headers))

"""Finds the cells of tables that the first data format kept only as sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.excerpts import joined
from engine.domain.locations import BLOCK_GAP, NOWHERE
from engine.ingest.tables.blocks import grid_blocks
from engine.ingest.tables.grid import GridCell, GridRow


def with_cells(document: Document) -> Document:
    """The document with the same text, and a table for each run of "Town: Quarle; Fines: 90"."""
    if not any(map(_table_of, document.blocks)):
        return document
    return replace(document, blocks=tuple(_blocks(document.blocks)))


def _table_of(block: Block) -> tuple[object, ...]:
    if block.kind != "table" or block.table or len(block.locations) != 1:
        return ()
    ((_, location),) = block.locations
    return location.sheet, location.table


def _blocks(blocks: Sequence[Block]) -> Iterator[Block]:
    for table, group in groupby(blocks, _table_of):
        run = list(group)
        yield from _as_table(run) if table else run


def _as_table(run: list[Block]) -> list[Block]:
    """Rows stay as they are unless each is one line, with a header before every value."""
    rows = [_values(block.text) for block in run]
    places = [block.locations[0][1] for block in run]
    if not all(rows) or len(set(places)) < len(run):
        return run
    headers = list(dict.fromkeys(header for row in rows for header in row))
    grid = [GridRow([GridCell(header, is_header=True) for header in headers], NOWHERE)]
    for row, place in zip(rows, places, strict=True):
        grid.append(GridRow([GridCell(row.get(header, "")) for header in headers], place))
    table = next((block.table for block in grid_blocks(grid) if block.table), None)
    if not table or len(table.rows) != len(run):
        return run
    # Empty columns left no trace, so the letters of the others are not known.
    return [replace(joined(run, BLOCK_GAP), table=replace(table, letters=()))]


def _values(line: str) -> dict[str, str]:
    cells = [piece.partition(": ") for piece in line.split("; ")]
    values = {header: value for header, _, value in cells if value}
    return values if len(values) == len(cells) else {}

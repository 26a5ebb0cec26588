"""The blocks of a grid: its titles, its tables and their notes."""

from collections.abc import Sequence

from engine.domain.blocks import Block
from engine.ingest.tables.grid import GridRow
from engine.ingest.tables.structure import Sheet, table_blocks


def grid_blocks(
    rows: Sequence[GridRow], caption: str = "", notes: Sequence[str] = ()
) -> list[Block]:
    """Finds the headers, sections and totals among the rows, and types each cell."""
    texts = [(n, [cell.text for cell in row.cells]) for n, row in enumerate(rows, start=1)]
    return table_blocks(Sheet("", [row for row in texts if any(row[1])]))

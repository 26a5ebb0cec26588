"""Gathers the paragraphs of an RTF file into its tables, which may be nested."""

from bisect import bisect_left
from dataclasses import dataclass, field

from engine.ingest.markup.flow import Flow, FlowCell, FlowTable, Item

# In twentieths of a point. Edges that are closer than this are one column's.
SAME_EDGE, DEEPEST_TABLE = 40, 20


@dataclass
class RowShape:
    """Each cell's right edge and the way that it is merged, as the last `\\trowd` defined them."""

    cells: list[tuple[int, set[str]]] = field(default_factory=list)
    merging: set[str] = field(default_factory=set)
    is_header: bool = False


@dataclass
class _OpenTable:
    rows: list[list[tuple[int, FlowCell]]] = field(default_factory=list)
    cells: list[list[Item]] = field(default_factory=lambda: [[]])


class Story:
    """The text of the body, a footnote or a text box.

    RTF has no mark for a table's start or end: each paragraph says how deep in tables it is.
    `has_bullet` tells of the open paragraph, and `is_numbered` of a note without a typed mark.
    """

    def __init__(self, kind: str = "") -> None:
        self.flow, self.kind = Flow(), kind
        self.has_bullet = self.is_numbered = self.is_endnote = False
        self._items: list[Item] = []
        self._tables: list[_OpenTable] = []

    def place(self, depth: int) -> None:
        """Moves the paragraphs that have ended into the open cell at this depth, or the story."""
        depth = max(0, min(depth, DEEPEST_TABLE))
        while len(self._tables) > depth:
            table = self._tables.pop()
            self._open_items().extend(_finished(table))
        self._tables += (_OpenTable() for _ in range(depth - len(self._tables)))
        self._open_items().extend(self.flow.items)
        self.flow.items = []

    def end_cell(self) -> None:
        """Closes the open cell of the innermost table."""
        self._tables[-1].cells.append([])

    def end_row(self, shape: RowShape) -> None:
        """Closes the open row of the innermost table."""
        if not self._tables:
            return
        table, row, edge = self._tables[-1], list[tuple[int, FlowCell]](), 0
        for number, items in enumerate(table.cells[:-1]):
            edge, merging = (
                shape.cells[number] if number < len(shape.cells) else (edge + 999, set())
            )
            if "clmrg" in merging and row:
                row[-1] = edge, row[-1][1]
            else:
                cell = FlowCell(items, is_header=shape.is_header, joins_above="clvmrg" in merging)
                row.append((edge, cell))
        table.rows.append(row)
        table.cells = table.cells[-1:]

    def items(self) -> list[Item]:
        """All that it holds, once its last paragraph has ended."""
        self.place(0)
        return self._items

    def _open_items(self) -> list[Item]:
        return self._tables[-1].cells[-1] if self._tables else self._items


def _finished(table: _OpenTable) -> list[Item]:
    """A wide cell spans the edges that other rows have. Cells of no row are kept as text."""
    edges = list[int]()
    for edge in sorted({edge for row in table.rows for edge, _ in row}):
        if not edges or edge - edges[-1] > SAME_EDGE:
            edges.append(edge)
    # Rows with as many cells each are in the same columns, even where their widths differ.
    if len(set(map(len, table.rows))) > 1:
        for row in table.rows:
            start = 0
            for edge, cell in row:
                cell.columns = max(1, bisect_left(edges, edge - SAME_EDGE) + 1 - start)
                start += cell.columns
    rows = [[cell for _, cell in row] for row in table.rows]
    return [FlowTable(rows), *(item for items in table.cells for item in items)]

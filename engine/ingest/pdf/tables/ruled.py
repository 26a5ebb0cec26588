"""Reads tables whose cells are all ruled off."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from statistics import fmean

from engine.ingest.pdf.geometry import Rect, around, bounds, clustered, split_where
from engine.ingest.pdf.page import TICKED, UNTICKED, Page, Run, Word, lines_of, usual_size
from engine.ingest.pdf.tables.found import FoundTable, caveat_of, cell_text, indents, pieces
from engine.ingest.pdf.tables.grids import TOUCHING, grids_of
from engine.ingest.tables.grid import GridCell, GridRow
from engine.language import typeset

Place = tuple[int, int]
"""A row and a column."""

# A frame with a few boxes that hold this many words is the page's design.
ARTICLE_WORDS = 120


def ruled_tables(page: Page, runs: Sequence[Run]) -> Iterator[tuple[FoundTable, set[Run]]]:
    """Each ruled table, with the runs that it is made of. One inside a frame comes first."""
    taken = set[Run]()
    grids = grids_of(page.drawings.horizontals, page.drawings.verticals)
    for horizontals, verticals in sorted(grids, key=lambda grid: around(grid[0]).area):
        box = around([*horizontals, *verticals])
        inside = [run for run in runs if box.holds(run)]
        if not inside or not taken.isdisjoint(inside):
            continue
        if table := _Grid(box, horizontals, verticals).read(inside, page):
            taken.update(inside)
            yield table, set(inside)


class _Grid:
    def __init__(self, box: Rect, horizontals: list[Rect], verticals: list[Rect]) -> None:
        self._box = box
        across = [*verticals, Rect(box.left, 0, box.left, 0), Rect(box.right, 0, box.right, 0)]
        down = [*horizontals, Rect(0, box.top, 0, box.top), Rect(0, box.bottom, 0, box.bottom)]
        upright = clustered(across, lambda rule: rule.left, TOUCHING)
        level = clustered(down, lambda rule: rule.top, TOUCHING)
        self._xs = [fmean(rule.left for rule in group) for group in upright]
        self._ys = [fmean(rule.top for rule in group) for group in level]
        self._rows, self._columns = range(len(level) - 1), range(len(upright) - 1)
        # Each place belongs to the merged cell that starts at its owner.
        self._owner = dict[Place, Place]()
        for row, column in product(self._rows, self._columns):
            x, y = fmean(self._xs[column : column + 2]), fmean(self._ys[row : row + 2])
            if column and not any(rule.top < y < rule.bottom for rule in upright[column]):
                self._owner[row, column] = self._owner[row, column - 1]
            elif row and not any(rule.left < x < rule.right for rule in level[row]):
                self._owner[row, column] = self._owner[row - 1, column]
            else:
                self._owner[row, column] = row, column

    def read(self, runs: Sequence[Run], page: Page) -> FoundTable | None:
        words = [word for run in runs for word in run.words if word.text]
        cells = defaultdict[Place, list[Word]](list)
        for word in words:
            place = bisect_right(self._ys, word.middle) - 1, bisect_right(self._xs, word.centre) - 1
            if place not in self._owner:
                return None
            cells[self._owner[place]].append(word)
        for place in list(cells):
            self._share_out(place, cells)
        rows = sorted({row for row, _ in cells})
        columns = [
            column
            for column in self._columns
            if any(place[1] == column for place in cells) or self._width(column) > 3 * words[0].size
        ]
        if len({column for _, column in cells}) < 2 or not self._is_table(cells, rows, columns):
            return None
        texts = {place: cell_text(held) for place, held in cells.items()}
        firsts = [cells.get((row, columns[0])) for row in rows]
        steps = indents([None, *(Run.of(lines_of(f)[0]) if f else None for f in firsts[1:])])
        grid = []
        for row, step in zip(rows, steps, strict=True):
            shown = [
                GridCell(
                    texts.get(owner, ""),
                    is_bold=owner in cells and Run.of(cells[owner]).is_bold,
                    indent=0 if column > columns[0] else step,
                    is_continued=owner != (row, column),
                )
                for column in columns
                for owner in [self._owner[row, column]]
            ]
            held = [word for column in columns for word in cells.get((row, column), ())]
            grid.append(GridRow(shown, page.locate(held)))
        places = [Rect(self._xs[column], 0, self._xs[column + 1], 0) for column in columns]
        size = usual_size(words)
        return FoundTable(
            *bounds([self._box]), page.number, size, places, _headed(grid), caveat_of(words)
        )

    def _share_out(self, place: Place, cells: dict[Place, list[Word]]) -> None:
        """Texts that stand well apart in a merged cell each have the columns nearest to them."""
        row, first = place
        spanned = [column for column in self._columns[first:] if self._owner[row, column] == place]
        if len(spanned) < 2 or len(lines := lines_of(cells[place])) > 1:
            return
        parts = split_where(lines[0], lambda before, word: word.left - before.right > 2 * word.size)
        middles = [around(part).centre for part in parts]
        shares = dict[int, list[int]]()
        for column in spanned:
            offsets = [abs(fmean(self._xs[column : column + 2]) - middle) for middle in middles]
            shares.setdefault(offsets.index(min(offsets)), []).append(column)
        for part, columns in shares.items() if len(shares) == len(parts) else ():
            cells[row, columns[0]] = parts[part]
            self._owner.update({(row, column): (row, columns[0]) for column in columns})

    def _width(self, column: int) -> float:
        return self._xs[column + 1] - self._xs[column]

    def _is_table(
        self, cells: dict[Place, list[Word]], rows: list[int], columns: list[int]
    ) -> bool:
        """Not a form, a page's frame, or a table whose rules leave several values in a cell."""
        if len(rows) < 4 and max(map(len, cells.values())) > ARTICLE_WORDS:
            return False
        if len(cells) < 0.2 * len(set(self._owner.values())):
            return False
        for held in cells.values():
            if any(word.is_field for word in held) and (len(held) > 1 or len(columns) < 3):
                return False
            if any(word.text in (TICKED, UNTICKED) for word in held) and len(rows) < 2:
                return False
        lines = {place: lines_of(held) for place, held in cells.items()}
        crowded = sum(_holds_two_cells(line) for cell in lines.values() for line in cell)
        if crowded > max(1, 0.2 * len(rows)):
            return False
        return not any(
            _holds_rows([lines[row, n] for n in columns if (row, n) in lines], len(rows))
            for row in rows
        )


def _holds_two_cells(line: list[Word]) -> bool:
    if len(line) < 2 or not typeset.is_figure(line[-1].text):
        return False
    is_apart = any(b.left - a.right > 1.2 * b.size for a, b in pairwise(line) if len(a.text) > 1)
    return is_apart or sum(typeset.is_figure(p.text) for p in pieces([Run.of(line)])) > 2


def _holds_rows(cells: list[list[list[Word]]], row_count: int) -> bool:
    """Whether a ruled row is several rows that have no rules between them."""
    if len(cells) < 2:
        return False
    texts = [[cell_text(line) for line in cell] for cell in cells]
    stacked = max(
        sum(typeset.is_figure(text) and text[0] != "(" and text[-1] not in "-–" for text in cell)
        for cell in texts[1:]
    )
    starts = [sum(not typeset.starts_lower(text) for text in cell) for cell in texts]
    return (stacked > 1 and starts[0] >= stacked) or (row_count < 4 and min(starts) > 3)


def _headed(rows: list[GridRow]) -> list[GridRow]:
    """Marks the header where merged cells or bold type show it."""
    if len(rows) < 2 or len({cell.text for cell in rows[0].cells}) == 1:
        return rows
    count = 1
    while count < min(4, len(rows) - 1) and _has_spans(rows[count - 1], rows[count]):
        count += 1
    is_bold = [all(cell.is_bold for cell in row.cells if cell.text) for row in rows]
    if count == 1 and not (is_bold[0] and not all(is_bold)):
        return rows
    header = [
        GridRow([replace(cell, is_header=True) for cell in row.cells], row.location)
        for row in rows[:count]
    ]
    return header + rows[count:]


def _has_spans(row: GridRow, below: GridRow) -> bool:
    """Whether a cell spans columns that the row below names."""
    named = [
        under.text
        for (before, cell), under in zip(pairwise(row.cells), below.cells[1:], strict=True)
        if cell.is_continued and cell.text and cell.text == before.text and not under.is_continued
    ]
    return any(typeset.YEAR.fullmatch(text) or not typeset.is_value(text or "-") for text in named)

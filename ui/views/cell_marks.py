"""Narrows the mark on a table's row to the cells that a quote's range names."""

from dataclasses import replace
from string import digits

from engine.domain.documents import Document
from engine.domain.locations import Location
from engine.domain.tables import Table
from ui.views.marks import Mark, with_offsets


def on_cited_cells(document: Document, mark: Mark, cited: Location) -> Mark:
    """The mark on those cells' words. It stays as it is where the quote cites its whole row."""
    if mark.match != "exact" or not cited.range or mark.locations[0].range in ("", cited.range):
        return mark
    *_, table = (block.table for offset, block in with_offsets(document) if offset <= mark.start)
    rows = (row for row in table.rows if row.location == mark.locations[0]) if table else iter(())
    if not (table and (row := next(rows, None))):
        return mark
    line = f" {document.text[mark.start : mark.end]};"
    cells = [f" {words};" for words in table.said(row)[_columns(table, cited)]]
    if not (held := [words for words in cells if words in line]):
        return mark
    start = line.index(held[0])
    end = line.index(held[-1], start) + len(held[-1]) if held[-1] in line[start:] else len(line)
    return replace(mark, start=mark.start + start, end=mark.start + end - len(" ;"))


def _columns(table: Table, cited: Location) -> slice:
    corners = [corner.rstrip(digits) for corner in cited.range.split(":")]
    firsts, lasts = ([letters[side] for letters in table.letters] for side in (0, 1))
    if corners[0] not in firsts or corners[-1] not in lasts:
        return slice(0)
    return slice(firsts.index(corners[0]), lasts.index(corners[-1]) + 1)

"""Finds the tables in a grid, stacked or side by side, each with its titles and notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from engine.ingest.tables.endings import body_end, is_note
from engine.ingest.tables.headers import header_depth, header_start, is_unit_row, opening_rows
from engine.ingest.tables.rows import SAMPLED_ROWS, TidyRow, cut_columns, figure_columns
from engine.language.table_words import CONTINUED


@dataclass
class Part:
    """The rows of one table. `shared` are titles above an earlier table that hold for it too."""

    titles: list[TidyRow]
    header: list[TidyRow] = field(default_factory=list)
    body: list[TidyRow] = field(default_factory=list)
    notes: list[TidyRow] = field(default_factory=list)
    shared: list[TidyRow] = field(default_factory=list)


def find_parts(rows: list[TidyRow], *, is_sheet: bool) -> list[Part]:
    """Each table of the grid. Only in a sheet does an empty column part two tables."""
    parts = []
    for side in _side_by_side(rows, is_sheet):
        stacked = _stacked(side)
        for part in stacked:
            whole = [*part.titles, *part.header, *part.body, *part.notes]
            halves = _side_by_side(whole, is_sheet) if len(stacked) > 1 else []
            parts += [p for half in halves for p in _stacked(half)] if len(halves) > 1 else [part]
    return parts


def _side_by_side(rows: list[TidyRow], is_sheet: bool) -> list[list[TidyRow]]:
    wide = [row for row in rows if not row.is_lone][: 4 * SAMPLED_ROWS]
    if len(wide) < 2:
        return [rows]
    used = {column for row in wide for column in row.filled}
    cuts, width = [0], len(rows[0].cells)
    left = min(used)
    for column in sorted(used):
        if column - left < 2 or column + 1 not in used:
            continue
        cells = [row for row in wide if row.cells[column].text]
        kinds = [row.kind(column) for row in cells[1:]]
        top = next(row for row in wide if row.cells[left].text)
        is_same = cells[0].cells[column].text == top.cells[left].text and column in cells[0].filled
        is_same = is_same and top.kind(left) == "words" and not cells[0].has_figure
        is_apart = is_sheet and column - 1 not in used
        has_labels = "figure" not in kinds and kinds.count("words") > len(kinds) / 2
        if is_apart and not is_same and has_labels:
            is_level = all(bool(row.cells[left].text) == (column in row.filled) for row in wide)
            beside = [
                figure_columns(cut_columns(wide, *span))
                for span in ((left, column), (column, width))
            ]
            is_same = all(beside) or not is_level
        if is_same and (is_apart or has_labels):
            cuts.append(column)
            left = column
    if len(cuts) == 1:
        return [rows]
    return [cut_columns(rows, start, end) for start, end in pairwise([*cuts, width])]


def _stacked(rows: list[TidyRow]) -> list[Part]:
    parts, place = list[Part](), 0
    while place < len(rows):
        start = header_start(rows, place)
        between = rows[place:start]
        if parts:
            count = len(between) if start == len(rows) else _count_notes(between)
            parts[-1].notes += between[:count]
            between = between[count:]
        if start == len(rows):
            return parts or [Part(between)]
        opening = opening_rows(rows, start)
        first = start + header_depth(opening)
        place = body_end(rows, first, rows[start:first], figure_columns(opening[first - start :]))
        place = max(place, start + 1)  # A row that opens no table must be passed too.
        part = Part(between, rows[start:first])
        for row in rows[first:place]:
            (part.notes if is_note(row) else part.body).append(row)
        _add(parts, part)
    return parts


def _count_notes(between: Sequence[TidyRow]) -> int:
    """How many of the lone rows between two tables belong to the one above."""
    noted = [place + 1 for place, row in enumerate(between) if is_note(row)]
    gaps = [place for place, row in enumerate(between) if row.follows_gap]
    return max([*noted, *gaps[:1]], default=0)


def _add(parts: list[Part], part: Part) -> None:
    """A header that only comes again, as on each printed page, starts no new table."""
    if not parts:
        parts.append(part)
        return
    first, last = parts[0], parts[-1]
    are_units = len(part.header) == 1 and is_unit_row(part.header[0])
    if are_units and not (part.titles or part.header[0].filled[0] == 0):
        part.header[:0] = [row for row in last.header if not is_unit_row(row)]
        part.shared = [*last.shared, *last.titles]
        parts.append(part)
        return
    is_same = [row.texts for row in part.header] == [row.texts for row in last.header]
    known = [row.texts for row in last.titles]
    is_titled = any(
        row.texts not in known and not CONTINUED.search(row.first.text) for row in part.titles
    )
    if is_same and part.header and not is_titled:
        last.body += part.body
        last.notes += part.notes
        return
    gaps = [place for place, row in enumerate(first.titles) if row.follows_gap]
    more = len(first.titles) - len(part.titles) if is_same else 0
    part.shared = first.titles[: max([0, more, *gaps])]
    parts.append(part)

"""Finds a table's section rows, and the sections and indented labels that each row stands under."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.ingest.tables.rows import SAMPLED_ROWS, TidyRow, figure_columns, is_checklist, kind_of
from engine.ingest.tables.totals import Totals, adds_up, figures_of, find_totals
from engine.language.table_words import BARE_TOTAL, WORDED_TOTAL

DEEPEST_SECTION, MOST_PARTS = 6, 12
CENTRED = -1


@dataclass(frozen=True, slots=True)
class PlacedRow:
    """A row of data, with the labels that it stands under."""

    row: TidyRow
    sections: tuple[str, ...] = ()
    is_total: bool = False


@dataclass(frozen=True, slots=True)
class _Open:
    """A row that those below may stand under. Only a section row has a `style`."""

    place: int
    indent: int
    style: tuple[object, ...] = ()
    indents_rows: bool = False


def place_rows(body: list[TidyRow], label_columns: int) -> list[PlacedRow]:
    """The rows of data. A section row is not among them, but in the `sections` of its rows."""
    rows = _unwrapped(body)
    headings = _section_places(rows)
    totals = find_totals(rows, headings, label_columns)
    parents = _parents(rows, headings, totals)
    headings &= _with_rows_below(parents, headings)
    parts = defaultdict[int, list[TidyRow]](list)
    for place, parent in parents.items():
        if parent not in headings:
            parts[parent].append(rows[place])
    counts = Counter(row.first.text for row in rows) if parts else Counter[str]()
    paths, placed = dict[int, tuple[str, ...]](), list[PlacedRow]()
    for place, row in enumerate(rows):
        sections = paths[parents[place]] if place in parents else ()
        if place in headings or place in parts:
            is_silent = place in parts and not _qualifies(row, parts[place], counts)
            label = () if is_silent else (row.first.text.rstrip(": "),)
            paths[place] = (*sections, *label)[-DEEPEST_SECTION:]
        if place not in headings:
            is_sum = place in parts and adds_up(row, parts[place])
            placed.append(PlacedRow(row, sections, is_sum or place in totals.places))
    return placed


def _with_rows_below(parents: dict[int, int], headings: set[int]) -> set[int]:
    """The rows that data stands under. A section row that heads nothing is quoted as a row."""
    found = set[int]()
    for place, parent in reversed(parents.items()):
        if place in found or place not in headings:
            found.add(parent)
    return found


def _qualifies(row: TidyRow, parts: Sequence[TidyRow], counts: Counter[str]) -> bool:
    """A long indented list, such as the states after the regions, is not all under the last."""
    if BARE_TOTAL.fullmatch(row.first.text):
        return False
    if len(parts) <= MOST_PARTS or any(counts[part.first.text] > 1 for part in parts):
        return True
    column, whole = next(iter(figures_of(row).items()), (0, 0.0))
    return sum(figures_of(part).get(column, 0.0) for part in parts) <= 1.02 * whole


def _unwrapped(rows: list[TidyRow]) -> list[TidyRow]:
    """Joins a label that runs over two lines, whose figures stand on the second."""
    if sum(row.first.text[0].islower() for row in rows) > len(rows) / 3:
        return rows
    joined = list[TidyRow]()
    for row in rows:
        label = row.cells[0].text
        if joined and joined[-1].filled == [0] and label[:1].islower() and not row.follows_gap:
            above = joined[-1].first
            if not (above.text.endswith(":") or label.startswith("of which") or above.is_header):
                first = replace(above, text=f"{above.text} {label}")
                row = replace(
                    row, cells=[first, *row.cells[1:]], follows_gap=joined.pop().follows_gap
                )
        joined.append(row)
    return joined


def _section_places(rows: Sequence[TidyRow]) -> set[int]:
    """A label without values heads a section only if something shows it: else data is missing."""
    if not (lone := [place for place, row in enumerate(rows[:-1]) if row.is_lone]):
        return set()
    figures = figure_columns(rows[:SAMPLED_ROWS])
    labels = [row.cells[0].text for row in rows if not row.is_lone and row.cells[0].text]
    known = set(labels)
    in_order = sum(a.first.text < b.first.text for a, b in pairwise(rows))
    is_a_list = len(rows) > 8 and in_order > 0.9 * len(rows)
    is_first = lone[0] == 0 or (lone[0] == 1 and bool(WORDED_TOTAL.fullmatch(rows[0].first.text)))
    width = len(rows[0].cells)
    are_full = width > 2 and len(lone) > 1 and all(len(row.filled) in (1, width) for row in rows)
    are_all = ((is_first or are_full) and not is_a_list) or len(known) <= 0.75 * len(labels)
    are_all = are_all and not is_checklist(rows)
    found = set()
    for place in lone:
        row, below = rows[place], rows[place + 1]
        cell, column = row.first, row.filled[0]
        is_merged = any(other.is_continued for other in row.cells[column + 1 : column + 2])
        if column:
            is_section = row.kind(column) not in ("figure", "missing") and (
                is_merged or (column in figures and row.kind(column) != "year")
            )
        else:
            is_section = (
                (are_all and cell.text not in known)
                or is_merged
                or cell.text.endswith(":")
                or (cell.is_bold and not below.is_bold)
                or (cell.is_header and not below.first.is_header)
                or (cell.text.isupper() and not below.first.text.isupper())
                or (row.follows_gap and not below.follows_gap)
                or (below.filled[0], below.first.indent) > (0, cell.indent)
            )
        if is_section:
            found.add(place)
    return found


def _style(row: TidyRow) -> tuple[object, ...]:
    cell = row.first
    is_dated = kind_of(cell.text) in ("year", "period")
    return cell.indent, cell.is_bold, cell.text.isupper(), cell.text.endswith(":"), is_dated


def _parents(rows: Sequence[TidyRow], headings: set[int], totals: Totals) -> dict[int, int]:
    """The place of the section row or less indented row that each row stands under."""
    parents, stack = dict[int, int](), list[_Open]()
    if not headings and len({row.cells[0].indent for row in rows}) == 1:
        return parents
    for place, row in enumerate(rows):
        indent = row.cells[0].indent
        if place in headings:
            entry = _open_section(rows, place, headings, stack)
        elif place in totals.places and place - 1 not in headings and place:
            _end_before_total(stack, rows, place, totals)
            entry = _Open(place, indent)
        else:
            while row.cells[0].text and stack and _ends(stack[-1], indent):
                stack.pop()
            entry = _Open(place, indent)
        above = [other for other in stack if other.style or other.indent < indent]
        if above:
            parents[place] = above[-1].place
        if place in totals.closing and above and above[-1].style:
            del stack[stack.index(above[-1]) :]
        elif entry.style or (row.cells[0].text and kind_of(row.cells[0].text) != "figure"):
            stack.append(entry)
        del stack[: -4 * DEEPEST_SECTION]
    return parents


def _ends(entry: _Open, indent: int) -> bool:
    is_level = entry.indent == indent and (entry.indents_rows or not entry.style)
    return entry.indent > indent or is_level


def _end_before_total(
    stack: list[_Open], rows: Sequence[TidyRow], place: int, totals: Totals
) -> None:
    """A total is indented by taste, so it stands under a row only where the row before it does."""
    indent = min(rows[place].cells[0].indent, rows[place - 1].cells[0].indent)
    while stack and (
        stack[-1].indent > indent or (stack[-1].indent == indent and not stack[-1].style)
    ):
        stack.pop()
    if place in totals.overall:
        stack[:] = [entry for entry in stack if entry.indent == CENTRED and place + 1 < len(rows)]


def _open_section(
    rows: Sequence[TidyRow], place: int, headings: set[int], stack: list[_Open]
) -> _Open:
    """Closes the sections that this one takes over from. Section rows in a run nest."""
    row, style = rows[place], _style(rows[place])
    ahead = range(place + 1, min(place + DEEPEST_SECTION, len(rows)))
    data = next((other for other in ahead if other not in headings), place + 1)
    inner = rows[data].cells[0].indent
    indent = CENTRED if row.filled[0] or row.first.indent > inner else row.first.indent
    while stack and (
        stack[-1].indent > indent or (stack[-1].indent == indent and not stack[-1].style)
    ):
        stack.pop()
    level = [depth for depth, entry in enumerate(stack) if entry.indent == indent]
    if level and place - 1 not in headings:
        alike = [depth for depth in level if stack[depth].style == style]
        run = sum(_style(other) == style for other in rows[place:data])
        del stack[alike[-run:][0] if alike else level[0] :]
    return _Open(place, indent, style, indents_rows=inner > indent)

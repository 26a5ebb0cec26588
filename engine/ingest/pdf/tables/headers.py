"""Finds an unruled table's header lines, and the columns that each of their texts names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from engine.ingest.pdf.geometry import Rect, around, split_where
from engine.ingest.pdf.page import Page, Run
from engine.ingest.pdf.tables.columns import nearest, split_by_column, under
from engine.ingest.pdf.tables.found import Line, cell_text, is_data
from engine.ingest.tables.grid import GridCell, GridRow
from engine.language import typeset

MOST_LINES = 12


@dataclass(eq=False)
class _Header:
    """A header's lines, and the columns that it names."""

    runs: list[Run]
    span: range


def header_length(lines: Sequence[Line], rules: Sequence[float]) -> int:
    """How many lines the header has, or 0 where nothing sets it apart."""
    top = lines[: MOST_LINES + 1]
    ruled = [
        n for n in range(1, len(top)) if any(top[n - 1][0].base < y < top[n][0].middle for y in rules)
    ]
    bold = next((n for n, line in enumerate(lines) if not all(p.is_bold for p in line)), 0)
    while bold and len(lines[bold - 1]) == 1 and lines[bold - 1][0].left <= lines[bold][0].left + 1:
        bold -= 1
    is_only_rule = len(ruled) == 1 and ruled[0] <= len(lines) / 2
    first_data = next((n for n, line in enumerate(top) if is_data(line)), None)
    if is_only_rule and (first_data is None or ruled[0] - first_data < 3):
        if first_data != 0 or ruled[0] == 1:
            return ruled[0]
    if first_data is None:
        return min(bold, MOST_LINES) or next((n for n in ruled if n <= 4), 0)
    if before := [n for n in ruled if n <= first_data]:
        return before[-1]
    if bold:
        return min(bold, first_data or 1)
    left = lines[first_data][0]
    named = [n for n in range(first_data) if lines[n][-1].left > left.right]
    has_labels = sum(len(lines[n]) > 1 and lines[n][0].left < left.right for n in named) > 2
    return named[-1] + 1 if named and not has_labels else 0


def header_rows(lines: Sequence[Line], columns: Sequence[Rect], page: Page) -> list[GridRow]:
    """The header as rows of merged cells, with the widest headers on top."""
    stacks: list[list[_Header]] = [[] for _ in columns]
    for line in reversed(lines):
        for run, span in _spans(line, columns, stacks, page):
            below = stacks[span[0]][:1]
            if below and below[0].span == span:
                below[0].runs.insert(0, run)
            else:
                header = _Header([run], span)
                for column in span:
                    stacks[column].insert(0, header)
    location = page.locate([word for run in chain(*lines) for word in run.words])
    rows, said = [], set[_Header]()
    for level in range(max(map(len, stacks))):
        cells = []
        for stack in stacks:
            if not stack:
                cells.append(GridCell(is_header=True))
                continue
            header = stack[min(level, len(stack) - 1)]
            text = cell_text(word for run in header.runs for word in run.words)
            cells.append(GridCell(text, True, header.runs[0].is_bold, 0, header in said))
            said.add(header)
        rows.append(GridRow(cells, location))
    return rows


def _spans(
    line: Line, columns: Sequence[Rect], stacks: list[list[_Header]], page: Page
) -> Iterator[tuple[Run, range]]:
    """Each text of a line with its columns. Texts that share a rule share the columns over it."""
    ruled = [(run, _ruled_span(run, columns, stacks, page)) for run in line]
    for group in split_where(ruled, lambda one, other: one[1] != other[1]):
        runs, span = [run for run, _ in group], group[0][1]
        if span and len(runs) == 1:
            yield runs[0], span
            continue
        runs = [part for run in runs for part in _parted(run, columns, stacks)]
        if nearest(runs[0], columns) == 0 and len(under(runs[0], columns)) < 2 and not span:
            yield runs.pop(0), range(1)
        if runs:
            yield from _shared(runs, span or range(1, len(columns)), columns, stacks, bool(span))


def _ruled_span(
    run: Run, columns: Sequence[Rect], stacks: list[list[_Header]], page: Page
) -> range | None:
    """The columns of the rule that parts a text from the headers below, or of the box it is in."""
    below = stacks[nearest(run, columns)]
    lowest = below[0].runs[0].middle if below else run.base
    rules = [
        rule
        for rule in page.drawings.horizontals
        if run.base < rule.top < min(lowest, run.base + 1.6 * run.size)
        and rule.left < run.centre < rule.right
    ]
    if not rules:
        return None
    sides = [rule.left for rule in page.drawings.verticals if rule.top < run.middle < rule.bottom]
    left = max([rules[0].left, *(x for x in sides if x < run.centre)])
    right = min([rules[0].right, *(x for x in sides if x > run.centre)])
    inside = [n for n, column in enumerate(columns) if left < column.centre < right]
    if nearest(run, columns) == 0 and len(under(run, columns)) < 2:
        return None
    inside = [n for n in inside if n or run.left < columns[0].right]
    return range(inside[0], inside[-1] + 1) if inside else None


def _parted(run: Run, columns: Sequence[Rect], stacks: list[list[_Header]]) -> list[Run]:
    """The headers of narrow columns may stand no further apart than words."""
    parts = split_by_column(run, columns)
    if len(parts) == 1 or len(under(run, columns)) < 2:
        return [run]
    if any(len(header.span) > 1 for place in parts for header in stacks[place][:1]):
        return [run]
    for place, part in parts.items():
        marks = [columns[place], *(header.runs[0] for header in stacks[place][:1])]
        offsets = [
            offset
            for mark in marks
            for offset in (part.left - mark.left, part.centre - mark.centre, part.right - mark.right)
        ]
        is_lowest = not any(stacks)
        if min(map(abs, offsets)) > (1.2 if is_lowest else 0.6) * run.size:
            if not all(typeset.is_figure(other.text) for other in parts.values()):
                return [run]
    return list(parts.values())


def _shared(
    runs: list[Run],
    span: range,
    columns: Sequence[Rect],
    stacks: list[list[_Header]],
    is_ruled: bool,
) -> Iterator[tuple[Run, range]]:
    """Shares columns out among texts: evenly if the headers below repeat, else by their middles."""
    below = [stacks[n][0].runs[-1].text if stacks[n] else str(n) for n in span]
    own = [nearest(run, columns) for run in runs]
    # The first lines of wrapped headers repeat too, but spanning ones differ.
    are_spanning = len({run.text for run in runs}) > 1 or (is_ruled and len(runs) > 1)
    are_spanning &= not any(_is_first_line(run, stacks[n]) for run, n in zip(runs, own, strict=True))
    for size in range(len(span) // len(runs), 1, -1):
        for start in range(len(span) - size * len(runs) + 1):
            names = below[start : start + size * len(runs)]
            shares = [span[start + n * size :][:size] for n in range(len(runs))]
            repeats = are_spanning and names == names[:size] * len(runs) and len(set(names)) > 1
            if repeats and all(at in share for at, share in zip(own, shares, strict=True)):
                yield from zip(runs, shares, strict=True)
                return
    free = span.start
    for index, run in enumerate(runs):
        covered = under(run, columns) or [own[index]]
        following = runs[index + 1 : index + 2]
        stop = min([span.stop, *((under(r, columns) or [own[index + 1]])[0] for r in following)])
        share = range(own[index], own[index] + 1)
        if is_ruled or _stands_over_several(run, columns, stacks):
            share = _centred(run, range(free, stop), covered, columns, stacks) or share
        free = share.stop
        yield run, share


def _is_first_line(run: Run, stack: list[_Header]) -> bool:
    below = stack[0].runs[0] if stack and len(stack[0].span) == 1 else None
    is_tight = below and below.base - run.base < 1.3 * run.size
    return bool(below and is_tight and typeset.starts_lower(below.text) and below.length < 4)


def _stands_over_several(run: Run, columns: Sequence[Rect], stacks: list[list[_Header]]) -> bool:
    """Not the first line of one column's header, which is aligned with the line below it."""
    stack = stacks[nearest(run, columns)]
    if not stack:
        return sum(columns[n].overlap(run) > run.size for n in under(run, columns)) > 1
    line = stack[0].runs[0]
    offsets = (run.left - line.left, run.centre - line.centre, run.right - line.right)
    return min(map(abs, offsets)) > 0.6 * run.size or len(stack[0].span) > 1


def _centred(
    run: Run, free: range, covered: list[int], columns: Sequence[Rect], stacks: list[list[_Header]]
) -> range | None:
    """The widest set of columns that a text is centred over, or else those that it covers."""
    stack = stacks[nearest(run, columns)]
    if stack and len(stack[0].span) > 1 and abs(stack[0].runs[0].centre - run.centre) < run.size:
        if run.base > stack[0].runs[0].base - 1.4 * run.size:
            return stack[0].span
    extents = [
        around([column, *(h.runs[-1] for h in stack[-1:] if len(h.span) == 1)])
        for column, stack in zip(columns, stacks, strict=True)
    ]
    options = [
        (abs((extents[first].left + extents[last].right) / 2 - run.centre), range(first, last + 1))
        for first in range(free.start, covered[0] + 1)
        for last in range(covered[-1], free.stop)
    ]
    close = [span for offset, span in options if offset < 1.2 * run.size]
    return max(close, key=len) if close else min(options, key=lambda o: o[0], default=(0, None))[1]

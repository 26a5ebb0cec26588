"""Finds an unruled table's header lines, and makes rows of merged cells of them."""

from collections.abc import Sequence
from itertools import chain

from engine.ingest.pdf.geometry import Rect
from engine.ingest.pdf.page import Page
from engine.ingest.pdf.tables.found import Line, cell_text, is_data
from engine.ingest.pdf.tables.spans import Header, spans_of
from engine.ingest.tables.grid import GridCell, GridRow

MOST_LINES = 12


def header_length(lines: Sequence[Line], rules: Sequence[float]) -> int:
    """How many lines the header has, or 0 where nothing sets it apart."""
    top = lines[: MOST_LINES + 1]
    ruled = [
        n
        for n in range(1, len(top))
        if any(top[n - 1][0].base < y < top[n][0].middle for y in rules)
    ]
    bold = next((n for n, line in enumerate(lines) if not all(p.is_bold for p in line)), 0)
    while bold and len(lines[bold - 1]) == 1 and lines[bold - 1][0].left <= lines[bold][0].left + 1:
        bold -= 1
    is_only_rule = len(ruled) == 1 and ruled[0] <= len(lines) / 2
    first_data = next((n for n, line in enumerate(top) if is_data(line)), None)
    # A header may hold figures, such as ranges, on its last lines.
    if is_only_rule and (first_data is None or ruled[0] - first_data < (3 if first_data else 2)):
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
    stacks: list[list[Header]] = [[] for _ in columns]
    for line in reversed(lines):
        for run, span in spans_of(line, columns, stacks, page):
            below = stacks[span[0]][:1]
            if below and below[0].span == span:
                below[0].runs.insert(0, run)
            else:
                header = Header([run], span)
                for column in span:
                    stacks[column].insert(0, header)
    location = page.locate([word for run in chain(*lines) for word in run.words])
    rows, said = [], set[Header]()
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

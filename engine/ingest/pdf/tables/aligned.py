"""Reads a table whose cells are only lined up, with few rules or none."""

from collections.abc import Sequence
from itertools import chain, pairwise

from engine.ingest.pdf.geometry import Rect, bounds
from engine.ingest.pdf.page import UNSURE_TABLE, Page, Run, usual_size
from engine.ingest.pdf.tables.columns import columns_of, placed, under
from engine.ingest.pdf.tables.found import (
    FoundTable,
    Line,
    caveat_of,
    cell_text,
    indents,
)
from engine.ingest.pdf.tables.headers import header_length, header_rows
from engine.ingest.tables.grid import GridCell, GridRow
from engine.language import typeset

Cells = dict[int, list[Run]]
"""The pieces of a line or of a row, by column."""

# In font sizes: lines closer than this overlap, and lines further apart are not one cell's.
OVERLAPPING, LEADING = 0.85, 1.45
# The share of rows whose pieces may fit no column, in a table that is still trusted.
MISFITS = 0.1


def aligned_table(
    lines: Sequence[Line], page: Page, rules: Sequence[float], earlier: FoundTable | None
) -> FoundTable | None:
    """The table of these lines, in the columns of an earlier one that it may continue."""
    length = header_length(lines, rules)
    header, body = lines[:length], lines[length:]
    if earlier and not any(len(line) > 1 for line in body):
        header, body = [], lines
    columns = columns_of(body, header[-1] if header else [])
    if earlier and len(columns) < len(earlier.columns):
        columns = earlier.columns
    if len(columns) < 2 or not body:
        return None
    cells = [placed(line, columns) for line in body]
    misfits = sum(_is_misfit(line, columns) for line in cells)
    has_figures = any(typeset.is_figure(piece.text) for line in body for piece in line[1:])
    if misfits > 0.4 * sum(len(line) > 1 for line in body) and not has_figures:
        return None
    rows = _rows(_with_sections(cells, columns), columns, rules)
    steps = indents([row[0][0] if 0 in row else None for row in rows])
    grid = header_rows(header, columns, page) if header else []
    names = [tuple(row.cells[n].text for row in grid) for n in range(len(columns))]
    names = [name for name in names if any(name)]
    is_unsure = misfits > MISFITS * len(rows) or len(set(names)) < len(names)
    grid += [_grid_row(row, step, columns, page) for row, step in zip(rows, steps, strict=True)]
    runs = list(chain(*lines))
    caveat = caveat_of([word for run in runs for word in run.words])
    caveat = caveat or (UNSURE_TABLE if is_unsure else "")
    return FoundTable(*bounds(runs), page.number, usual_size(runs), columns, grid, caveat)


def _is_misfit(line: Cells, columns: Sequence[Rect]) -> bool:
    """Whether a line has two values in one column, or a piece that lies across two."""
    if len(line) == 1 and len(next(iter(line.values()))) == 1:
        return False
    return any(
        (place > 0 and len(cell) > 1 and sum(typeset.is_figure(run.text) for run in cell) != 1)
        or any(_lies_across(run, columns) for run in cell)
        for place, cell in line.items()
    )


def _lies_across(run: Run, columns: Sequence[Rect]) -> bool:
    return sum(columns[index].overlap(run) > run.size for index in under(run, columns)) > 1


def _with_sections(lines: list[Cells], columns: Sequence[Rect]) -> list[Cells]:
    """Words that stand alone over columns of figures name the rows below them."""
    balance = [0] * len(columns)
    for line in lines:
        for place, cell in line.items():
            balance[place] += 1 if typeset.is_value(cell[0].text) else -1
    moved = []
    for line in lines:
        place, cell = next(iter(line.items()))
        is_over_figures = balance[place] > 0 or _lies_across(cell[0], columns)
        is_section = len(line) == 1 and is_over_figures and not typeset.is_value(cell[0].text)
        moved.append({0: cell} if is_section else line)
    return moved


def _base(line: Cells) -> float:
    return max(run.base for cell in line.values() for run in cell)


def _clash(above: Cells, line: Cells) -> bool:
    """Whether both have a value in the same column, and so are two rows."""
    return any(
        typeset.is_value(cell[0].text) and typeset.is_value(above[place][-1].text)
        for place, cell in line.items()
        if place in above and not above[place][-1].text[1:].endswith(("-", "–"))
    )


def _rows(lines: list[Cells], columns: Sequence[Rect], rules: Sequence[float]) -> list[Cells]:
    """Gathers the lines of wrapped cells into rows."""
    size = usual_size(run for line in lines for cell in line.values() for run in cell)
    pairs = list(pairwise(lines))
    steps = [(_base(line) - _base(above)) / size for above, line in pairs]
    ruled = [any(_base(above) < y < _base(line) for y in rules) for above, line in pairs]
    # Neighbours that are surely two rows show what sets rows apart: rules, space, or nothing.
    sure = [n for n, pair in enumerate(pairs) if _clash(*pair) or _are_both_full(*pair, columns)]
    has_row_rules = sum(ruled) > 1 and sum(ruled[n] for n in sure) >= 0.7 * len(sure)
    row_step = min((steps[n] for n in sure), default=max(steps, default=0))
    rows = [dict(lines[0])]
    for n, (_, line) in enumerate(pairs):
        step = steps[n]
        # A label that is centred on its figures starts half a line above them.
        is_centred = min(steps[n : n + 2]) < OVERLAPPING < step and not has_row_rules
        is_label = 0 in line and not typeset.starts_lower(line[0][0].text)
        is_parted = ruled[n] or (is_centred and is_label and len(rows[-1]) > len(line))
        is_close = step < OVERLAPPING or step < min(LEADING, 0.88 * row_step)
        wraps = (
            has_row_rules or is_close or (step < LEADING + 0.2 and _wraps(rows[-1], line, columns))
        )
        if wraps and not is_parted and not _clash(rows[-1], line) and _is_alike(rows[-1], line):
            for place, cell in line.items():
                rows[-1][place] = rows[-1].get(place, []) + cell
        else:
            rows.append(dict(line))
    return rows


def _is_alike(row: Cells, line: Cells) -> bool:
    return 0 not in row or 0 not in line or row[0][-1].is_bold == line[0][0].is_bold


def _are_both_full(above: Cells, line: Cells, columns: Sequence[Rect]) -> bool:
    opens = not any(typeset.starts_lower(cell[0].text) for cell in line.values())
    return opens and len(above) == len(line) == len(columns)


def _wraps(row: Cells, line: Cells, columns: Sequence[Rect]) -> bool:
    """Whether the words of a line go on from those above, where spacing does not tell."""
    if any(
        typeset.is_figure(cell[0].text) for place, cell in line.items() if place and 0 not in line
    ):
        return len(row) == 1 and 0 in row
    if 0 not in line:
        return all(place in row and _is_full(row, line, place, columns) for place in line)
    if 0 not in row:
        return False
    label, rest = row[0][-1], line[0][0]
    if len(line) == len(row) == len(columns):
        return all(_runs_on(row[place], line[place][0]) for place in line)
    if label.text.endswith(":"):
        return False
    if typeset.breaks_off(label.text) or label.text.count("(") > label.text.count(")"):
        return True
    is_rest = typeset.starts_lower(rest.text) or rest.text.startswith("(")
    return is_rest and _is_full(row, line, 0, columns)


def _runs_on(cell: list[Run], rest: Run) -> bool:
    """Whether a cell opens a sentence, and the piece below goes on with it."""
    is_open = cell[-1].length > 2 and not typeset.ends_sentence(cell[-1].text)
    goes_on = typeset.starts_lower(rest.text) or typeset.breaks_off(cell[-1].text)
    return is_open and goes_on and not typeset.starts_lower(cell[0].text)


def _is_full(row: Cells, line: Cells, place: int, columns: Sequence[Rect]) -> bool:
    """Whether the next word had no room on the line above."""
    above, word = row[place][-1], line[place][0].words[0]
    return above.right + word.width + 2 * word.size > columns[place].right


def _grid_row(row: Cells, indent: int, columns: Sequence[Rect], page: Page) -> GridRow:
    words = {place: [word for run in cell for word in run.words] for place, cell in row.items()}
    cells = [
        GridCell(cell_text(words[n]), is_bold=row[n][0].is_bold, indent=0 if n else indent)
        if n in row
        else GridCell()
        for n in range(len(columns))
    ]
    return GridRow(cells, page.locate(list(chain(*words.values()))))

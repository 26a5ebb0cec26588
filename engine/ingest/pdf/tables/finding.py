"""Finds which lines of a column of text make up tables, by how their pieces line up."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from engine.ingest.pdf.geometry import Rect, around
from engine.ingest.pdf.page import Page, Run, joined
from engine.ingest.pdf.tables.aligned import aligned_table
from engine.ingest.pdf.tables.columns import fits
from engine.ingest.pdf.tables.found import FoundTable, Line, is_data, pieces
from engine.language import typeset

# In font sizes: the most white space between two rows, and between rows that are all tall.
WIDEST_GAP, WIDEST_UNDER_HEADER = 3.2, 6
MOST_HEADER_LINES, MOST_LONE_LINES = 4, 12


def with_tables(
    lines: Sequence[list[Run]], page: Page, earlier: FoundTable | None
) -> Iterator[Run | FoundTable]:
    """Each line as one run, or as part of a table. The first lines may continue an earlier one."""
    cut = [_cut(line, page) for line in lines]
    done = start = 0
    while start < len(lines):
        if len(cut[start]) < 2:
            start += 1
            continue
        end = _last_row(cut, start) + 1
        rules = _rules_across(cut[start:end], page)
        first = start - _header_lines_above(cut[done:start], cut[start:end], rules, page)
        last = end + _wrapped_lines_below(cut[start:end], cut[end:], rules)
        goes_on = (
            earlier if earlier and start < 2 and fits(cut[start:end], earlier.columns) else None
        )
        is_announced = any(typeset.TABLE_CAPTION.match(line[0].text) for line in cut[:first][-3:])
        is_table = goes_on or _is_table(cut[start:end], rules, is_announced)
        if is_table and (table := aligned_table(cut[first:last], page, rules, goes_on)):
            yield from map(joined, lines[done:first])
            yield table
            done = end = last
        start = end
    yield from map(joined, lines[done:])


def _cut(line: list[Run], page: Page) -> Line:
    """A form's line, a caption, and an item after its marker are each one piece."""
    whole = joined(line)
    if whole.is_field or typeset.CAPTION.match(whole.text):
        return [whole]
    if len(line) == 2 and line[1].length > 3 and typeset.MARKER.fullmatch(line[0].text):
        return [whole]
    return pieces(line, page.drawings.verticals) or [whole]


def _last_row(lines: Sequence[Line], start: int) -> int:
    last, box, has_data = start, around(lines[start]), is_data(lines[start])
    widest, below = WIDEST_GAP, lines[start + 1 : start + 2]
    if len(lines[start]) > 2 and _is_header(lines[start], below):
        first_gap = (around(below[0]).top - box.bottom) / lines[start][0].size
        widest = max(widest, min(WIDEST_UNDER_HEADER, first_gap + 0.2))
    for index in range(start + 1, len(lines)):
        line, size = lines[index], lines[last][0].size
        gap = (around(line).top - around(lines[index - 1]).bottom) / size
        if gap > widest or index - last > MOST_LONE_LINES:
            break
        if len(line) == 1:
            if _interrupts(line[0], lines[last], box):
                break
            continue
        is_apart = gap > 1.5 or (index - last > 1 and lines[index - 1][0].left <= box.left + size)
        if has_data and is_apart and _is_header(line, lines[index + 1 : index + 2]):
            break
        last, box, has_data = index, around([box, *line]), has_data or is_data(line)
    return last


def _is_header(line: Line, following: Sequence[Line]) -> bool:
    is_named = not any(
        typeset.is_value(piece.text) and not typeset.YEAR.fullmatch(piece.text) for piece in line
    )
    return is_named and not typeset.starts_lower(line[-1].text) and any(map(is_data, following))


def _interrupts(run: Run, row: Line, box: Rect) -> bool:
    """Whether a lone piece is prose, a heading or a note, and not a label or a wrapped cell."""
    if typeset.CAPTION.match(run.text) or typeset.NOTE.match(run.text) or run.is_field:
        return True
    if run.size > 1.2 * max(piece.size for piece in row):
        return True
    crossed = sum(run.overlap(piece) > 0 for piece in row)
    if crossed < 2 and not (run.left < row[0].right and run.right > row[1].left):
        return False
    is_long = run.length > 7 and run.width > 0.6 * box.width
    return typeset.ends_sentence(run.text) or (is_long and not run.is_bold)


def _rules_across(rows: Sequence[Line], page: Page) -> list[float]:
    """The heights of the rules that run the table's whole width."""
    box = around(chain(*rows))
    return [
        rule.top
        for rule in page.drawings.horizontals
        if rule.overlap(box) > 0.85 * box.width and rule.left < box.left + 2 * rows[0][0].size
    ]


def _header_lines_above(
    above: Sequence[Line], rows: Sequence[Line], rules: list[float], page: Page
) -> int:
    """How many lone pieces above the first row are the top of its header."""
    box, below, size = around(chain(*rows)), around(rows[0]), rows[0][0].size
    label_end = min(row[0].right for row in rows if row[0].left < box.left + 3 * size)
    count = 0
    for number, line in enumerate(reversed(above[-MOST_HEADER_LINES:]), start=1):
        run = joined(line)
        if any(run.middle < y < below.middle for y in rules):
            return number - 1
        is_text = typeset.ends_sentence(run.text) or typeset.CAPTION.match(run.text)
        if (
            is_text
            or run.is_field
            or run.length > 10
            or below.top - run.bottom > 1.5 * size
            or run.size > 1.2 * size
        ):
            return count
        is_underlined = any(
            run.middle < rule.top < below.middle and rule.overlap(run) > 0
            for rule in page.drawings.horizontals
        )
        is_title = abs(run.centre - box.centre) < size or run.text.startswith("(")
        if count == number - 1 and run.left > label_end and (is_underlined or not is_title):
            count = number
        below = run
    is_closed = any(0 < below.top - y < size for y in rules)
    return min(len(above), MOST_HEADER_LINES) if is_closed else count


def _wrapped_lines_below(rows: Sequence[Line], below: Sequence[Line], rules: list[float]) -> int:
    """How many lone pieces under the last row are the rest of its cells."""
    last, count = rows[-1], 0
    above = around(last)
    for line in below[:MOST_LONE_LINES]:
        run = line[0]
        if len(line) > 1 or _interrupts(run, last, around(chain(*rows))):
            break
        if any(above.middle < y < run.middle for y in rules) or abs(run.size - last[0].size) > 0.5:
            break
        is_inside = run.left > last[0].right or any(
            0 < y - run.base < 2.5 * run.size for y in rules
        )
        is_inside &= not any(typeset.is_value(p.text) for p in last if p.overlap(run) > 0)
        is_beside = run.middle < above.bottom + 0.2 * run.size
        is_wrapped = is_inside or is_beside or typeset.starts_lower(run.text)
        if run.top - above.bottom > 0.5 * run.size or not is_wrapped:
            break
        above, count = run, count + 1
    return count


def _is_table(lines: Sequence[Line], rules: list[float], is_announced: bool) -> bool:
    """Two columns of words are a table only if a header, a rule or a caption says so."""
    rows = [line for line in lines if len(line) > 1]
    if len(rows) < 2:
        return False
    labels = sum(bool(typeset.LABEL.fullmatch(row[0].text)) for row in rows)
    is_wide = 2 * sum(len(row) > 2 for row in rows) > len(rows)
    if not is_wide and (2 * labels > len(rows) or all(_is_numbered_text(row) for row in rows)):
        return False
    box = around(chain(*rows))
    is_ruled = any(box.top < y < box.bottom for y in rules)
    has_header = all(p.is_bold for p in rows[0]) and not all(p.is_bold for p in rows[-1])
    data = sum(map(is_data, rows))
    if is_ruled or is_announced or has_header or data >= 2 or _heads_figures(*rows[:2]):
        return True
    runs_on = sum(typeset.starts_lower(b.text) for row in rows for _, b in pairwise(row))
    is_prose = runs_on > 0.5 * sum(len(row) - 1 for row in rows) and len(rows) < 4
    is_short = all(piece.length < 4 for piece in rows[0]) and len(rows) > 3
    return not is_prose and ((is_wide and (len(rows) > 2 or data > 0)) or is_short)


def _heads_figures(header: Line, row: Line) -> bool:
    """Whether short names stand over each piece of a row of figures."""
    is_short = all(piece.length < 4 for piece in header)
    is_over = all(sum(piece.overlap(name) > 0 for name in header) == 1 for piece in row[1:])
    return is_short and is_over and _is_header(header, [row])


def _is_numbered_text(row: Line) -> bool:
    number = typeset.MARKER.fullmatch(row[0].text) or typeset.SECTION_NUMBER.fullmatch(row[0].text)
    return bool(number) and not typeset.is_value(row[1].text)

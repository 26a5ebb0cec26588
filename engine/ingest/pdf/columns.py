"""Puts a page's runs in reading order, by finding the gutters between its columns of text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.ingest.pdf.geometry import Rect, around, merged, split_where
from engine.ingest.pdf.page import Run, joined, lines_of, usual_size
from engine.language import typeset

# In font sizes.
NARROWEST_GUTTER = 0.5
EDGES: tuple[Callable[[Rect], float], ...] = (
    lambda cell: cell.top,
    lambda cell: cell.middle,
    lambda cell: cell.bottom,
)


class _Gutter(NamedTuple):
    """White space at `x`, and the runs that stand on both sides of it, from the top."""

    x: float
    runs: list[Run]

    def sides(self) -> tuple[list[Run], list[Run]]:
        left = [run for run in self.runs if run.centre < self.x]
        return left, [run for run in self.runs if run.centre >= self.x]

    def nearest(self) -> tuple[list[Run], list[Run]]:
        """The runs of the one column on each side."""
        left, right = self.sides()
        start = merged((run.left, run.right) for run in left)[-1][0]
        end = merged((run.left, run.right) for run in right)[0][1]
        return [run for run in left if run.left >= start], [r for r in right if r.right <= end]

    def has_two_sides(self) -> bool:
        left, right = self.sides()
        if not (left and right):
            return False
        return around(left).top < around(right).bottom and around(right).top < around(left).bottom


def regions(runs: Sequence[Run], rules: Sequence[Rect]) -> Iterator[list[Run]]:
    """The runs in groups that are each read from the top down, in the order of reading.

    A run without words stands for a table or a chart.
    """
    waiting = [sorted(runs, key=lambda run: run.middle)]
    while waiting:
        part = waiting.pop()
        if gutter := _tallest_gutter(part, rules):
            start, end = part.index(gutter.runs[0]), part.index(gutter.runs[-1]) + 1
            waiting += filter(None, [part[end:], *gutter.sides()[::-1], part[:start]])
        elif part:
            yield part


def _tallest_gutter(runs: list[Run], rules: Sequence[Rect]) -> _Gutter | None:
    in_tables = set[Run]()
    for gutter in sorted(_gaps(runs), key=lambda gutter: -around(gutter.runs).height):
        left, right = gutter.nearest()
        if all(sum(run in in_tables for run in side) > 0.7 * len(side) for side in (left, right)):
            continue
        box = around(gutter.runs)
        across = [
            rule.top
            for rule in rules
            if rule.left < gutter.x - 20 and rule.right > gutter.x + 20
            if box.top < rule.top < box.bottom
        ]
        if not _parts_columns(gutter, len(across)):
            in_tables.update(left, right)
            continue
        for _, between in groupby(gutter.runs, lambda run: sum(y < run.middle for y in across)):
            part = _trimmed(_Gutter(gutter.x, list(between)), runs)
            if part.has_two_sides() and _parts_columns(part, 0):
                return part
    return None


def _gaps(runs: list[Run]) -> Iterator[_Gutter]:
    """Each stretch of white space beside a line of several words."""
    width = NARROWEST_GUTTER * usual_size(runs)
    wordy = [run for run in runs if run.length > 2]
    places = {int(run.left - width) - 1 for run in wordy} | {int(run.right) + 1 for run in wordy}
    first_end = min((run.right for run in runs), default=0)
    last_start = max((run.left for run in runs), default=0)
    seen = set[tuple[Run, Run, int]]()
    for x in sorted(place for place in places if first_end <= place <= last_start - width):
        for crosses, group in groupby(runs, lambda run: run.left < x + width and run.right > x):
            if not crosses and len(stretch := list(group)) > 2:
                gutter = _Gutter(x + width / 2, stretch)
                key = stretch[0], stretch[-1], sum(run.right <= x for run in stretch)
                if key not in seen and gutter.has_two_sides():
                    yield gutter
                seen.add(key)


def _trimmed(gutter: _Gutter, everything: list[Run]) -> _Gutter:
    """Leaves out what only happens to clear the gutter: a table's rows, a heading, a date."""
    bands = split_where(gutter.runs, lambda a, b: b.top >= a.bottom - 0.2 * min(a.size, b.size))

    def is_row(band: list[Run]) -> bool:
        return len(band) > 2 and all(0 < len(run.words) < 5 for run in band) and len(sides(band)) > 1

    def sides(band: list[Run]) -> set[bool]:
        return {run.centre > gutter.x for run in band}

    for end in (0, -1):
        while len(bands) > 2 and is_row(bands[end]):
            bands.pop(end)
    if len(bands) > 2 and sides(bands[0]) == {True} and _gap(bands[0], bands[1]) > 0.8:
        bands.pop(0)
    following = everything[everything.index(gutter.runs[-1]) + 1 :][:1]
    for count in (1, 2, 3):
        if len(bands) > count and all(sides(band) == {False} for band in bands[-count:]):
            above = _gap(bands[-count - 1], bands[-count])
            is_heading = following and above > max(0.8, _gap(bands[-1], following))
            if is_heading and not typeset.starts_lower(bands[-count][0].text):
                del bands[-count:]
                break
    return _Gutter(gutter.x, [run for band in bands for run in band])


def _gap(above: list[Run], below: list[Run]) -> float:
    return (around(below).top - around(above).bottom) / (below[0].size or above[0].size or 10)


def _parts_columns(gutter: _Gutter, rules_across: int) -> bool:
    """Whether the two sides are read one after the other, and not row by row as a table's are."""
    nearest = gutter.nearest()
    left, right = ([joined(line) for line in lines_of(r for r in s if r.words)] for s in nearest)
    if any(not run.words for side in nearest for run in side):
        return True
    if all(typeset.LABEL.fullmatch(run.text) or typeset.MARKER.fullmatch(run.text) for run in left):
        return False
    orders = [[word.order for run in side for word in run.words] for side in gutter.sides()]
    is_drawn_apart = max(orders[0]) < min(orders[1]) or max(orders[1]) < min(orders[0])
    cells = _cells(left), _cells(right)
    if _flows(left) and _flows(right):
        has_header = all(len(side[0]) == 1 and side[0][0].length < 5 for side in cells)
        is_table = (has_header or rules_across > 1) and not is_drawn_apart
        return not (is_table and _are_level(*cells, most_between=4))
    for prose, other in ((left, right), (right, left)):
        if _flows(prose) and any(". " in run.text or typeset.ends_sentence(run.text) for run in prose):
            if len(other) == 1:
                return other[0].length > 2 or typeset.ends_sentence(other[0].text)
            return not _are_level(*cells, most_between=4 if len(prose) > len(other) else 1.5)
    has_values = any(typeset.is_value(run.text) for run in (*left, *right))
    is_pair = len(nearest[0]) + len(nearest[1]) == len(gutter.runs) and min(len(left), len(right)) > 1
    is_level = _are_level(*cells, most_between=1.2)
    return is_drawn_apart and is_pair and not has_values and not is_level


def _flows(lines: list[Run]) -> bool:
    """Whether the lines are prose, or the items of a list."""
    widest = max(line.width for line in lines)
    wrapped = sum(
        a.length > 2
        and a.width > 0.6 * widest
        and (typeset.starts_lower(b.text) or (a.length > 5 and not a.text.istitle()))
        for a, b in pairwise(lines)
    )
    whole = sum(
        (line.length > 3 and typeset.ends_sentence(line.text)) or line.text[0] in typeset.BULLETS
        for line in lines
    )
    return len(lines) > 1 and (wrapped + whole >= 0.4 * len(lines) or wrapped > 5)


def _cells(lines: list[Run]) -> list[list[Run]]:
    """The lines in the groups that would be cells, if they were a table's."""
    widest = max(line.width for line in lines)

    def is_break(above: Run, line: Run) -> bool:
        is_full = above.length > 3 and above.width > 0.75 * widest
        wraps = typeset.starts_lower(line.text) or (is_full and not typeset.ends_sentence(above.text))
        return not wraps or line.base - above.base > 1.6 * line.size

    return split_where(lines, is_break)


def _are_level(left: list[list[Run]], right: list[list[Run]], most_between: float) -> bool:
    """Whether nearly every cell of the sparser side is level with one of the other."""
    few, many = ([around(cell) for cell in side] for side in sorted((left, right), key=len))
    prose_is_sparse = sum(map(len, min(left, right, key=len))) > 2.5 * len(few)
    if len(few) < 2 or len(many) > (1.5 if prose_is_sparse else most_between) * len(few) + 1:
        return False
    tolerance = 0.4 * left[0][0].size
    return any(
        sum(any(abs(edge(cell) - edge(other)) < tolerance for other in many) for cell in few)
        >= max(2, 0.7 * len(few))
        for edge in EDGES
    )

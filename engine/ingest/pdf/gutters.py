"""Tells a gutter between columns of text from a gap between the columns of a table."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from engine.ingest.pdf.geometry import Rect, around, merged, split_where
from engine.ingest.pdf.page import Run, joined, lines_of
from engine.language import typeset

EDGES: tuple[Callable[[Rect], float], ...] = (
    lambda cell: cell.top,
    lambda cell: cell.middle,
    lambda cell: cell.bottom,
)


class Gutter(NamedTuple):
    """White space at `x`, and the runs that stand on both sides of it, from the top."""

    x: float
    runs: list[Run]

    def sides(self) -> tuple[list[Run], list[Run]]:
        """The runs on its left, and those on its right."""
        left = [run for run in self.runs if run.centre < self.x]
        return left, [run for run in self.runs if run.centre >= self.x]

    def nearest(self) -> tuple[list[Run], list[Run]]:
        """The runs of the one column on each side."""
        left, right = self.sides()
        start = merged((run.left, run.right) for run in left)[-1][0]
        end = merged((run.left, run.right) for run in right)[0][1]
        return [run for run in left if run.left >= start], [r for r in right if r.right <= end]

    def is_drawn_apart(self) -> bool:
        """Whether the file draws all of one side before the other."""
        left, right = ([run.words[0].order for run in side if run.words] for side in self.sides())
        return not (left and right) or max(left) < min(right) or max(right) < min(left)

    def has_two_sides(self) -> bool:
        """Whether anything on its left stands beside anything on its right."""
        left, right = self.sides()
        if not (left and right):
            return False
        return around(left).top < around(right).bottom and around(right).top < around(left).bottom


def parts_columns(gutter: Gutter, rules_across: int) -> bool:
    """Whether the two sides are read one after the other, and not row by row as a table's are."""
    nearest = gutter.nearest()
    left, right = ([joined(line) for line in lines_of(r for r in s if r.words)] for s in nearest)
    for side, other in (nearest, nearest[::-1]):
        floats = (run for run in side if not run.words)
        if any(one.top < run.middle < one.bottom for one in floats for run in other):
            return True
    if not (left and right):
        return False
    if all(typeset.LABEL.fullmatch(run.text) or typeset.MARKER.fullmatch(run.text) for run in left):
        return False
    bases = {round(run.base) for run in left}
    if all(typeset.is_value(run.text) and round(run.base) in bases for run in right):
        return False
    is_drawn_apart = gutter.is_drawn_apart()
    cells = _cells(left), _cells(right)
    if _flows(left) and _flows(right):
        has_header = all(len(side[0]) == 1 and side[0][0].length < 5 for side in cells)
        has_header = has_header and max(map(len, cells)) > 2  # Over one paragraph, a heading.
        is_table = (has_header or rules_across > 1) and not is_drawn_apart
        return not (is_table and _are_level(*cells, most_between=4))
    for prose, other in ((left, right), (right, left)):
        if _flows(prose) and any(
            ". " in run.text or typeset.ends_sentence(run.text) for run in prose
        ):
            if len(other) == 1:
                return other[0].length > 2 or typeset.ends_sentence(other[0].text)
            return not _are_level(*cells, most_between=4 if len(prose) > len(other) else 1.5)
    has_values = any(typeset.is_value(run.text) for run in (*left, *right))
    is_pair = (
        len(nearest[0]) + len(nearest[1]) == len(gutter.runs) and min(len(left), len(right)) > 1
    )
    is_level = _are_level(*cells, most_between=1.2)
    return is_drawn_apart and is_pair and not has_values and not is_level


def _flows(lines: list[Run]) -> bool:
    """Whether the lines are prose, or the items of a list."""
    widest = max(line.width for line in lines)
    # In words. Lines that end with a stop are taken for prose even in a narrow column.
    fewest, longest_label = (2, 3) if typeset.ends_sentence(lines[-1].text) else (3, 5)

    def wraps(above: Run, line: Run) -> bool:
        runs_on = typeset.starts_lower(line.text) or typeset.breaks_off(above.text)
        is_long = above.length > longest_label and not above.text.istitle()
        return above.length >= fewest and above.width > 0.6 * widest and (runs_on or is_long)

    wrapped = sum(wraps(*pair) for pair in pairwise(lines))
    whole = sum(
        (line.length > 3 and typeset.ends_sentence(line.text)) or line.text[0] in typeset.BULLETS
        for line in lines
    )
    return len(lines) > 1 and (wrapped + whole >= 0.4 * len(lines) or wrapped > 5)


def _cells(lines: list[Run]) -> list[list[Run]]:
    """The lines in the groups that would be cells, if they were a table's."""
    widest = max(line.width for line in lines)
    steps = [b.base - a.base for a, b in pairwise(lines) if typeset.starts_lower(b.text)]
    spacing = min(steps) if steps and not typeset.starts_lower(lines[0].text) else 0

    def is_break(above: Run, line: Run) -> bool:
        is_full = above.length > 3 and above.width > 0.75 * widest
        runs_on = typeset.starts_lower(line.text) or typeset.breaks_off(above.text)
        wraps = runs_on or (is_full and not typeset.ends_sentence(above.text))
        return not wraps or line.base - above.base > max(1.6 * line.size, 1.1 * spacing)

    return split_where(lines, is_break)


def _are_level(left: list[list[Run]], right: list[list[Run]], most_between: float) -> bool:
    """Whether nearly every cell of the sparser side is level with one of the other."""
    sparser, denser = (left, right) if len(left) <= len(right) else (right, left)
    few, many = ([around(cell) for cell in side] for side in (sparser, denser))
    prose_is_sparse = sum(len(cell) for cell in sparser) > 2.5 * len(few)
    if len(few) < 2 or len(many) > (1.5 if prose_is_sparse else most_between) * len(few) + 1:
        return False
    tolerance = 0.4 * left[0][0].size
    return any(
        sum(any(abs(edge(cell) - edge(other)) < tolerance for other in many) for cell in few)
        >= max(2, 0.7 * len(few))
        for edge in EDGES
    )

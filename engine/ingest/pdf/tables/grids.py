"""Finds the sets of ruled lines that are joined to each other."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from engine.ingest.pdf.geometry import Rect, around

# In points: rules this close touch, or are one double rule.
TOUCHING = 3.5
# More than this is a drawing, not a table.
MOST_RULES = 600


def grids_of(
    horizontals: Sequence[Rect], verticals: Sequence[Rect]
) -> list[tuple[list[Rect], list[Rect]]]:
    """The sets of rules that are joined to each other. The horizontals come from the top down."""
    verticals = sorted(verticals, key=lambda rule: -rule.height)[:MOST_RULES]
    heights = [rule.top for rule in horizontals]
    grids: list[tuple[set[Rect], list[Rect]]] = []
    for vertical in verticals:
        first = bisect_left(heights, vertical.top - TOUCHING)
        level = horizontals[first : bisect_right(heights, vertical.bottom + TOUCHING)]
        crossed = {rule for rule in level if rule.overlap(vertical) >= -TOUCHING}
        upright = [vertical]
        for grid in [grid for grid in grids if not crossed.isdisjoint(grid[0])]:
            grids.remove(grid)
            crossed |= grid[0]
            upright += grid[1]
        if crossed:
            grids.append((crossed, upright))
    # Cells that each have their own border make grids that only nearly touch.
    joined: list[tuple[Rect, list[Rect], list[Rect]]] = []
    for crossed, upright in grids:
        box, level = around([*crossed, *upright]), list(crossed)
        for other in [other for other in joined if _adjoin(other[0], box)]:
            joined.remove(other)
            box, level, upright = around([box, other[0]]), level + other[1], upright + other[2]
        joined.append((box, level, upright))
    return [(level, upright) for _, level, upright in joined if len(level) > 1]


def _adjoin(one: Rect, other: Rect) -> bool:
    return one.touches(other, TOUCHING) and not one.touches(other, -TOUCHING)

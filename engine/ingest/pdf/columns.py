"""Puts a page's runs in reading order, by finding the gutters between its columns of text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from engine.ingest.pdf.geometry import Rect, around, split_where
from engine.ingest.pdf.gutters import Gutter, parts_columns
from engine.ingest.pdf.page import Run, usual_size
from engine.language import typeset

# In font sizes.
NARROWEST_GUTTER, TALLEST_ROW = 0.5, 8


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


def _tallest_gutter(runs: list[Run], rules: Sequence[Rect]) -> Gutter | None:
    in_tables = set[Run]()
    # A gap that the first or last line of a column crosses is as tall as the true gutter.
    gaps = sorted(_gaps(runs), key=lambda gap: (-round(around(gap.runs).height), -len(gap.runs)))
    for gutter in gaps:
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
        row_height = box.height / (len(across) + 1) / usual_size(runs)
        has_ruled_rows = (
            len(across) > 1 and row_height < TALLEST_ROW and not gutter.is_drawn_apart()
        )
        if has_ruled_rows or not parts_columns(gutter, len(across)):
            in_tables.update(left, right)
            continue
        cuts = sorted([*across, *_section_breaks(gutter)])
        sections: list[list[Run]] = [[] for _ in range(len(cuts) + 1)]
        for run in gutter.runs:
            sections[bisect_left(cuts, run.middle)].append(run)
        parts = [_trimmed(Gutter(gutter.x, section), runs) for section in sections if section]
        for part in sorted(parts, key=lambda part: -len(part.runs)):
            if part.has_two_sides() and parts_columns(part, 0):
                return part
    return None


def _section_breaks(gutter: Gutter) -> Iterator[float]:
    """White space right across, where both columns above were drawn before anything below."""
    runs = [run for run in gutter.runs if run.words]
    bands = [n for n in range(4, len(runs)) if runs[n].top - runs[n - 1].bottom > runs[n - 1].size]
    for end in bands:
        section = Gutter(gutter.x, runs[:end])
        drawn_last = max(run.words[0].order for run in section.runs)
        is_before = drawn_last < min(run.words[0].order for run in runs[end:])
        if is_before and section.has_two_sides() and section.is_drawn_apart():
            yield runs[end].top
            return


def _gaps(runs: list[Run]) -> Iterator[Gutter]:
    """Each stretch of white space beside a line of several words."""
    width = NARROWEST_GUTTER * usual_size(runs)
    wordy = [run for run in runs if run.length > (1 if typeset.starts_lower(run.text) else 2)]
    places = {int(run.left - width) - 1 for run in wordy} | {int(run.right) + 1 for run in wordy}
    first_end = min((run.right for run in runs), default=0)
    last_start = max((run.left for run in runs), default=0)
    seen = set[tuple[Run, Run, int]]()
    for x in sorted(place for place in places if first_end <= place <= last_start - width):
        crossing = {run for run in runs if run.left < x + width and run.right > x}
        for crosses, group in groupby(runs, crossing.__contains__):
            if not crosses and len(stretch := list(group)) > 2:
                gutter = Gutter(x + width / 2, stretch)
                key = stretch[0], stretch[-1], sum(run.right <= x for run in stretch)
                if key not in seen and gutter.has_two_sides():
                    yield gutter
                seen.add(key)


def _trimmed(gutter: Gutter, everything: list[Run]) -> Gutter:
    """Leaves out what only happens to clear the gutter: a table's rows, a heading, a date."""
    bands = split_where(gutter.runs, lambda a, b: b.top >= a.bottom - 0.2 * min(a.size, b.size))

    def sides(band: list[Run]) -> set[bool]:
        return {run.centre > gutter.x for run in band}

    def is_row(band: list[Run]) -> bool:
        is_short = all(0 < len(run.words) < 5 for run in band)
        return len(band) > 2 and is_short and len(sides(band)) > 1

    for _ in ("top", "bottom"):
        rows = list(takewhile(is_row, bands))
        if sum(any(typeset.is_figure(run.text) for run in row) for row in rows) > 1:
            del bands[: len(rows)]
        bands.reverse()
    size = usual_size(gutter.runs)
    titles = [n for n, band in enumerate(bands[:3]) if any(run.size > 1.45 * size for run in band)]
    if titles and len(bands) > 4 and sides(bands[titles[0]]) == {False}:
        del bands[: titles[0] + 1]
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
    return Gutter(gutter.x, [run for band in bands for run in band])


def _gap(above: list[Run], below: list[Run]) -> float:
    return (around(below).top - around(above).bottom) / (below[0].size or above[0].size or 10)

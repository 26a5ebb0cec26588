"""Finds charts among a page's drawings, and the labels that belong to them."""

from collections.abc import Iterator, Sequence

from engine.ingest.pdf.geometry import Rect, around, clustered
from engine.ingest.pdf.page import Drawings, Run
from engine.language import typeset

# In points: the smallest chart, and how far its labels stand from it or from each other.
SMALLEST, REACH = 45, 14
FEWEST_BARS, FEWEST_LABELS, LONGEST_LABEL = 3, 4, 7
MOST_MARKS = 400
# Text that covers more of an area than this is what the area is for.
SPARSE = 0.2


def chart_labels(runs: Sequence[Run], drawings: Drawings) -> Iterator[list[Run]]:
    """The labels of each chart."""
    marks = [curve for curve in drawings.curves if max(curve.width, curve.height) > SMALLEST / 2]
    marks = sorted(marks, key=lambda mark: -mark.area)[:MOST_MARKS]
    taken = set[Run]()
    for area in _areas([*marks, *_bars(drawings.fills, runs)], drawings):
        inside = [run for run in runs if area.holds(run)]
        if min(area.width, area.height) < SMALLEST or _cover(inside) > SPARSE * area.area:
            continue
        labels = _labels(area, [run for run in runs if run not in taken])
        if len(labels) >= FEWEST_LABELS and any(c.isdigit() for run in labels for c in run.text):
            taken.update(labels)
            yield labels


def _cover(runs: Sequence[Rect]) -> float:
    return sum(run.area for run in runs)


def _bars(fills: Sequence[Rect], runs: Sequence[Run]) -> Iterator[Rect]:
    """Bars rise from one line, with gaps between, and are alike in breadth but not in length."""
    for angle in (0, 90):
        bars = [fill.rotated(angle) for fill in fills]
        for level in clustered(bars, lambda bar: bar.bottom, 0.5):
            for group in clustered(level, lambda bar: bar.width, 1):
                lengths = {round(bar.height / 2) for bar in group}
                places = {round(bar.left) for bar in group}
                if min(len(lengths), len(places)) >= FEWEST_BARS:
                    area = around(group).rotated(-angle)
                    if _cover([run for run in runs if area.holds(run)]) < SPARSE * _cover(group):
                        yield area


def _areas(marks: Sequence[Rect], drawings: Drawings) -> list[Rect]:
    """Marks that touch are one chart, with the axes and grid lines that touch them."""
    areas: list[Rect] = []
    rules = [*drawings.horizontals, *drawings.verticals]
    for mark in marks:
        if any(area.holds(mark) and area.area > mark.area for area in areas):
            continue
        frame = [
            axis
            for axis in drawings.verticals
            if axis.top <= mark.top + 2 and mark.bottom <= axis.bottom + 2 and axis.height < 400
            if axis.touches(mark, 3 * REACH)
        ]
        area = around([mark, *frame])
        for _ in range(2):
            longest = 2.5 * max(area.width, area.height)
            axes = (rule for rule in rules if rule.width + rule.height < longest)
            area = around([area, *(axis for axis in axes if axis.touches(area, REACH / 2))])
        touching = [other for other in areas if other.touches(area)]
        areas = [*(other for other in areas if other not in touching), around([area, *touching])]
    return areas


def _labels(area: Rect, runs: Sequence[Run]) -> list[Run]:
    prose = [run for run in runs if _is_text(run)]
    short = [
        run
        for run in runs
        if not _is_text(run) and not any(_is_next_line(run, line) for line in prose)
    ]
    labels = [run for run in short if area.touches(run, REACH)]
    largest = max((run.size for run in labels), default=0)
    reach = around([area, *labels])
    return [run for run in short if reach.touches(run, REACH * 0.7) and run.size <= largest]


def _is_text(run: Run) -> bool:
    words = sum(not typeset.is_figure(word) for word in run.text.split())
    if run.words[0].is_turned:
        return False
    is_sentence = words > 2 and typeset.ends_sentence(run.text)
    is_note = typeset.NOTE.match(run.text) or typeset.CAPTION.match(run.text)
    return words > LONGEST_LABEL or is_sentence or bool(is_note) or run.is_field


def _is_next_line(run: Run, line: Run) -> bool:
    is_alike = abs(run.size - line.size) < 0.3 and run.overlap(line) > 0
    return is_alike and abs(run.base - line.base) < 1.5 * run.size

"""Lays out a ranking's bars and a trend's line. Places are percentages, so any width will do."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.domain.computed import Chart, ChartPoint

MOST_BARS = 10
# With more than this many marked, as in "every year", only the first and last are named.
MOST_NAMED = 4


@dataclass(frozen=True)
class Bar:
    """A member's bar, which starts or ends at zero. `follows_others` says that some are skipped."""

    point: ChartPoint
    left: float
    width: float
    follows_others: bool


@dataclass(frozen=True)
class Dot:
    """A period's place on the line, from the left and from the top."""

    point: ChartPoint
    x: float
    y: float


@dataclass(frozen=True)
class Trend:
    """A line that runs from its `highest` point down to its `lowest`.

    `named` are the marked dots whose figures are spelled out. `zero` is set where it crosses zero.
    """

    dots: list[Dot]
    named: list[Dot]
    highest: ChartPoint
    lowest: ChartPoint
    zero: float | None


def lay_out_ranking(chart: Chart) -> list[Bar]:
    """The bars of the marked members and of the leaders, in their order."""
    points = chart.points
    wanted = sorted(range(len(points)), key=lambda place: not points[place].is_marked)
    places = sorted(wanted[:MOST_BARS])
    zero, *ends = _shares([0.0, *(points[place].value for place in places)])
    return [
        Bar(points[place], min(zero, end), round(abs(end - zero), 2), place > previous + 1)
        for (previous, place), end in zip(pairwise([-1, *places]), ends, strict=True)
    ]


def lay_out_trend(chart: Chart) -> Trend:
    """The line of a trend. Years keep their distances, so that missing ones do not bend it."""
    points = chart.points
    years = [int(point.label) for point in points if point.label.isdecimal()]
    has_years = len(years) == len(points) and all(one < next_ for one, next_ in pairwise(years))
    across = _shares(years if has_years else range(len(points)))
    values = [point.value for point in points]
    down = _shares([-value for value in values])
    dots = [Dot(*dot) for dot in zip(points, across, down, strict=True)]
    marked = [dot for dot in dots if dot.point.is_marked]
    top, bottom = max(values), min(values)
    return Trend(
        dots=dots,
        named=marked if len(marked) <= MOST_NAMED else [marked[0], marked[-1]],
        highest=points[values.index(top)],
        lowest=points[values.index(bottom)],
        zero=round(100 * top / (top - bottom), 2) if bottom < 0 < top else None,
    )


def _shares(values: Sequence[float]) -> list[float]:
    """Where each lies between the least, at 0, and the greatest, at 100."""
    least, span = min(values), max(values) - min(values)
    return [round(100 * (value - least) / span, 2) if span else 50.0 for value in values]

"""Rectangles on a page, in points from its top left corner."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Span = tuple[float, float]


@dataclass(slots=True, eq=False)
class Rect:
    """A rectangle. A ruled line is one with no height or no width."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        """From left to right."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """From top to bottom."""
        return self.bottom - self.top

    @property
    def area(self) -> float:
        """In square points."""
        return self.width * self.height

    @property
    def centre(self) -> float:
        """Halfway across."""
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    def holds(self, other: "Rect") -> bool:
        """Whether the other's midpoint is inside this one."""
        return self.top <= other.middle <= self.bottom and self.left <= other.centre <= self.right

    def overlap(self, other: "Rect") -> float:
        """How much width the two share. Where they share none, the gap as a negative number."""
        return min(self.right, other.right) - max(self.left, other.left)

    def touches(self, other: "Rect", margin: float = 0) -> bool:
        """Whether the two meet, or come within the margin of it."""
        is_level = self.top - margin <= other.bottom and other.top <= self.bottom + margin
        return is_level and self.overlap(other) >= -margin

    def rotated(self, degrees: float) -> "Rect":
        """Its bounds as seen by a reader of text that runs at this angle, clockwise."""
        if not degrees:
            return Rect(self.left, self.top, self.right, self.bottom)
        corners = ((x, y) for x in (self.left, self.right) for y in (self.top, self.bottom))
        return around_points(rotate(x, y, degrees) for x, y in corners)


def rotate(x: float, y: float, degrees: float) -> tuple[float, float]:
    """A point's distance along and below text that runs at this angle, clockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos + y * sin, y * cos - x * sin


def around_points(points: Iterable[tuple[float, float]]) -> Rect:
    """The smallest rectangle that holds the points."""
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def bounds(rects: Iterable[Rect]) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the rectangles together."""
    edges = [(rect.left, rect.top, rect.right, rect.bottom) for rect in rects]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def around(rects: Iterable[Rect]) -> Rect:
    """The smallest rectangle that holds the others."""
    return Rect(*bounds(rects))


def merged(spans: Iterable[Span], gap: float = 0) -> list[Span]:
    """The spans in order, with those that overlap or come within the gap made one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + gap:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def clustered(items: Iterable[T], place: Callable[[T], float], tolerance: float) -> list[list[T]]:
    """The items in order of place, in groups that lie within the tolerance of their first."""
    groups: list[list[T]] = []
    for item in sorted(items, key=place):
        if groups and place(item) - place(groups[-1][0]) <= tolerance:
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups


def split_where(items: Iterable[T], is_break: Callable[[T, T], bool]) -> list[list[T]]:
    """The items in groups, with a new one wherever there is a break between two neighbours."""
    groups: list[list[T]] = []
    for item in items:
        if groups and not is_break(groups[-1][-1], item):
            groups[-1].append(item)
        else:
            groups.append([item])
    return groups

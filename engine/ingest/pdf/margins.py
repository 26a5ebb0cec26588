"""The lines at the top and the bottom of a page, and whether other pages repeat them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from engine.ingest.pdf.geometry import around
from engine.ingest.pdf.page import Page, Run
from engine.language import typeset

NUMBER = re.compile(r"\d{1,9}")


@dataclass
class Margin:
    """The lines at the top or the bottom of a page from the outside in, and the one after them."""

    page: Page
    lines: list[list[Run]]
    edge: float
    body_size: float

    @property
    def is_first_top(self) -> bool:
        """Whether this is the top of the first page, where the title is."""
        return self.page.number == 1 and self.lines[0][0].base > self.edge

    def depth(self, run: Run) -> float:
        """How far in from the edge a run is, in points."""
        return abs(run.base - self.edge)

    def share(self, run: Run) -> float:
        """The same, as a share of the page's height."""
        return self.depth(run) / self.page.shown.rotated(self.page.angle).height

    def gap_after(self, index: int) -> float:
        """The white space between a line and the next one in, in font sizes."""
        if index + 1 == len(self.lines):
            return float("inf")
        line, inner = around(self.lines[index]), around(self.lines[index + 1])
        return max(inner.top - line.bottom, line.top - inner.bottom) / self.lines[index][0].size


def is_repeated(line: list[Run], margin: Margin, others: Sequence[Margin]) -> bool:
    """Whether most of a line is on another page at that height, but for its page number."""
    repeated = 0
    for run in line:
        tolerance = run.size * (2 if run.words[0].is_ocr else 0.7)
        is_elsewhere = any(
            abs(other.depth(twin) - margin.depth(run)) < tolerance
            and _is_same(run.text, twin.text, other.page.number - margin.page.number)
            for other in others
            for twin in chain(*other.lines)
        )
        if is_elsewhere:
            repeated += len(run.text)
        elif typeset.is_figure(run.text) and margin.page.number > 1:
            return False  # A table's row, whose label is also on another page.
    return 2 * repeated > sum(len(run.text) for run in line)


def _is_same(text: str, other: str, pages_on: int) -> bool:
    if NUMBER.sub("#", text).replace(" ", "") != NUMBER.sub("#", other).replace(" ", ""):
        return False
    numbers = zip(NUMBER.findall(text), NUMBER.findall(other), strict=True)
    return all(int(there) - int(here) in (0, pages_on) for here, there in numbers)

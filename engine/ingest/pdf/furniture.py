"""Takes running headers and footers, page numbers and line numbers off the pages."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from engine.domain.superscripts import RAISED
from engine.ingest.pdf.geometry import around
from engine.ingest.pdf.line_numbers import line_numbers
from engine.ingest.pdf.page import Page, Run, joined, lines_of, usual_size
from engine.language import typeset

# How many pages on each side a page is compared with, and how many lines of each margin.
NEIGHBOURS, MOST_LINES = 4, 5
# Shares of the page's height: where a repeated line may be, and one that is not repeated.
MARGIN, OUTER_MARGIN = 0.2, 0.09
NUMBER = re.compile(r"\d{1,9}")


@dataclass
class _Margin:
    """The lines at the top or the bottom of a page from the outside in, and the one after them."""

    page: Page
    lines: list[list[Run]]
    edge: float
    body_size: float

    @property
    def is_first_top(self) -> bool:
        return self.page.number == 1 and self.lines[0][0].base > self.edge

    def depth(self, run: Run) -> float:
        return abs(run.base - self.edge)

    def share(self, run: Run) -> float:
        return self.depth(run) / self.page.shown.rotated(self.page.angle).height

    def gap_after(self, index: int) -> float:
        """The white space between a line and the next one in, in font sizes."""
        if index + 1 == len(self.lines):
            return float("inf")
        line, inner = around(self.lines[index]), around(self.lines[index + 1])
        return max(inner.top - line.bottom, line.top - inner.bottom) / self.lines[index][0].size


def without_furniture(pages: Iterable[Page]) -> Iterator[Page]:
    """The pages with only their own text. Few are held at a time, as a file may have thousands."""
    window = deque[tuple[_Margin, _Margin] | None]([None] * NEIGHBOURS, 2 * NEIGHBOURS + 1)
    for margins in chain(map(_margins, pages), [None] * NEIGHBOURS):
        window.append(margins)
        if len(window) > 2 * NEIGHBOURS and (own := window[NEIGHBOURS]):
            page = own[0].page
            others = [pair for pair in window if pair and pair[0].page.number != page.number]
            gone = {run for n in (0, 1) for run in _running(own[n], [pair[n] for pair in others])}
            elsewhere = [run for pair in others for side in pair for run in chain(*side.lines)]
            texts = {NUMBER.sub("#", run.text) for run in elsewhere if run.length > 2}
            page.runs = [
                run
                for run in page.runs
                if run not in gone and not (run.words[0].is_turned and _is_among(run, texts))
            ]
            yield page


def _is_among(run: Run, texts: set[str]) -> bool:
    return NUMBER.sub("#", run.text) in texts


def _margins(page: Page) -> tuple[_Margin, _Margin]:
    numbers = set(line_numbers(page.runs))
    page.runs = [run for run in page.runs if run not in numbers]
    lines = lines_of(run for run in page.runs if not run.words[0].is_turned)
    paper, size = page.shown.rotated(page.angle), usual_size(page.runs)
    top = _Margin(page, lines[: MOST_LINES + 1], paper.top, size)
    return top, _Margin(page, lines[: -MOST_LINES - 2 : -1], paper.bottom, size)


def _running(margin: _Margin, others: Sequence[_Margin]) -> list[Run]:
    """The outer lines that are furniture, up to the last that stands apart from the text."""
    count = 0
    for index, line in enumerate(margin.lines[:MOST_LINES]):
        if _is_content(margin, index):
            break
        if not (_is_repeated(line, margin, others) or _is_marginal(margin, index, others)):
            break
        is_apart = margin.gap_after(index) > 0.6 or typeset.PAGE_NUMBER.fullmatch(joined(line).text)
        if is_apart or line[0].size < 0.9 * margin.lines[index + 1][0].size:
            count = index + 1
    return list(chain(*margin.lines[:count]))


def _is_content(margin: _Margin, index: int) -> bool:
    """Titles, footnotes and a table's rows are the page's own, even where they are repeated."""
    line = margin.lines[index]
    whole = joined(line)
    if typeset.PAGE_NUMBER.fullmatch(whole.text):
        return margin.share(whole) > MARGIN * (1.5 if index == 0 else 1)
    if margin.share(whole) > MARGIN or whole.is_field or typeset.TABLE_CAPTION.match(whole.text):
        return True
    if margin.is_first_top and whole.size > 1.25 * margin.body_size:
        return True
    if whole.text[0] in RAISED:
        return True
    if _is_table_row(line, margin.lines[index + 1 : index + 3], margin.gap_after(index)):
        return True
    is_sentence = typeset.ends_sentence(whole.text) and whole.size >= margin.body_size
    return is_sentence and margin.share(whole) > OUTER_MARGIN


def _is_table_row(line: list[Run], inner: Sequence[list[Run]], gap: float) -> bool:
    """Whether a line's pieces stand over the cells of the next lines, and as close as rows do."""
    rows = [row for row in inner if len(row) > 1 and any(cell.length < 6 for cell in row)]
    if len(line) < 2 or not rows:
        return False
    usual = 0.0
    if len(inner) > 1:
        usual = abs(inner[1][0].base - inner[0][0].base) / line[0].size - 1
    over = sum(any(run.overlap(cell) > -run.size for cell in chain(*rows)) for run in line)
    is_close = gap < (3 if len(line) > 3 else min(4, max(1.3, usual + 0.8)))
    return is_close and over >= max(2, len(line) - 1) and len(line) <= max(map(len, rows)) + 1


def _is_repeated(line: list[Run], margin: _Margin, others: Sequence[_Margin]) -> bool:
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


def _is_marginal(margin: _Margin, index: int, others: Sequence[_Margin]) -> bool:
    """A page number, or a line that stands alone where other pages have one too."""
    line = margin.lines[index]
    whole, gap = joined(line), margin.gap_after(index)
    if typeset.PAGE_NUMBER.fullmatch(whole.text):
        return gap > 0.8 and not typeset.YEAR.fullmatch(whole.text) and whole.text[-1] not in "%."
    if index or gap < 1 or (margin.is_first_top and whole.size > 1.25 * margin.body_size):
        return False
    if (
        typeset.PAGE_OF.search(whole.text)
        and whole.length < 16
        and not typeset.starts_lower(whole.text)
    ):
        return True
    if margin.share(whole) > OUTER_MARGIN or not others:
        return False
    if sum(typeset.is_figure(run.text) for run in line) > 1:
        return False
    is_in_small_print = whole.size <= margin.body_size and not whole.is_bold
    is_named = whole.length > 2 and (is_in_small_print or len(line) > 1)
    if is_named and any(_numbers_pages(margin, o) for o in others):
        return True
    is_plain = whole.size < 0.95 * margin.body_size or all(word.is_italic for word in whole.words)
    if margin.is_first_top or not is_plain or typeset.ends_sentence(whole.text):
        return False
    return not typeset.NOTE.match(whole.text) and any(
        other.lines
        and abs(other.depth(other.lines[0][0]) - margin.depth(whole)) < 2
        and other.gap_after(0) > 1
        for other in others
    )


def _numbers_pages(margin: _Margin, other: _Margin) -> bool:
    """Whether two pages' outermost lines start or end with numbers as far apart as the pages."""
    offsets = []
    for side in (margin, other):
        words = joined(side.lines[0]).text.split() if side.lines else [""]
        ends = [int(word) for word in (words[0], words[-1]) if NUMBER.fullmatch(word)]
        offsets.append({number - side.page.number for number in ends})
    is_level = bool(other.lines) and abs(other.lines[0][0].base - margin.lines[0][0].base) < 2
    return is_level and not offsets[0].isdisjoint(offsets[1])

"""Takes running headers and footers, page numbers and line numbers off the pages."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from engine.domain.superscripts import RAISED
from engine.ingest.pdf.line_numbers import line_numbers
from engine.ingest.pdf.margins import NUMBER, Margin, is_repeated
from engine.ingest.pdf.page import Page, Run, joined, lines_of, usual_size
from engine.language import typeset

# How many pages on each side a page is compared with, and how many lines of each margin.
NEIGHBOURS, MOST_LINES = 4, 5
# Shares of the page's height: where a repeated line may be, one that is not repeated, and one that
# has no white space to set it apart.
MARGIN, OUTER_MARGIN, EDGE = 0.2, 0.09, 0.06


def without_furniture(pages: Iterable[Page]) -> Iterator[Page]:
    """The pages with only their own text. Few are held at a time, as a file may have thousands."""
    window = deque[tuple[Margin, Margin] | None]([None] * NEIGHBOURS, 2 * NEIGHBOURS + 1)
    for margins in chain(map(_margins, pages), [None] * NEIGHBOURS):
        window.append(margins)
        if len(window) > 2 * NEIGHBOURS and (own := window[NEIGHBOURS]):
            page = own[0].page
            others = [pair for pair in window if pair and pair[0].page.number != page.number]
            gone = {run for n in (0, 1) for run in _running(own[n], [pair[n] for pair in others])}
            for n in (0, 1):
                for run in _doubtful(own[n], [pair[n] for pair in others], gone):
                    for word in run.words:
                        word.is_marginal = True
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


def _margins(page: Page) -> tuple[Margin, Margin]:
    numbers = set(line_numbers(page.runs))
    page.runs = [run for run in page.runs if run not in numbers]
    lines = lines_of(run for run in page.runs if not run.words[0].is_turned)
    paper, size = page.shown.rotated(page.angle), usual_size(page.runs)
    top = Margin(page, lines[: MOST_LINES + 1], paper.top, size)
    return top, Margin(page, lines[: -MOST_LINES - 2 : -1], paper.bottom, size)


def _running(margin: Margin, others: Sequence[Margin]) -> list[Run]:
    """The outer lines that are furniture, up to the last that stands apart from the text."""
    count = 0
    for index, line in enumerate(margin.lines[:MOST_LINES]):
        if _is_content(margin, index):
            break
        if not (is_repeated(line, margin, others) or _is_marginal(margin, index, others)):
            break
        is_apart = margin.gap_after(index) > 0.6 or typeset.PAGE_NUMBER.fullmatch(joined(line).text)
        if (
            is_apart
            or _is_at_edge(margin, index)
            or line[0].size < 0.9 * margin.lines[index + 1][0].size
        ):
            count = index + 1
    return list(chain(*margin.lines[:count]))


def _is_at_edge(margin: Margin, index: int) -> bool:
    """Whether a lone line of words is further out than a page's text goes, next to prose."""
    line, *inner = margin.lines[index : index + 2]
    is_prose = bool(inner) and len(inner[0]) == 1 and inner[0][0].length > 2
    return index == 0 and is_prose and margin.share(line[0]) < EDGE


def _doubtful(margin: Margin, others: Sequence[Margin], gone: set[Run]) -> list[Run]:
    """The outer lines that stay, but that a sentence may run past to reach the next page."""
    kept = [n for n, line in enumerate(margin.lines[:-1]) if line[0] not in gone][:2]
    for index in kept if others else ():
        runs = list(chain(*margin.lines[kept[0] : index + 1]))
        first, inner = joined(margin.lines[kept[0]]), joined(margin.lines[index + 1])
        gap = margin.gap_after(index)
        if gap < 1 or any(run.is_field for run in runs) or typeset.starts_lower(first.text):
            continue
        if all(is_repeated(margin.lines[n], margin, others) for n in range(kept[0], index + 1)):
            return runs
        if first.base > inner.base:
            is_stray = typeset.breaks_off(inner.text) and inner.length > 3
        else:
            is_open = typeset.ends_sentence(first.text) or typeset.breaks_off(first.text)
            is_stray = index == kept[0] and first.length < 10 and not is_open
        if is_stray and gap > 1.9 and margin.share(first) < OUTER_MARGIN:
            return runs
    return []


def _is_content(margin: Margin, index: int) -> bool:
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


def _is_marginal(margin: Margin, index: int, others: Sequence[Margin]) -> bool:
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


def _numbers_pages(margin: Margin, other: Margin) -> bool:
    """Whether two pages' outermost lines start or end with numbers as far apart as the pages."""
    offsets = []
    for side in (margin, other):
        words = joined(side.lines[0]).text.split() if side.lines else [""]
        ends = [int(word) for word in (words[0], words[-1]) if NUMBER.fullmatch(word)]
        offsets.append({number - side.page.number for number in ends})
    is_level = bool(other.lines) and abs(other.lines[0][0].base - margin.lines[0][0].base) < 2
    return is_level and not offsets[0].isdisjoint(offsets[1])

"""Finds the numbers in the margin of a transcript or a bill."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.ingest.pdf.geometry import around, clustered, split_where
from engine.ingest.pdf.page import Run, joined, lines_of
from engine.language import typeset

FEWEST_LINE_NUMBERS = 6


def line_numbers(runs: Sequence[Run]) -> Iterator[Run]:
    """Numbers that count a transcript's or a bill's lines. A table's ranks stand beside cells."""
    numbers = [run for run in runs if len(run.text) <= 4 and run.text.isdecimal()]
    for column in clustered(numbers, lambda run: run.centre, 9):
        column.sort(key=lambda run: run.base)
        for series in split_where(column, lambda a, b: int(b.text) - int(a.text) not in (1, 5)):
            if len(series) >= FEWEST_LINE_NUMBERS and _counts_lines(series, runs):
                yield from series


def _counts_lines(series: list[Run], runs: Sequence[Run]) -> bool:
    box, own = around(series), set(series)
    beside = [run for run in runs if box.top < run.middle < box.bottom and run not in own]
    if len({run.centre > box.centre for run in beside if run.length > 2}) > 1:
        return False
    lines = lines_of(beside)
    if sum(len(line) > 2 or typeset.is_figure(line[-1].text) for line in lines) > 0.3 * len(series):
        return False
    steps = [b.base - a.base for a, b in pairwise(series)]
    texts = [joined(line).text for line in lines]
    wrapped = sum(
        not typeset.ends_sentence(a) and (typeset.starts_lower(b) or typeset.ends_sentence(b))
        for a, b in pairwise(texts)
    )
    is_spoken = sum(bool(typeset.LABEL.match(text)) for text in texts) > 1
    is_even = max(steps) < 1.3 * min(steps)
    if len(texts) > len(series) and not is_even:
        return False  # Numbered paragraphs.
    return is_spoken or wrapped > 0.12 * len(texts) or (is_even and len(texts) < 0.8 * len(series))

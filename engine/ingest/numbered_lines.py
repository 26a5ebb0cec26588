"""A court reporter's transcript, without the numbers of its lines and its pages' headers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.domain.blocks import Block
from engine.domain.excerpts import excerpt, joined

NUMBERED = re.compile(r"\s*(\d\d?)(?:\s+|$)")
FULL_PAGE, INDENT = 20, 4


class _Line(NamedTuple):
    """A line of a block, or a whole table. Its words start at `column`, after any `number`."""

    block: Block
    start: int
    end: int
    number: int = 0
    column: int = 0

    @property
    def text(self) -> str:
        return self.block.text[self.start : self.end].strip()


def without_line_numbers(blocks: Sequence[Block]) -> Sequence[Block]:
    """The numbered lines as paragraphs that run on across pages. Other text stays as it is."""
    lines = list(_lines(blocks))
    pages = _pages(lines)
    if not any(len(page) >= FULL_PAGE for page in pages):
        return blocks
    margins: dict[int, int] = {}
    for page in pages:
        columns = (lines[at].column for at in page if lines[at].text != str(lines[at].number))
        margins |= dict.fromkeys(page, min(columns, default=0))
    repeats = Counter(_masked(line) for at, line in enumerate(lines) if at not in margins)
    paragraphs, is_open = list[list[Block]](), False
    for at, line in enumerate(lines):
        if at in margins:
            words = excerpt(line.block, line.start + line.column, line.end)
            if not is_open or line.column >= margins[at] + INDENT:
                paragraphs.append([])
            paragraphs[-1] += [_single_spaced(words)] if words.text else []
            is_open = True
        elif repeats[_masked(line)] < max(2, len(pages) / 2) and not line.text.isdecimal():
            paragraphs.append([excerpt(line.block, line.start, line.end)])
            is_open = False
    return [joined(paragraph, "\n") for paragraph in paragraphs if paragraph]


def _lines(blocks: Sequence[Block]) -> Iterator[_Line]:
    for block in blocks:
        if block.table:
            yield _Line(block, 0, len(block.text))
            continue
        for line in re.finditer(r"^.*\S", block.text, re.M):
            numbered = NUMBERED.match(line[0])
            yield _Line(
                block, *line.span(), *((int(numbered[1]), numbered.end()) if numbered else ())
            )


def _pages(lines: Sequence[_Line]) -> list[range]:
    """The runs of lines that count up from 1."""
    pages, start = [], 0
    while start < len(lines):
        end = start
        while end < len(lines) and lines[end].number == end - start + 1:
            end += 1
        if end - start > 1:
            pages.append(range(start, end))
        start = max(end, start + 1)
    return pages


def _masked(line: _Line) -> str:
    """A header reads the same on each page, but for the page's number."""
    return " ".join(re.sub(r"\d+", "0", line.text).split())


def _single_spaced(line: Block) -> Block:
    return replace(
        line, text=" ".join(line.text.split()), kind="paragraph", locations=line.locations[:1]
    )

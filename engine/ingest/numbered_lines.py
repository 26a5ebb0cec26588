"""A court reporter's transcript, without the numbers of its lines and its pages' headers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from engine.domain.blocks import Block
from engine.domain.excerpts import excerpt, joined

LINE_NUMBER = re.compile(r"\s*(\d\d?)(?=\s|$)")
PAGE_NUMBER = re.compile(r"[\W_]*(?:page )?\d+(?: of \d+)?[\W_]*", re.I)
FULL_PAGE, WIDEST_STEP, INDENT = 20, 3, 4


class Numbering(NamedTuple):
    """Where the number ends in each line that has one, and which lines are only pages' margins."""

    ends: dict[int, int]
    margins: set[int]


def numbering_of(lines: Sequence[str]) -> Numbering | None:
    """The numbers that count the lines, if they fill a page. A numbered list has them too."""
    found = {at: match for at, line in enumerate(lines) if (match := LINE_NUMBER.match(line))}
    steps = {
        above: below
        for above, below in pairwise(found)
        if int(found[below][1]) == int(found[above][1]) + 1 and below - above <= WIDEST_STEP
    }
    ends = {at: found[at].end() for step in steps.items() for at in step}
    if len(ends) < FULL_PAGE:
        return None
    pages = len(ends) - len(steps)
    # A header reads the same on each page, but for the page's number.
    others = {
        at: re.sub(r"\d+", "0", " ".join(line.split()))
        for at, line in enumerate(lines)
        if at not in ends
    }
    repeats = Counter(others.values())
    margins = {
        at
        for at, line in others.items()
        if not line or repeats[line] >= max(2, pages / 2) or PAGE_NUMBER.fullmatch(line)
    }
    return Numbering(ends, margins)


def without_line_numbers(blocks: Sequence[Block]) -> Sequence[Block]:
    """The numbered lines as paragraphs that run on across pages. Other text stays as it is."""
    lines = list(_lines(blocks))
    if not (numbering := numbering_of([line.text for line in lines])):
        return blocks
    words = {at: excerpt(lines[at], end, len(lines[at].text)) for at, end in numbering.ends.items()}
    columns = {at: len(lines[at].text) - len(said.text) for at, said in words.items() if said.text}
    margin = min(columns.values(), default=0)
    paragraphs, is_open = list[list[Block]](), False
    for at, line in enumerate(lines):
        if at in columns:
            if not is_open or columns[at] >= margin + INDENT:
                paragraphs.append([])
            paragraphs[-1].append(_single_spaced(words[at]))
            is_open = True
        elif at not in words and at not in numbering.margins:
            paragraphs.append([line])
            is_open = False
    return [joined(paragraph, "\n") for paragraph in paragraphs]


def _lines(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each line as a block. A table stays whole."""
    for block in blocks:
        if block.table or "\n" not in block.text:
            yield block
        else:
            yield from (excerpt(block, *line.span()) for line in re.finditer(r"\S.*", block.text))


def _single_spaced(line: Block) -> Block:
    return replace(
        line, text=" ".join(line.text.split()), kind="paragraph", locations=line.locations[:1]
    )

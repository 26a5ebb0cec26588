"""Finds justified lines, whose spaces may be wider than the gaps between columns or cells."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.ingest.pdf.geometry import split_where
from engine.ingest.pdf.page import Word
from engine.language.typeset import is_value

# In font sizes: the narrowest space, one that is stretched, and how much spaces may differ.
SPACE, STRETCHED, ALIKE = 0.13, 0.45, 0.1


def justified_lines(words: Sequence[Word]) -> list[list[Word]]:
    """The lines that were drawn in one go, with all their spaces stretched alike.

    One of few words must also start and end where other lines do.
    """

    def is_break(before: Word, word: Word) -> bool:
        size = max(before.size, word.size)
        is_elsewhere = abs(word.base - before.base) > 0.6 * size or word.left < before.left
        return is_elsewhere or word.is_field or before.is_field or before.has_leader

    lines = [(line, _even_spaces(line)) for line in split_where(words, is_break)]
    edges = Counter(_edges(line) for line, spaces in lines if len(spaces) > 1 and _in_prose(line))
    found = []
    for line, spaces in lines:
        if spaces and min(spaces) > STRETCHED:
            left, right = _edges(line)
            others = sum(edges[left + a, right + b] for a in (-1, 0, 1) for b in (-1, 0, 1))
            is_flush = others > 2 and (_in_prose(line) or not is_value(line[-1].text))
            if is_flush or (len(spaces) > 2 and min(spaces) < 2.5 and _in_prose(line) > 1):
                found.append(line)
    return found


def _edges(line: list[Word]) -> tuple[int, int]:
    return round(line[0].left), round(line[-1].right)


def _even_spaces(line: list[Word]) -> list[float]:
    """A line's spaces if they are all alike, or twice as wide after a stop, and else none."""
    gaps = [((b.left - a.right) / max(a.size, b.size), a.text) for a, b in pairwise(line)]
    spaces = [(gap, text) for gap, text in gaps if gap > SPACE]
    usual = sorted(gap for gap, _ in spaces)[(len(spaces) - 1) // 2] if spaces else 0
    is_even = all(
        gap < 1.05 * usual + ALIKE or (gap < 2.2 * usual and text.endswith((*".:?!)", '"', "”")))
        for gap, text in spaces
    )
    return [max(gap, usual) for gap, _ in spaces] if is_even else []


def _in_prose(line: list[Word]) -> int:
    """How many of the words look like those of a sentence. None do in a row of figures."""
    if 2 * sum(is_value(word.text) for word in line) >= len(line):
        return 0
    return sum(word.text.islower() or word.text.endswith((",", ".")) for word in line)

"""Gathers words into runs along their baselines, and finds which of them are raised."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from engine.domain.superscripts import raised
from engine.ingest.pdf.justified import SPACE, justified_lines
from engine.ingest.pdf.page import TICKED, UNTICKED, Run, Word
from engine.language.typeset import MARKER, ends_sentence, is_value

# In font sizes: the gap that parts two runs, or two that were not drawn in turn, and the widest.
APART, DRAWN_APART, FAR = 0.7, 0.42, 3.5
BAND_POINTS = 4
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
BRACKETED_BOX = re.compile(r"\[([xX✓✔]?)\]")


def runs_of(words: Sequence[Word]) -> list[Run]:
    """The runs that the words make up, in no order."""
    _lower_drop_capitals(words)
    words = _with_tick_boxes(words)
    parts = justified_lines(words)
    taken, after = set(chain(*parts)), dict(pairwise(words))
    for line in _lines([word for word in words if word not in taken]):
        parts += _parts(line, after)
    for part in parts:
        _read_bullet(part)
        _mark_spaces_and_raised(part)
    return [run for run in map(Run.of, parts) if run.text]


def _lower_drop_capitals(words: Sequence[Word]) -> None:
    for capital, word in pairwise(words):
        is_tall = len(capital.text) == 1 and capital.size > 1.8 * word.size
        is_beside = abs(word.left - capital.right) < word.size
        if is_tall and is_beside and capital.top < word.base < capital.base - 0.7 * word.size:
            capital.set_on(word.base, word.size)
            capital.right, capital.is_bold = word.left, word.is_bold


def _with_tick_boxes(words: Sequence[Word]) -> list[Word]:
    """Makes each printed tick box a field. A hollow square is a bullet unless another is ticked."""
    has_ticks = any(TICKED in word.text for word in words)
    kept: list[Word] = []
    for word in words:
        if word.text == "]" and kept and kept[-1].text == "[":
            word.text, word.left = "[]", kept.pop().left
        if box := BRACKETED_BOX.fullmatch(word.text):
            is_first = not kept or kept[-1].base != word.base or word.left - kept[-1].right > 6
            if is_first or any(other.is_field for other in kept[-8:]):
                word.text = TICKED if box[1] else UNTICKED
        if has_ticks and word.text in ("□", "❑", "❏", "◻"):
            word.text = UNTICKED
        if len(word.text) > 1 and word.text[0] in (TICKED, UNTICKED):
            mark = Word.at(
                word.text[0], word.left, word.left + 0.8 * word.size, word.base, word.size
            )
            mark.is_field, word.left, word.text = True, mark.right, word.text[1:]
            kept.append(mark)
        word.is_field = word.is_field or word.text in (TICKED, UNTICKED)
        kept.append(word)
    return kept


def _lines(words: Sequence[Word]) -> list[list[Word]]:
    """Follows each line from the left. Its last word of full size gives its baseline."""
    lines: list[list[Word]] = []
    full_size: list[Word] = []
    by_band = defaultdict[int, set[int]](set)
    for word in sorted(words, key=lambda word: word.left):
        if word.is_field or word.is_turned:
            lines.append([word])
            full_size.append(word)
            continue
        band, reach = int(word.base // BAND_POINTS), int(min(word.size, 60) // BAND_POINTS) + 1
        near = (n for step in range(-reach, reach + 1) for n in by_band.get(band + step, ()))
        fitting = [n for n in near if _follows(word, lines[n], full_size[n])]
        number = min(fitting, key=lambda n: _distance(word, lines[n], full_size[n]), default=None)
        if number is None:
            number = len(lines)
            lines.append([])
            full_size.append(word)
        elif word.text == lines[number][-1].text and word.left < lines[number][-1].centre:
            continue  # Printed twice, to look bold or to cast a shadow.
        if word.size > full_size[number].size or abs(_rise(word, full_size[number])) < 0.12:
            full_size[number] = word
        lines[number].append(word)
        by_band[band].add(number)
    return lines


def _rise(word: Word, beside: Word) -> float:
    return (beside.base - word.base) / max(word.size, beside.size)


def _distance(word: Word, line: list[Word], full_size: Word) -> float:
    return abs(word.left - line[-1].right) + 2 * abs(word.base - full_size.base)


def _follows(word: Word, line: list[Word], full_size: Word) -> bool:
    size, rise = max(word.size, full_size.size), _rise(word, full_size)
    gap = (word.left - line[-1].right) / size
    if abs(gap) < 0.15 and 0.35 < word.size / full_size.size < 0.85 and -0.55 < rise < 0.85:
        return True
    if gap > FAR or not -0.7 < rise < 0.7:
        return False
    if abs(rise) < (0.4 if word.is_ocr else 0.12):
        return size < 2.5 * min(word.size, full_size.size) or abs(gap) < 0.3
    if word.size > 1.1 * full_size.size:  # After a footnote's own mark.
        return rise < 0 and len(line) == 1 and len(full_size.text) <= 4 and gap > -0.3
    if word.size < 0.9 * full_size.size:
        return rise > -0.35 and -0.6 < gap < 0.45 and word.size > 0.35 * full_size.size
    return abs(rise) < 0.55 and abs(gap) < 0.15


def _parts(line: list[Word], after: dict[Word, Word]) -> Iterator[list[Word]]:
    """Cuts a line at its wide gaps, but not where justification or a list marker made them."""
    gaps = [(b.left - a.right) / max(a.size, b.size) for a, b in pairwise(line)]
    part = [line[0]]
    for n, (before, word) in enumerate(pairwise(line)):
        is_next = after.get(before) is word
        is_apart = before.has_leader or gaps[n] > (APART if is_next else DRAWN_APART)
        if is_apart and not _is_stretched(line, gaps, n, part, is_next=is_next):
            yield part
            part = []
        part.append(word)
    yield part


def _is_stretched(
    line: list[Word], gaps: list[float], n: int, part: list[Word], *, is_next: bool
) -> bool:
    before, word = line[n], line[n + 1]
    if before.has_leader or (is_value(word.text) and is_value(before.text)):
        return False
    if len(part) == 1 and len(before.text) < 8 and not is_value(word.text):
        is_mark = before.size < 0.9 * word.size and _rise(before, word) > 0.15
        if is_mark or (n == 0 and MARKER.match(before.text)):
            return True
    if not is_next:
        return False
    if gaps[n] < 1.3 and ends_sentence(before.text) and len(part) > 1 and word.text.istitle():
        return word.follows_space
    alike = [m for m in range(max(0, n - 2), min(len(gaps), n + 3)) if abs(gaps[m] - gaps[n]) < 0.1]
    words = [line[m + side].text for m in alike for side in (0, 1)]
    is_prose = 2 * sum(text.islower() for text in words) > len(words)
    return len(alike) > 1 and gaps[n] < 2.5 and is_prose


def _read_bullet(words: list[Word]) -> None:
    """A symbol font's bullet may come as any code, or as a letter of another script."""
    first = words[0].text
    if len(first) == 1 and len(words) > 1 and words[1].text.isascii():
        words[0].text = "•" if unicodedata.category(first) in ("Lo", "Co", "Cc") else first


def _mark_spaces_and_raised(words: list[Word]) -> None:
    words[0].follows_space = True
    for before, word in pairwise(words):
        word.follows_space |= word.left - before.right > SPACE * max(word.size, before.size)
    main = max(words, key=lambda word: (any(map(str.isalnum, word.text)), word.size))
    for before, word in zip([main, *words], words, strict=False):
        rise = _rise(word, main)
        # However little small digits are moved, they are no part of the figure that they touch.
        is_on_figure = before.text[-1:].isdecimal() and word.text.isdecimal()
        is_on_figure &= word.size < 0.85 * before.size and not word.follows_space
        if not word.is_ocr and (rise > 0.15 or is_on_figure) and len(word.text) < 16:
            word.text = raised(word.text) if rise > -0.05 else word.text.translate(LOWERED)
        word.base = main.base

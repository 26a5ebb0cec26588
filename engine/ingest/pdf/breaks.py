"""Tells where one paragraph ends and the next starts, within a column of text."""

from collections.abc import Sequence
from itertools import pairwise

from engine.domain.superscripts import RAISED
from engine.ingest.pdf.geometry import split_where
from engine.ingest.pdf.page import TICKED, UNTICKED, Run
from engine.language import typeset

# In font sizes: the usual distance between baselines, the most with double spacing, an indent.
LEADING, DOUBLE_SPACED, INDENT = 1.45, 2.9, 0.6


class Column:
    """Lines that stand one below the other, with their spacing and the room left on each."""

    def __init__(self, lines: Sequence[Run]) -> None:
        self._room = dict[Run, float]()
        for number, line in enumerate(lines):
            near = lines[max(0, number - 6) : number + 7]
            beside = [other for other in near if other is not line and other.length > 4]
            is_justified = any(
                abs(other.right - line.right) < 1 and abs(other.base - line.base) < 3 * line.size
                for other in beside
            )
            alike = (other.right for other in near if abs(other.size - line.size) < 0.2 * line.size)
            self._room[line] = 0 if is_justified and line.length > 4 else max(alike) - line.right
        # Where a sentence plainly runs on, the distance is the spacing of lines of that size.
        self._spacing = dict[float, float]()
        for above, line in pairwise(lines):
            step = line.base - above.base
            if above.length > 3 and _runs_on(above, line) and step < DOUBLE_SPACED * line.size:
                self._spacing[line.size] = max(step, self._spacing.get(line.size, 0))

    def is_full(self, line: Run, next_word: float) -> bool:
        """Whether a word of this width had no room on the line."""
        return line.length > 1 and self._room[line] < next_word + 1.2 * line.size

    def wraps(self, above: Run, line: Run) -> bool:
        """Whether the line above was broken only for lack of room."""
        first = split_where(line.words, lambda _, word: word.follows_space)[0]
        is_label = typeset.LABEL.match(line.text) and not typeset.breaks_off(above.text)
        is_full = self.is_full(above, first[-1].right - first[0].left) and above.length > 2
        return (_runs_on(above, line) and (above.length > 3 or line.text[0] != "(")) or (
            is_full and not is_label
        )

    def goes_on(self, lines: list[Run], line: Run) -> bool:
        """Whether a line belongs to the paragraph above it."""
        above = lines[-1]
        step, runs_on = line.base - above.base, _runs_on(above, line)
        if abs(line.size - above.size) > 0.07 * above.size or line.overlap(above) < -3 * line.size:
            return False
        if line.words[0].is_marginal != above.words[0].is_marginal:
            return False
        if _opens_item(line, lines, is_wrapped=self.is_full(above, 3 * line.size)):
            return False
        is_finished = typeset.ends_sentence(above.text) or above.text.endswith(":")
        if line.text[0].isdigit() and typeset.ABBREVIATION.search(above.text[-20:]):
            is_finished = False
        if len(lines) > 1:
            spacing = above.base - lines[-2].base
        elif self.wraps(above, line) and above.length > 6 and not is_finished:
            spacing = DOUBLE_SPACED * line.size / 1.3
        else:
            spacing = self._spacing.get(line.size, LEADING * line.size / 1.1)
        if runs_on:
            return step < max(DOUBLE_SPACED * line.size, 1.2 * spacing)
        if (
            step > (1.35 if line.words[0].is_ocr else 1.2) * spacing
            or line.is_bold != above.is_bold
        ):
            return False
        is_hanging = line.left > lines[0].left + INDENT * line.size
        if is_hanging and lines[0].text[0] in (TICKED, UNTICKED):
            return True
        if not self.wraps(above, line):
            is_heading = len(lines) == 1 and is_italic([above]) and not is_italic([line])
            is_over = is_finished and not above.text.endswith(":")
            return not (is_over or is_heading or lines[0].is_field)
        shift = (line.left - above.left) / line.size
        if not is_finished or abs(shift) < INDENT:
            return True
        return len(lines) == 1 and (shift < 0 or _is_marked(above.text))


def _runs_on(above: Run, line: Run) -> bool:
    if typeset.ends_sentence(above.text) and not typeset.ABBREVIATION.search(above.text[-20:]):
        return False
    return typeset.starts_lower(line.text) or typeset.breaks_off(above.text)


def _is_marked(text: str) -> bool:
    return bool(typeset.MARKER.match(text) or typeset.NOTE_MARK.match(text))


def _opens_item(line: Run, lines: list[Run], *, is_wrapped: bool) -> bool:
    """A list item, a note, a field or a speaker's turn. A marker may also just fall there."""
    above, text = lines[-1], line.text
    if line.is_field:
        is_box_last = text[0] == UNTICKED and line.words[0].left > line.words[-1].left
        ends_label = is_box_last and typeset.breaks_off(above.text) and not above.is_field
        return not (typeset.starts_lower(text) or ends_label)
    if text[0] in typeset.BULLETS or text[0] in RAISED or typeset.NOTE.match(text):
        return True
    is_over = typeset.ends_sentence(above.text) or above.text.endswith((":", ";", "; and", "; or"))
    if typeset.SPEAKER.match(text):
        return is_over or not is_wrapped or above.text.endswith(("-", "—", "–"))
    if not _is_marked(text):
        return False
    is_sibling = (
        typeset.MARKER.match(lines[0].text) and line.left < lines[0].left + INDENT * line.size
    )
    is_hanging = len(lines) == 1 or line.left < above.left - INDENT * line.size
    if is_sibling and is_hanging and lines[0].text[0] != "¶":
        return True
    if is_wrapped and not typeset.MARKER.match(lines[0].text) and abs(line.left - above.left) < 1:
        is_over = typeset.ends_sentence(above.text)  # Items may be counted within a sentence.
    is_initial = text[0].isalpha() and text[1:2] == "." and is_wrapped
    is_cited = is_wrapped and typeset.ABBREVIATION.search(above.text[-20:])
    return (is_over or not is_wrapped) and not (is_initial or is_cited)


def is_italic(lines: Sequence[Run]) -> bool:
    """Whether all the words of the lines are."""
    return all(word.is_italic for line in lines for word in line.words if len(word.text) > 1)

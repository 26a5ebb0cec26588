"""A table as it was found on a page, and what its readers share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from engine.domain.superscripts import RAISED
from engine.ingest.pdf.geometry import Rect, split_where
from engine.ingest.pdf.page import UNSURE_SCAN, UNTICKED, Run, Word, lines_of, text_of
from engine.ingest.pdf.paragraphs import Paragraph
from engine.ingest.tables.grid import GridRow
from engine.language import typeset

Line = list[Run]
"""The pieces of text on one baseline, from the left."""

TICK_BOXES = "the table's answers are tick boxes"
SHORT_LEADER = re.compile(r"(?: \.)+$|\.{2,}$")
# In font sizes: wider than a space between the thousands of a number.
BETWEEN_FIGURES = 0.31


@dataclass(slots=True, eq=False)
class FoundTable(Rect):
    """A table's rows. A cell that wraps has a line break in its text.

    `columns` are where the columns stand, and `caveat` is why the table decides nothing.
    """

    page: int
    size: float
    columns: list[Rect]
    rows: list[GridRow]
    caveat: str = ""
    captions: list[Paragraph] = field(default_factory=list)
    notes: list[Paragraph] = field(default_factory=list)


def cell_text(words: Iterable[Word]) -> str:
    """A cell's lines from the top."""
    words = list(words)
    if words and all(word.is_turned for word in words):
        return "\n".join(word.text for word in sorted(words, key=lambda word: word.left))
    lines = (text_of(line) for line in lines_of(words))
    lines = (SHORT_LEADER.sub("", line) if line.strip(". ") else line for line in lines)
    return re.sub(r"^([$£€]) (?=[\d(.])", r"\1", "\n".join(filter(None, lines)))


def caveat_of(words: Sequence[Word]) -> str:
    """Why a table of these words decides nothing, wherever they stand."""
    if any(word.is_unsure for word in words):
        return UNSURE_SCAN
    return TICK_BOXES if any(word.text == UNTICKED for word in words) else ""


def pieces(line: Sequence[Run], verticals: Sequence[Rect] = ()) -> Line:
    """A line's runs, cut at rules and between figures, with each lone "$" or "%" by its figure."""
    crossing = [rule.left for rule in verticals if rule.top < line[0].middle < rule.bottom]

    def is_break(before: Word, word: Word) -> bool:
        if any(before.centre < x < word.centre for x in crossing):
            return True
        if word.left - before.right < BETWEEN_FIGURES * word.size:
            return False
        return typeset.is_value(before.text) and typeset.is_value(word.text.replace("$", "$0"))

    parts: list[list[Word]] = []
    for part in chain.from_iterable(split_where(run.words, is_break) for run in line):
        if parts and (text_of(parts[-1]) in ("$", "£", "€") or text_of(part) in ("%", ")", ")%")):
            parts[-1] += part
        elif parts and len(part) == 1 and part[0].text.strip(RAISED) == "" != part[0].text:
            is_near = part[0].left - parts[-1][-1].right < part[0].size
            parts[-1:] = [parts[-1] + part] if is_near else [parts[-1], part]
        elif text_of(part):
            parts.append(list(part))
    return [Run.of(part) for part in parts]


def is_data(line: Line) -> bool:
    """Whether most of a line after its label is figures, and these are not just years."""
    values = [piece.text for piece in line[1:] if typeset.is_value(piece.text)]
    figures = [text for text in values if not typeset.YEAR.fullmatch(text)]
    return bool(figures) and 2 * len(values) >= len(line) - 1 and 2 * len(figures) >= len(values)


def indents(labels: Sequence[Run | None]) -> list[int]:
    """How many steps each row's label is indented. Centred or right-aligned labels are not."""
    known = [label for label in labels if label]
    if len(known) < 2:
        return [0] * len(labels)
    known.sort(key=lambda label: label.left)
    steps = split_where(known, lambda one, other: other.left - one.left > 0.2 * other.size)
    for edge in ("centre", "right"):
        alike = Counter(round(getattr(label, edge) / 2) for label in known)
        if max(alike.values()) > 0.6 * len(known):
            return [0] * len(labels)
    step_of = {label: step for step, group in enumerate(steps) for label in group}
    if len(steps) == 1 and any(label.is_bold for label in known):
        # Without indents, italic rows are the parts of the bold row above them.
        step_of = {label: int(label.words[0].is_italic and not label.is_bold) for label in known}
    return [step_of[label] if label else 0 for label in labels]

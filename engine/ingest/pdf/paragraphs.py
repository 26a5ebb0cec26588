"""Gathers the lines of one column of text into paragraphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.domain.blocks import BlockKind
from engine.domain.locations import Line
from engine.domain.superscripts import RAISED
from engine.ingest.pdf.breaks import INDENT, Column, is_italic
from engine.ingest.pdf.geometry import Rect, bounds, split_where
from engine.ingest.pdf.page import (
    UNSURE_SCAN,
    UNSURE_TABLE,
    UNTICKED,
    Page,
    Run,
    Word,
    text_of,
)
from engine.language import typeset

# In font sizes: a typewriter's two spaces after a stop, and the widest that justifying makes them.
WIDEST_SPACE, WIDEST_STRETCHED = 1.4, 4


@dataclass(slots=True, eq=False)
class Paragraph(Rect):
    """A paragraph's lines, each cut where a sentence ends. The first piece of a line has its gap.

    `space_above` and `space_below` are in font sizes, and None at the ends of a column.
    `is_open` says that the last line is full, and `is_indented` that the first is set in.
    `is_marginal` marks a likely header or footer. A lone line with wide gaps keeps its `cells`.
    """

    lines: list[list[Line]]
    page: int
    size: float
    is_bold: bool = False
    is_italic: bool = False
    is_open: bool = False
    is_indented: bool = False
    is_under_rule: bool = False
    is_marginal: bool = False
    cells: Sequence[Run] = ()
    space_above: float | None = None
    space_below: float | None = None
    kind: BlockKind = "paragraph"
    level: int = 0
    caveat: str = ""

    @property
    def texts(self) -> list[str]:
        """Each line's text."""
        return [_line_text(line) for line in self.lines]

    @property
    def opening(self) -> str:
        """The first line's text."""
        return _line_text(self.lines[0])

    @property
    def ending(self) -> str:
        """The last line's text."""
        return _line_text(self.lines[-1])


def _line_text(line: list[Line]) -> str:
    return " ".join(piece.text for piece in line)


def paragraphs_of(lines: Sequence[Run], page: Page) -> list[Paragraph]:
    """The paragraphs of lines that stand one below the other."""
    column = Column(lines)
    groups: list[list[Run]] = []
    for line in lines:
        if groups and column.goes_on(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    paragraphs = [_paragraph(group, column, page) for group in groups]
    for above, below in pairwise(paragraphs):
        space = (below.top - above.bottom) / min(above.size, below.size)
        above.space_below = below.space_above = space
    return paragraphs


def loose_text(lines: Sequence[Run], page: Page, caveat: str) -> Paragraph:
    """Lines that make no sentences, such as a chart's labels, as one paragraph."""
    pieces = [[Line(line.text, page.locate(line.words))] for line in lines]
    return Paragraph(*bounds(lines), pieces, page.number, lines[0].size, caveat=caveat)


def _paragraph(lines: list[Run], column: Column, page: Page) -> Paragraph:
    first, last = lines[0], lines[-1]
    gaps = [" ", *(" " if column.wraps(*pair) else "\n" for pair in pairwise(lines))]
    pieces = [_pieces(line, gap, page) for line, gap in zip(lines, gaps, strict=True)]
    words = [word for line in lines for word in line.words]
    paragraph = Paragraph(*bounds(lines), pieces, page.number, first.size)
    paragraph.is_bold, paragraph.is_italic = all(line.is_bold for line in lines), is_italic(lines)
    paragraph.is_open = column.is_full(last, 5 * last.size)
    paragraph.is_indented = len(lines) > 1 and first.left > lines[1].left + INDENT * first.size
    paragraph.is_under_rule = any(
        0 < first.base - rule.top < 2.5 * first.size and abs(rule.left - paragraph.left) < 40
        for rule in page.drawings.horizontals
    )
    paragraph.is_marginal = words[0].is_marginal
    rows = [parts for line in lines if len(parts := _cells(line)) > 1]
    paragraph.cells = [Run.of(part) for part in rows[0]] if rows and len(lines) == 1 else ()
    if any(line.is_field for line in lines):
        paragraph.kind = "form_field"
    if any(word.text == UNTICKED for word in words):
        paragraph.caveat = "its box is not ticked"
    elif any(word.is_unsure for word in words):
        paragraph.caveat = UNSURE_SCAN
    elif len(lines) > 1 and any(map(_is_scanned_row, rows)):
        paragraph.caveat = UNSURE_TABLE
    return paragraph


def _cells(line: Run) -> list[list[Word]]:
    """A line's words, parted at each gap that is much wider than its spaces."""
    gaps = [word.left - before.right for before, word in pairwise(line.words) if word.follows_space]
    stretched = min(3 * min(gaps, default=0), WIDEST_STRETCHED * line.size) if gaps[2:] else 0
    widest = max(WIDEST_SPACE * line.size, stretched)
    return split_where(line.words, lambda before, word: word.left - before.right > widest)


def _is_scanned_row(parts: list[list[Word]]) -> bool:
    """Whether a scan's line was read across cells, and not just from a label to its value."""
    opening = text_of(parts[0])
    is_labelled = opening.endswith(":") or typeset.MARKER.fullmatch(opening)
    is_labelled = is_labelled or typeset.SECTION_NUMBER.fullmatch(opening)
    return parts[0][0].is_ocr and len(parts) > (2 if is_labelled else 1)


def _pieces(line: Run, gap: str, page: Page) -> list[Line]:
    def is_break(before: Word, word: Word) -> bool:
        is_end = before.text[-1] in RAISED or typeset.ends_sentence(before.text)
        return is_end and word.follows_space

    for struck, word in pairwise(line.words):
        word.follows_space |= struck.follows_space and not struck.text and word.text not in ".,;:"
    sentences = split_where((word for word in line.words if word.text), is_break)
    return [
        Line(text_of(words), page.locate(words), " " if number else gap)
        for number, words in enumerate(sentences)
    ]

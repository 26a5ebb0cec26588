"""Puts the lines that OCR read into rows and paragraphs, in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.domain.blocks import Block
from engine.domain.locations import Box, Line, Location
from engine.domain.text import clean_text

COLUMN_WORDS = 4


@dataclass(frozen=True)
class OcrLine:
    """A line of text. `location` is its place in the picture, and `upright` in pixels once level.

    `score` is how sure OCR is of it, up to 1. It runs at `angle` degrees clockwise, and its
    `length` and `thickness` are in pixels.
    """

    text: str
    location: Location
    upright: Box
    score: float
    angle: float
    length: float
    thickness: float


@dataclass
class _Row:
    lines: list[OcrLine]

    @property
    def left(self) -> float:
        return self.lines[0].upright[0]

    @property
    def right(self) -> float:
        return self.lines[-1].upright[2]

    @property
    def middle(self) -> float:
        return (self.lines[-1].upright[1] + self.lines[-1].upright[3]) / 2

    @property
    def height(self) -> float:
        return self.lines[-1].upright[3] - self.lines[-1].upright[1]


def laid_out(lines: Sequence[OcrLine], *, join_cells: bool = True) -> list[Block]:
    """The lines as paragraphs. `join_cells` is off for a chart, whose labels form no rows."""
    paragraphs: list[list[_Row]] = []
    for row in sorted(_rows(lines, join_cells), key=lambda row: row.middle):
        if above := next((rows for rows in paragraphs[:-9:-1] if _runs_on(rows[-1], row)), None):
            above.append(row)
        else:
            paragraphs.append([row])
    return [
        Block.of_lines(
            Line(clean_text(line.text), line.location, " " if across else "\n")
            for row in paragraph
            for across, line in enumerate(row.lines)
        )
        for paragraph in paragraphs
    ]


def _rows(lines: Sequence[OcrLine], join_cells: bool) -> list[_Row]:
    rows: list[_Row] = []
    for line in sorted(lines, key=lambda line: line.upright[0]):
        alone = _Row([line])
        level = [row for row in rows if abs(row.middle - alone.middle) < alone.height * 0.4]
        if before := max(level, key=lambda row: row.right, default=None):
            gap = (alone.left - before.right) / alone.height
            is_cell = join_cells and len(line.text.split()) < COLUMN_WORDS
            if gap > -1 and (is_cell or gap < 0.3):
                before.lines.append(line)
                continue
        rows.append(alone)
    return rows


def _runs_on(above: _Row, row: _Row) -> bool:
    """Only a line that is nearly as full as the next has wrapped. A heading or a name has not."""
    return (
        0.4 < (row.middle - above.middle) / max(above.height, row.height) < 1.8
        and 0.6 < row.height / above.height < 1.6
        and row.left < above.right
        and above.left < row.right
        and (above.right - above.left > 0.7 * (row.right - row.left) or row.lines[0].text.islower())
    )

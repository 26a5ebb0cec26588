"""Turns a PDF's paragraphs and tables into blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.domain.blocks import Block
from engine.domain.locations import Line
from engine.ingest.pdf.layout import Item
from engine.ingest.pdf.paragraphs import Paragraph
from engine.ingest.pdf.tables.found import FoundTable
from engine.ingest.tables.blocks import grid_blocks
from engine.ingest.tables.grid import GridRow
from engine.language.hyphens import Hyphenation
from engine.language.typeset import BULLETS


class BlockWriter:
    """Writes the blocks of one document, whose own spellings settle its hyphens."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._hyphenation = Hyphenation(lines for item in items for lines in _texts(item))

    def blocks(self, item: Item) -> list[Block]:
        """A paragraph's block, or a table's blocks."""
        if isinstance(item, Paragraph):
            return [self.paragraph(item)]
        unwrapped = self._hyphenation.unwrapped
        rows = [
            GridRow([replace(cell, text=unwrapped(cell.text)) for cell in row.cells], row.location)
            for row in item.rows
        ]
        caption = " ".join(self.paragraph(line).text for line in item.captions)
        notes = dict.fromkeys(self.paragraph(note).text for note in item.notes)
        blocks = grid_blocks(rows, caption.replace("\n", " "), list(notes))
        return [replace(block, caveat=item.caveat or block.caveat) for block in blocks]

    def paragraph(self, paragraph: Paragraph) -> Block:
        """A paragraph's block, with its wrapped lines joined and without its bullet."""
        lines = [list(line) for line in paragraph.lines]
        for above, line in pairwise(lines):
            if line[0].gap != "\n" or paragraph.kind == "heading":
                text, gap = self._hyphenation.join(above[-1].text, line[0].text)
                above[-1], line[0] = above[-1]._replace(text=text), line[0]._replace(gap=gap)
        pieces: list[Line] = [piece for line in lines for piece in line]
        if paragraph.kind == "list_item" and pieces[0].text[0] in BULLETS + "–—−*-":
            pieces[0] = pieces[0]._replace(text=pieces[0].text[1:])
        block = Block.of_lines(pieces, paragraph.kind)
        return replace(block, level=paragraph.level, caveat=paragraph.caveat)


def _texts(item: Item) -> Iterator[list[str]]:
    if isinstance(item, FoundTable):
        yield from (cell.text.split("\n") for row in item.rows for cell in row.cells)
    else:
        yield item.texts

"""Divides a document into the pages that the viewer shows, so that a long one opens quickly."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.locations import NOWHERE, Box, Location
from engine.domain.tables import Row, Table
from ui.views.marks import Mark, with_offsets

PAGE_CHARACTERS, PAGE_ROWS, PAGE_CELLS = 30_000, 200, 10_000
# A long turn shows its time again after this much.
TIMED_CHARACTERS = 600
# A block without end, such as a pasted book, is cut at a line's end or else between words.
RUN = re.compile(r".{1,5000}\Z|.{1,5000}\n|.{1,5000}\s|.{1,5000}", re.S)


@dataclass(frozen=True, eq=False)
class Piece:
    """A block, or as much of it as fits a page. `start` is its offset in the document's text.

    A table's piece has some of its `rows`, and the text and offset of the whole table.
    """

    block: Block
    start: int
    text: str
    location: Location
    rows: Sequence[Row] = ()

    @property
    def size(self) -> int:
        """How much of a page it fills, in characters."""
        return len(self.rows) * PAGE_CHARACTERS // PAGE_ROWS if self.rows else len(self.text)

    def overlaps(self, mark: Mark) -> bool:
        """Whether any of the marked span is in its text."""
        return mark.start < self.start + len(self.text) and self.start < mark.end

    def split(self, mark: Mark) -> tuple[str, str, str]:
        """Its text before the quoted words, those words, and the rest."""
        if not (mark.has_words and self.overlaps(mark)):
            return self.text, "", ""
        start, end = max(0, mark.start - self.start), mark.end - self.start
        return self.text[:start], self.text[start:end], self.text[end:]


@dataclass(frozen=True)
class Page:
    """One of a document's `count` pages.

    `marked` are its pieces that hold the quote, and `boxes` the quote's place on its image.
    `quote_pages` are all that the quote is on, and `tabs` the first page of each sheet.
    `headings` stand above the quote, or else above the page.
    """

    number: int
    count: int
    pieces: Sequence[Piece]
    marked: Sequence[Piece]
    boxes: Sequence[Box]
    quote_pages: Sequence[int]
    tabs: dict[str, int]
    headings: Sequence[str]

    @property
    def sheet(self) -> str:
        """The name of the sheet that it shows, if any."""
        begun = [name for name, first in self.tabs.items() if first <= self.number]
        return begun[-1] if begun else ""

    @property
    def locations(self) -> list[Location]:
        """The places of all the text that was read from its image."""
        blocks = {id(piece.block): piece.block for piece in self.pieces}.values()
        located = (location for block in blocks for _, location in block.locations)
        return [location for location in located if (location.page or 1) == self.number]

    @property
    def header_boxes(self) -> list[Box]:
        """The place on its image of the headers above a quoted row."""
        tables = (piece.block.table for piece in self.marked if piece.block.table)
        places = (location for table in tables for location in table.header_locations)
        return [box for place in places if place.page == self.number for box in place.boxes]

    @cached_property
    def prose(self) -> str:
        """Its text outside tables, in which a table's caption and notes may stand already."""
        return " ".join(piece.text for piece in self.pieces if not piece.rows)


def page_of(document: Document, mark: Mark, number: int | None, images: int = 0) -> Page:
    """The page of this number, or else the quote's. A file with `images` keeps its own pages."""
    pieces = [piece for offset, block in with_offsets(document) for piece in _cut(block, offset)]
    pages = _as_printed(pieces, images) if images else _packed(pieces)
    marked = _marked(pieces, mark)
    if images:
        quoted = sorted({location.page or 1 for location in mark.locations})
    else:
        quoted = [n for n, page in enumerate(pages, start=1) if not set(page).isdisjoint(marked)]
    number = max(1, min(number or min(quoted, default=1), len(pages)))
    shown, tabs = pages[number - 1], dict[str, int]()
    for first, page in enumerate(pages, start=1):
        for sheet in filter(None, (piece.location.sheet for piece in page)):
            tabs.setdefault(sheet, first)
    here = [piece for piece in shown if piece in marked]
    boxes = [box for at in mark.locations if (at.page or 1) == number for box in at.boxes]
    headings = _headings_above(pieces, (here or shown)[0]) if shown else []
    return Page(number, len(pages), shown, here, boxes if images else [], quoted, tabs, headings)


def _cut(block: Block, offset: int) -> Iterator[Piece]:
    if block.table and block.table.rows:
        for rows in _row_runs(block.table):
            yield Piece(block, offset, block.text, rows[0].location, rows)
        return
    cuts = [(0, block.locations[0][1] if block.locations else NOWHERE)]
    for start, location in block.locations[1:]:
        is_long_turn = location.start_s is not None and start - cuts[-1][0] > TIMED_CHARACTERS
        if is_long_turn or location.page != cuts[-1][1].page:
            cuts.append((start, location))
    for (start, location), (end, _) in pairwise([*cuts, (len(block.text), NOWHERE)]):
        for run in RUN.finditer(block.text, start, end):
            yield Piece(block, offset + run.start(), run[0].rstrip(), location)


def _row_runs(table: Table) -> Iterator[Sequence[Row]]:
    length = max(1, min(PAGE_ROWS, PAGE_CELLS // (len(table.headers) or 1)))
    for _, on_page in groupby(table.rows, key=lambda row: row.location.page):
        rows = list(on_page)
        for first in range(0, len(rows), length):
            yield rows[first : first + length]


def _as_printed(pieces: Sequence[Piece], count: int) -> list[list[Piece]]:
    pages: list[list[Piece]] = [[] for _ in range(count)]
    for piece in pieces:
        pages[min(piece.location.page or 1, count) - 1].append(piece)
    return pages


def _packed(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """A page ends when it is full, with its sheet, and between two runs of a table's rows."""
    pages: list[list[Piece]] = [[]]
    size, sheet = 0, ""
    for piece in pieces:
        if page := pages[-1]:
            is_new_sheet = piece.location.sheet not in ("", sheet)
            is_next_run = piece.rows and page[-1].block is piece.block
            if size >= PAGE_CHARACTERS or is_new_sheet or is_next_run:
                pages.append([])
                size = 0
        pages[-1].append(piece)
        size, sheet = size + piece.size, piece.location.sheet or sheet
    return pages


def _marked(pieces: Sequence[Piece], mark: Mark) -> list[Piece]:
    """Of a table's pieces, those with the quoted rows. Without any, the table's first."""
    spanned, places = [piece for piece in pieces if piece.overlaps(mark)], set(mark.locations)
    holding = [
        piece
        for piece in spanned
        if not piece.rows or any(row.location in places for row in piece.rows)
    ]
    return holding or spanned[:1]


def _headings_above(pieces: Sequence[Piece], last: Piece) -> list[str]:
    above: list[Block] = []
    for piece in pieces[: pieces.index(last) + 1]:
        if piece.block.kind == "heading":
            above = [heading for heading in above if heading.level < piece.block.level]
            above += [] if piece is last else [piece.block]
    return [heading.text for heading in above]

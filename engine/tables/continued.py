"""Finds the tables that go on in a later block, as on the next slide or sheet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.domain.blocks import Block
from engine.domain.tables import Table
from engine.language.continuations import SAYS_CONTINUED
from engine.language.passages import PlacedBlock

# A longer paragraph with "continued" in it is prose.
CONTINUED_WORDS = 8


class TablePart(NamedTuple):
    """A table's block in its place, and the paragraph just before it."""

    table: Table
    placed: PlacedBlock
    lead: str


def whole_tables(blocks: Iterable[PlacedBlock]) -> Iterator[list[TablePart]]:
    """The parts of each table, less those that have a caveat."""
    parts, between, lead = list[TablePart](), list[Block](), ""
    for placed in blocks:
        block = placed.block
        if block.table and block.table.rows and not block.caveat:
            part = TablePart(block.table, placed, lead)
            if parts and not _continues(part, parts, between):
                yield parts
                parts = []
            parts.append(part)
            between = []
        elif block.kind != "footnote":
            between.append(block)
        if block.kind != "heading":
            lead = block.text if block.kind == "paragraph" else ""
    if parts:
        yield parts


def _continues(part: TablePart, earlier: Sequence[TablePart], between: Sequence[Block]) -> bool:
    """It has the same headers and no title of its own, and says so or has other rows."""
    first, table = earlier[0], part.table
    if not any(table.headers) or _identity(part) != _identity(first):
        return False
    if any(block.kind != "heading" and _is_long(block) for block in between):
        return False
    known = {"", first.table.caption, *first.placed.headings}
    titles = {table.caption, *(block.text for block in between)} - known
    if titles:
        return all(map(SAYS_CONTINUED.search, titles))
    own = _row_names(table)
    is_repeated = 2 * len(own & _row_names(first.table)) >= len(own)
    return not (is_repeated or earlier[-1].table.rows[-1].is_total)


def _identity(part: TablePart) -> tuple[object, ...]:
    block = part.placed.block
    return part.table.headers, part.table.sheet, block.speaker, block.date


def _is_long(block: Block) -> bool:
    return len(block.text.split(maxsplit=CONTINUED_WORDS)) > CONTINUED_WORDS


def _row_names(table: Table) -> set[tuple[str, ...]]:
    labels = max(1, table.label_columns)
    return {(*row.sections, *(cell.text for cell in row.cells[:labels])) for row in table.rows}

"""The structure of a document: its blocks, and where each stands in the file."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from engine.domain.locations import BLOCK_GAP, Line, Location
from engine.domain.tables import Table

BlockKind = Literal[
    "paragraph", "heading", "list_item", "footnote", "turn", "quoted_message", "form_field", "table"
]
# The level of a table's title, which heads that table and its notes alone.
TITLE_LEVEL = 6


@dataclass(frozen=True)
class Block:
    """A paragraph, a table or the like. Each location holds from its offset up to the next.

    `level` is a heading's, from 1. `speaker` and `date` are a turn's or a quoted message's own.
    `caveat` says why the block decides nothing, as in "its box is not ticked".
    """

    text: str
    locations: tuple[tuple[int, Location], ...] = ()
    kind: BlockKind = "paragraph"
    speaker: str = ""
    table: Table | None = None
    level: int = 0
    date: dt.date | None = None
    caveat: str = ""

    @classmethod
    def of_lines(cls, lines: Iterable[Line], kind: BlockKind = "paragraph") -> "Block":
        """The block that these lines make up."""
        pieces, locations, length = list[str](), list[tuple[int, Location]](), 0
        for line in lines:
            if text := line.text.strip():
                gap = line.gap if pieces else ""
                locations.append((length + len(gap), line.location))
                pieces.append(gap + text)
                length += len(pieces[-1])
        return cls("".join(pieces), tuple(locations), kind)

    @classmethod
    def of_table(cls, table: Table) -> "Block":
        """The block that holds a table, with a paragraph for each row."""
        return replace(cls.of_lines(table.lines(), "table"), table=table)


def text_of(blocks: Iterable[Block]) -> str:
    """The blocks' text, as a search and a quote's context see it."""
    return BLOCK_GAP.join(block.text for block in blocks)

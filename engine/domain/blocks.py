"""The structure of a document: its blocks, and where each stands in the file."""

import base64
import datetime as dt
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, SerializerFunctionWrapHandler, TypeAdapter, WrapSerializer

from engine.domain.locations import BLOCK_GAP, Line, Location
from engine.domain.tables import Table

BlockKind = Literal[
    "paragraph", "heading", "list_item", "footnote", "turn", "quoted_message", "form_field", "table"
]
# The level of a table's title, which heads that table and its notes alone.
TITLE_LEVEL = 6
# A table of more lines than this is a list of records, too long to embed row by row.
BIG_TABLE_LINES = 1000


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

    @property
    def is_big_table(self) -> bool:
        """Whether it is a table of which only a sample of rows become passages."""
        return self.table is not None and len(self.locations) > BIG_TABLE_LINES

    @cached_property
    def packed(self) -> str:
        """Its table and locations as compressed JSON."""
        data = _packing().dump_json((self.table, self.locations), exclude_defaults=True)
        return base64.b64encode(zlib.compress(data, level=1)).decode()


@cache
def _packing() -> TypeAdapter[Any]:
    return TypeAdapter(tuple[Table | None, tuple[tuple[int, Location], ...]])


def _dumped(block: Block, dump: SerializerFunctionWrapHandler) -> Any:
    if not block.is_big_table:
        return dump(block)
    return dump(replace(block, table=None, locations=())) | {"packed": block.packed}


def _loaded(stored: Any) -> Any:
    if not (isinstance(stored, dict) and "packed" in stored):
        return stored
    table, locations = _packing().validate_json(zlib.decompress(base64.b64decode(stored["packed"])))
    return stored | {"table": table, "locations": locations}


StorableBlock = Annotated[Block, BeforeValidator(_loaded), WrapSerializer(_dumped)]
"""A block whose JSON has a big table packed. As dicts, its cells would take gigabytes."""


def text_of(blocks: Iterable[Block]) -> str:
    """The blocks' text, as a search and a quote's context see it."""
    return BLOCK_GAP.join(block.text for block in blocks)

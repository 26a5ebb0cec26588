"""The structure of a document: its blocks and tables, and where each stands in the file."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright picture or page."""
BlockKind = Literal[
    "paragraph", "heading", "list_item", "footnote", "turn", "quoted_message", "form_field", "table"
]
BLOCK_GAP = "\n\n"
# A row that is wider than this becomes several texts, each opening with its first cells.
ROW_CHARACTERS, KEY_CELLS = 450, 2


@dataclass(frozen=True, kw_only=True)
class Location:
    """A place in a file: a page with boxes, a row of a sheet or table, or a span of time."""

    page: int | None = None
    boxes: tuple[Box, ...] = ()
    sheet: str = ""
    table: int | None = None
    range: str = ""
    start_s: float | None = None
    end_s: float | None = None

    def __str__(self) -> str:
        """As a quote cites it, such as "sheet Fines, row 4"."""
        if self.start_s is not None:
            minutes, seconds = divmod(int(self.start_s), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        row = self.range.partition(":")[0]
        named = {"page": self.page, "sheet": self.sheet, "table": self.table, "row": row}
        return ", ".join(f"{name} {value}" for name, value in named.items() if value)


NOWHERE = Location()


class Line(NamedTuple):
    """Text with one location, and the `gap` that comes before it in its block."""

    text: str
    location: Location = NOWHERE
    gap: str = "\n"


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell's shown text and its value, with the unit and scale that its header gives it."""

    text: str
    value: float | dt.date | None = None
    unit: str = ""
    scale: str = ""

    def __str__(self) -> str:
        """In full: under "Sales (£m)", 4 is £4 million. Read as 4, it would refute a true claim."""
        if self.unit == "%":
            return f"{self.text}%"
        return f"{self.unit}{self.text} {self.scale}".rstrip()


@dataclass(frozen=True, slots=True)
class Row:
    """A table's row. `label` is its header, where it has one of its own."""

    location: Location
    cells: tuple[Cell, ...]
    label: str = ""


@dataclass(frozen=True)
class Table:
    """Typed cells under their column headers. `sheet` is set where its name tells tables apart."""

    headers: tuple[str, ...]
    rows: tuple[Row, ...]
    caption: str = ""
    notes: tuple[str, ...] = ()
    sheet: str = ""

    def lines(self) -> Iterator[Line]:
        """Each row in words that carry its headers, as in "Town: Quarle; Fines: 90"."""
        for row in self.rows:
            named = zip([*self.headers, *[""] * len(row.cells)], row.cells, strict=False)
            said = [f"Sheet: {self.sheet}"] if self.sheet else []
            said += [f"{name}: {cell}" if name else cell.text for name, cell in named if cell.text]
            for text in _in_short_runs(said):
                yield Line(": ".join(filter(None, (row.label, text))), row.location, BLOCK_GAP)


@dataclass(frozen=True)
class Block:
    """A paragraph, a table or the like. Each location holds from its offset up to the next."""

    text: str
    locations: tuple[tuple[int, Location], ...] = ()
    kind: BlockKind = "paragraph"
    speaker: str = ""
    table: Table | None = None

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


def _in_short_runs(cells: list[str]) -> Iterator[str]:
    keys, run = [cell for cell in cells[:KEY_CELLS] if len(cell) < 100], list[str]()
    for cell in cells:
        if len(run) > len(keys) and len("; ".join([*run, cell])) > ROW_CHARACTERS:
            yield "; ".join(run)
            run = list(keys)
        run.append(cell)
    yield "; ".join(run)

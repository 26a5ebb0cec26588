"""A table's typed cells, under their headers."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass

from engine.domain.locations import BLOCK_GAP, Line, Location

# A row that is wider than this becomes several texts, each opening with its first cells.
ROW_CHARACTERS, KEY_CELLS = 450, 2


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
    """Typed cells under their column headers. Each column has its headers from the top down.

    `sheet` is set where its name tells tables apart.
    """

    headers: tuple[tuple[str, ...], ...]
    rows: tuple[Row, ...]
    caption: str = ""
    notes: tuple[str, ...] = ()
    sheet: str = ""

    def lines(self) -> Iterator[Line]:
        """Each row in words that carry its headers, as in "Town: Quarle; Fines: 90"."""
        for row in self.rows:
            named = zip(
                [*map(" ".join, self.headers), *[""] * len(row.cells)], row.cells, strict=False
            )
            said = [f"Sheet: {self.sheet}"] if self.sheet else []
            said += [f"{name}: {cell}" if name else cell.text for name, cell in named if cell.text]
            for text in _in_short_runs(said):
                yield Line(": ".join(filter(None, (row.label, text))), row.location, BLOCK_GAP)


def _in_short_runs(cells: list[str]) -> Iterator[str]:
    keys, run = [cell for cell in cells[:KEY_CELLS] if len(cell) < 100], list[str]()
    for cell in cells:
        if len(run) > len(keys) and len("; ".join([*run, cell])) > ROW_CHARACTERS:
            yield "; ".join(run)
            run = list(keys)
        run.append(cell)
    yield "; ".join(run)

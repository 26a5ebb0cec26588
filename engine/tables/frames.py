"""Puts a document's tables into columns. This loads Polars, so it is imported late."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from engine.domain.documents import Document, Source
from engine.domain.frames import TableFrame
from engine.domain.tables import Cell, Row, Table
from engine.language.passages import placed_blocks
from engine.tables.continued import whole_tables
from engine.tables.flattened import with_cells
from engine.tables.row_texts import RowTexts, Surroundings, lines_of, surroundings_of, text_series

EMPTY = Cell("")


@dataclass(frozen=True)
class FrameDetails:
    """All of a frame but its rows, and its document's details, which a person may change."""

    start: int
    end: int
    outline: Table
    lead: str
    width: int
    around: Surroundings


@dataclass(frozen=True)
class FrameData:
    """What a frame is made from: its `rows`, and the `lines` that quote them."""

    details: FrameDetails
    rows: pl.DataFrame
    lines: pl.DataFrame

    def frame(self, source: Source) -> TableFrame:
        """The frame, as a table of this document."""
        own, texts = self.details, RowTexts(source, self.details.around, self.lines)
        described = own.outline, own.around.headings, own.lead, own.width
        return TableFrame(
            source, own.start, own.end, *described, self.rows, texts.quote, texts.search
        )


def frames_of(document: Document) -> Iterator[TableFrame]:
    """The document's tables, less those that have a caveat. A continued table is one."""
    return (data.frame(document.source) for data in frame_data(document))


def frame_data(document: Document) -> Iterator[FrameData]:
    """What each of the document's frames is made from."""
    for parts in whole_tables(placed_blocks(with_cells(document))):
        if (lines := lines_of(document, parts)) is None:
            continue
        first, last = parts[0], parts[-1].placed
        rows = [row for part in parts for row in part.table.rows]
        notes = dict.fromkeys(note for part in parts for note in part.table.notes)
        details = FrameDetails(
            start=first.placed.offset,
            end=last.offset + len(last.block.text),
            outline=replace(first.table, rows=(), notes=tuple(notes)),
            lead=first.lead,
            width=max(len(row.cells) for row in rows),
            around=surroundings_of(document, parts),
        )
        yield FrameData(details, _by_columns(rows, details.width), lines)


def _by_columns(rows: Sequence[Row], width: int) -> pl.DataFrame:
    columns = {
        "label": text_series([row.label for row in rows]),
        "sections": _sections(rows),
        "is_total": pl.Series([row.is_total for row in rows], dtype=pl.Boolean),
    }
    for n in range(width):
        cells = [row.cells[n] if n < len(row.cells) else EMPTY for row in rows]
        dates = [cell.value if isinstance(cell.value, dt.date) else None for cell in cells]
        columns |= {
            f"text_{n}": text_series([cell.text for cell in cells]),
            f"amount_{n}": pl.Series([cell.amount for cell in cells], dtype=pl.Float64),
            f"unit_{n}": text_series([cell.unit for cell in cells]),
            f"scale_{n}": pl.Series([cell.scale for cell in cells], dtype=pl.String),
            f"date_{n}": pl.Series(dates, dtype=pl.Date),
            f"year_{n}": pl.Series([cell.year for cell in cells], dtype=pl.Int32),
        }
    return pl.DataFrame(columns)


def _sections(rows: Sequence[Row]) -> pl.Series:
    """Polars is slow to take a list for each row, so it is given each different one once."""
    numbers = dict[tuple[str, ...], int]()
    places = [numbers.setdefault(row.sections, len(numbers)) for row in rows]
    paths = [text_series(path) for path in numbers]
    return pl.Series(paths, dtype=pl.List(pl.String)).gather(places)

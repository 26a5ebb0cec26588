"""Puts a document's tables into columns."""

import datetime as dt
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from engine.domain.documents import Document, Passage
from engine.domain.frames import TableFrame
from engine.domain.locations import BLOCK_GAP
from engine.domain.tables import Cell, Table


def frames_of(document: Document) -> Iterator[TableFrame]:
    """The document's tables, less those that have a caveat."""
    offset, lead, headings = 0, "", tuple[str, ...]()
    for block in document.blocks:
        if (table := block.table) and table.rows and not block.caveat:
            width = max(len(row.cells) for row in table.rows)
            span, outline = (offset, offset + len(block.text)), replace(table, rows=())
            quote = partial(_quote, document, table, offset)
            rows = _rows(table, width)
            yield TableFrame(document.source, *span, outline, headings, lead, width, rows, quote)
        headings = (block.text,) if block.kind == "heading" else headings
        lead = block.text if block.kind == "paragraph" else lead if block.kind == "heading" else ""
        offset += len(block.text) + len(BLOCK_GAP)


def _rows(table: Table, width: int) -> pl.DataFrame:
    columns = [
        pl.Series("label", [row.label for row in table.rows], pl.String),
        pl.Series("sections", [list(row.sections) for row in table.rows], pl.List(pl.String)),
        pl.Series("is_total", [row.is_total for row in table.rows], pl.Boolean),
    ]
    for n in range(width):
        cells = [row.cells[n] if n < len(row.cells) else Cell("") for row in table.rows]
        dates = [cell.value if isinstance(cell.value, dt.date) else None for cell in cells]
        columns += [
            pl.Series(f"text_{n}", [cell.text for cell in cells], pl.String),
            pl.Series(f"amount_{n}", [cell.amount for cell in cells], pl.Float64),
            pl.Series(f"unit_{n}", [cell.unit for cell in cells], pl.String),
            pl.Series(f"scale_{n}", [cell.scale for cell in cells], pl.String),
            pl.Series(f"date_{n}", dates, pl.Date),
            pl.Series(f"year_{n}", [cell.year for cell in cells], pl.Int32),
        ]
    return pl.DataFrame(columns)


def _quote(
    document: Document, table: Table, start: int, row: int, columns: Collection[int]
) -> list[Passage]:
    lines = list(replace(table, rows=(table.rows[row],)).lines())
    cells = [str(table.rows[row].cells[column]) for column in columns]
    held = [line for line in lines if any(cell in line.text for cell in cells)] or lines[:1]
    return [
        Passage(
            document.source, document.text.find(line.text, start), line.text, location=line.location
        )
        for line in held
    ]

"""Grids and sheets written as text, and what is read from them."""

import io

import openpyxl

from engine.domain.locations import Location
from engine.ingest.content import NO_OCR
from engine.ingest.files import File
from engine.ingest.spreadsheets import read_tables
from engine.ingest.tables.blocks import grid_blocks
from engine.ingest.tables.grid import GridCell, GridRow


def grid(text):
    """A line for each row, with "|" between cells.

    "<" and "^" continue the cell to the left and above. "*" starts a bold cell, "!" a header
    cell, and ">" and a space an indented one.
    """
    rows = []
    for number, line in enumerate(text.strip("\n").split("\n"), start=1):
        cells = []
        for written in map(str.strip, line.split("|")):
            if written in ("<", "^"):
                first = cells[-1] if written == "<" else rows[-1].cells[len(cells)]
                cells.append(GridCell(first.text, first.is_header, is_continued=True))
            else:
                shown = written.removeprefix("!").removeprefix("*").replace("> ", "")
                marks = written[:1] == "!", written[:1] == "*", written.count("> ")
                cells.append(GridCell(shown, *marks))
        rows.append(GridRow(cells, Location(range=f"A{number}:Z{number}")))
    return rows


def tables(text, **around):
    return [block.table for block in grid_blocks(grid(text), **around) if block.table]


def table(text, **around):
    (only,) = tables(text, **around)
    return only


def lines(text, **around):
    return [line.text for found in tables(text, **around) for line in found.lines()]


def content(name, data):
    return read_tables(File(name, data.encode() if isinstance(data, str) else data), NO_OCR)


def quotes(name, data):
    found = (block.table for block in content(name, data).blocks if block.table)
    return [line.text for table in found for line in table.lines()]


def workbook(*rows, **formats):
    """A workbook of these rows. `formats` gives cells, by address, their number formats."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for address, code in formats.items():
        book.active[address].number_format = code
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()

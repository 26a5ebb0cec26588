"""Lays out a table's headers and sections, and picks out the cells that a quote holds."""

from itertools import groupby, takewhile
from typing import NamedTuple

from engine.domain.tables import Row, Table


class HeaderCell(NamedTuple):
    """A header, with how many columns and rows it spans."""

    text: str
    columns: int
    rows: int


def header_rows(table: Table) -> list[list[HeaderCell]]:
    """The headers from the top down. Neighbours share one that stands above their own."""
    if not (depth := max(map(len, table.headers), default=0)):
        return []
    rows: list[list[HeaderCell]] = []
    columns = [headers or ("",) for headers in table.headers]
    for level in range(depth):
        rows.append([])
        # A column's last header is its alone, even where the next column's reads the same.
        keys = [
            (headers[: level + 1], None if len(headers) > level + 1 else place)
            for place, headers in enumerate(columns)
        ]
        for (headers, own), spanned in groupby(keys):
            if len(headers) > level:
                height = 1 if own is None else depth - level
                rows[-1].append(HeaderCell(headers[level], len(list(spanned)), height))
    return rows


def new_sections(row: Row, above: Row | None) -> list[tuple[int, str]]:
    """The sections that begin at a row, each after its depth. The row above may itself be one."""
    standing = (*above.sections, above.label or above.cells[0].text) if above else ()
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(row.sections, standing, strict=False))
    return list(enumerate(row.sections))[len(list(shared)) :]


def quoted_columns(table: Table, row: Row, words: str) -> list[int]:
    """The places of a quoted row's cells that are in the words. A wide row is quoted in parts."""
    filled = [place for place, cell in enumerate(row.cells) if cell.text]

    def is_quoted(place: int) -> bool:
        header = " ".join(table.headers[place]) if place < len(table.headers) else ""
        said = f"{header}: {row.cells[place]}" if header.strip() else str(row.cells[place])
        return f" {said};" in f" {words};"

    return [place for place in filled if is_quoted(place)] or filled

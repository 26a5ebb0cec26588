"""Lays a table's headers out in rows, and picks out the cells that a quote holds."""

from itertools import groupby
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


def quoted_columns(table: Table, row: Row, words: str) -> list[int]:
    """The places of a quoted row's cells that are in the words. A wide row is quoted in parts."""
    filled = [place for place, cell in enumerate(row.cells) if cell.text]

    def is_quoted(place: int) -> bool:
        headers = table.headers[place] if place < len(table.headers) else ()
        return f"{headers[-1]}: {row.cells[place]}" in words if headers else False

    return [place for place in filled if is_quoted(place)] or filled

"""A CSV or Excel sheet of claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.sheets import (
    CSV_SUFFIXES,
    NO_SEPARATOR,
    Grid,
    TextRow,
    read_csv,
    read_grids,
    unworked_formulas,
)
from engine.ingest.tables.spellings import cell_date, is_day_first

HEADERS = {
    "claim": ("claim", "claims", "claim text", "statement", "statements", "claim to check"),
    "id": ("id", "claim id", "ref", "reference", "no", "number"),
    "speaker": ("speaker", "claimant", "who", "said by"),
    "date": ("date", "claim date", "date of claim", "when"),
    "evidence": ("evidence", "evidence text"),
    "images": ("images", "image", "pictures", "picture"),
}


@dataclass(frozen=True)
class ClaimSheet:
    """The claims in a file, and where they stand in it.

    `fields` has the text of each claim's cells by the keys of `HEADERS`, and `row_numbers` its
    row in `grid`, from 1. `headers` gives the user's own header for each of those keys.
    """

    file: File
    grid: Grid
    header_number: int
    headers: Mapping[str, str]
    row_numbers: Sequence[int]
    fields: Sequence[dict[str, str]]


def read_claim_sheet(file: File) -> ClaimSheet:
    """Finds the one table of claims in a CSV or Excel file."""
    with file.parsing():
        grid = _grid_with_claims(file)
    rows = grid.tidied()
    place = _header_place(rows) or 0
    header_number, headers = rows[place]
    found = {name: _column(headers, name, file.name) for name in HEADERS}
    columns = {name: column for name, column in found.items() if column is not None}
    if any(line >= header_number and column in columns.values() for line, column in grid.unworked):
        raise unworked_formulas(file)
    # The header may come again, as at the top of each printed page.
    claim = slice(columns["claim"], columns["claim"] + 1)
    body = [row for row in rows[place + 1 :] if row[1][claim] != headers[claim]]
    fields = []
    for number, cells in body:
        if any(cells[len(headers) :]):
            raise FactdeskError(
                f"Row {number} of {file.name} has more cells than the header: put quotation marks "
                "around a claim that holds the separator."
            )
        row = {name: cells[column] for name, column in columns.items() if column < len(cells)}
        fields.append(dict.fromkeys(HEADERS, "") | row | {"id": row.get("id") or f"row-{number}"})
    day_first = is_day_first(row["date"] for row in fields)
    for row in fields:
        row["date"] = str(cell_date(row["date"], day_first) or row["date"])
    user_headers = {name: headers[column] for name, column in columns.items()}
    return ClaimSheet(file, grid, header_number, user_headers, [n for n, _ in body], fields)


def _grid_with_claims(file: File) -> Grid:
    found = []
    for grid in read_grids(file):
        rows = grid.tidied()
        if (place := _header_place(rows)) is not None:
            found.append((grid, rows[place][1]))
    if not found:
        raise FactdeskError(f'{file.name} has no column headed "claim".')
    if len(found) > 1:
        names = " and ".join(grid.name for grid, _ in found)
        raise FactdeskError(f"{file.name} has claims on the sheets {names}: keep one of them.")
    ((grid, headers),) = found
    if len(headers) == 1 and file.suffix in CSV_SUFFIXES:  # A comma in a claim separates nothing.
        return read_csv(file, NO_SEPARATOR)
    return grid


def _plain(header: str) -> str:
    return " ".join(re.findall(r"[a-z]+", header.lower()))


def _header_place(rows: Sequence[TextRow]) -> int | None:
    """A title such as "Claims" may stand above the header, so the row with most names wins."""
    known = {name for names in HEADERS.values() for name in names}
    counts = {
        place: (len(known & set(map(_plain, cells))), len(set(filter(None, cells))))
        for place, (_, cells) in enumerate(rows[:50])
        if set(HEADERS["claim"]) & set(map(_plain, cells))
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best is None else best + (counts.get(best + 1) == counts[best])


def _column(headers: Sequence[str], field: str, name: str) -> int | None:
    for wanted in HEADERS[field]:
        columns = [place for place, header in enumerate(headers) if _plain(header) == wanted]
        if len(columns) > 1:
            raise FactdeskError(f'{name} has two columns headed "{wanted}": rename one of them.')
        if columns:
            return columns[0]
    return None

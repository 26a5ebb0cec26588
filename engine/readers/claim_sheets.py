"""A CSV or Excel sheet of claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.errors import FactdeskError
from engine.readers.files import File
from engine.readers.sheets import CSV_SUFFIXES, as_one_column, read_sheets
from engine.readers.spellings import with_plain_dates
from engine.readers.tables import Row, Sheet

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
    """`rows` are as they were typed, and `fields` as a batch row has them."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    fields: Sequence[dict[str, Any]]


def read_claim_sheet(file: File) -> ClaimSheet:
    with file.parsing():
        sheets = read_sheets(file)
    found = [(sheet, place) for sheet in sheets if (place := _header_place(sheet.rows)) is not None]
    if not found:
        raise FactdeskError(f'{file.name} has no column headed "claim".')
    if len(found) > 1:
        names = " and ".join(sheet.name for sheet, _ in found)
        raise FactdeskError(f"{file.name} has claims on the sheets {names}: keep one of them.")
    ((sheet, place),) = found
    headers = sheet.rows[place][1]
    if len(headers) == 1 and file.suffix in CSV_SUFFIXES:  # A comma in a claim separates nothing.
        sheet = as_one_column(file)
        place = _header_place(sheet.rows) or 0
    body = [row for row in sheet.rows[place + 1 :] if row[1] != headers]
    columns = {name: _column(headers, name, file.name) for name in HEADERS}
    dated, _ = with_plain_dates(Sheet("", body))
    fields = []
    for (number, cells), (_, plain) in zip(body, dated.rows, strict=True):
        if any(cells[len(headers) :]):
            raise FactdeskError(
                f"Row {number} of {file.name} has more cells than the header: put quotation marks "
                "around a claim that holds the separator."
            )
        row: dict[str, Any] = {
            name: (plain if name == "date" else cells)[column]
            for name, column in columns.items()
            if column is not None and column < len(cells)
        }
        images = [name.strip() for name in row.get("images", "").split(";") if name.strip()]
        fields.append(
            {"claim": ""} | row | {"id": row.get("id") or f"row-{number}", "images": images}
        )
    return ClaimSheet(headers, [cells for _, cells in body], fields)


def _plain(header: str) -> str:
    return " ".join(re.findall(r"[a-z]+", header.lower()))


def _header_place(rows: Sequence[Row]) -> int | None:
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

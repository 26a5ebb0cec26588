"""Results as a CSV or Excel sheet, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from engine.readers.claim_sheets import ClaimSheet
from engine.readers.sheets import EXCEL_SUFFIXES

COLUMNS = ("verdict", "confidence", "quotes", "sources", "notes", "check_id", "error")
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
Cell = str | float


def quoted(result: dict[str, Any]) -> dict[str, str]:
    deciding = [
        one for one in result.get("evidence", []) if one["stance"] != "neutral" and one["counted"]
    ]
    cited = (", ".join(filter(None, (one["title"], one["place"], one["url"]))) for one in deciding)
    return {
        "quotes": "\n".join(f"{one['stance']}: {one['text']}" for one in deciding),
        "sources": "\n".join(filter(None, dict.fromkeys(cited))),
        "notes": "\n".join(result.get("notes", [])),
    }


def results_sheet(
    sheet: ClaimSheet | None, results: Sequence[dict[str, Any]], suffix: str
) -> bytes:
    """The sheet's own columns, then the results."""
    headers = sheet.headers if sheet else ("id", "claim")
    typed = sheet.rows if sheet else [(str(one["id"]), one.get("claim", "")) for one in results]
    taken = {header.lower() for header in headers}
    rows: list[Sequence[Cell]] = [
        [*headers, *(f"factdesk {name}" if name in taken else name for name in COLUMNS)]
    ]
    for cells, result in zip(typed, results, strict=True):
        fields = result | quoted(result)
        own = [*cells, *[""] * len(headers)][: len(headers)]
        rows.append([*own, *(fields.get(name, "") for name in COLUMNS)])
    return as_excel(rows) if suffix in EXCEL_SUFFIXES else as_csv(rows, suffix).encode("utf-8-sig")


def as_csv(rows: Iterable[Sequence[Cell]], suffix: str = ".csv") -> str:
    text = io.StringIO()
    # Every text is quoted, or Excel would split it at the separator of its own locale.
    writer = csv.writer(
        text, delimiter="\t" if suffix == ".tsv" else ",", quoting=csv.QUOTE_NONNUMERIC
    )
    for row in rows:
        writer.writerow(f"'{cell}" if FORMULA.match(str(cell)) else cell for cell in row)
    return text.getvalue()


def as_excel(rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook

    book, saved = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append([NOT_IN_XML.sub(" ", cell) if isinstance(cell, str) else cell for cell in row])
    for cell in (cell for row in sheet.rows for cell in row if isinstance(cell.value, str)):
        cell.data_type = "s"  # Or one that starts with "=" is saved as a formula.
    book.save(saved)
    return saved.getvalue()

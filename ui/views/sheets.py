"""Results as a CSV or Excel sheet, in which users' text stays text."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from engine.domain.trail_evidence import Evidence
from engine.ingest.claim_sheets import ClaimSheet
from engine.ingest.sheets import EXCEL_SUFFIXES, NO_SEPARATOR
from ui.views.wording import working_lines
from ui.views.workbooks import Cell, add_columns, cell_text, has_macros

COLUMN_WIDTHS = {
    "verdict": 20, "confidence": 12, "quotes": 60, "sources": 30, "notes": 60, "check_id": 16,
    "error": 30,
}  # fmt: skip
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# These start as a formula does, but have no operator, function or cell to work on.
NOT_A_FORMULA = re.compile(
    r" *(?:[-+] ?[$€£¥]?[.,]?\d[\d.,'\s]*(?:e[-+]?\d+)?[%°$€£¥a-z ]*"  # A number and its unit.
    r"|\+\d+ (?:\(\d+\) ?)?\d[\d .-]*"  # A phone number.
    r"|-+ *)",  # A dash for "none".
    re.I,
)
# Excel shows these just as they were typed. 007, 1.50, 1.234 and long codes stay text.
PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}|-?(?:0|[1-9]\d{0,7})\.\d?[1-9]")
PLAIN_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
NEW_TAB = "Sheet"


def quoted(result: dict[str, Any]) -> dict[str, str]:
    """A result's deciding quotes, their sources and its notes, each as the text of one cell.

    A working is no quote, so it leads the notes, and its inputs are among the quotes.
    """
    evidence = result.get("evidence", [])
    deciding = [item for item in evidence if item["stance"] != "neutral" and item["counted"]]
    workings = [Evidence(**item) for item in deciding if item.get("kind") == "computed"]
    quotes = [(item["stance"], item) for item in deciding if item.get("kind") != "computed"]
    inputs = {quote_id for working in workings for quote_id in working.inputs}
    rest = [item for item in evidence if item["id"] in inputs and item not in deciding]
    quotes += [("figures", item) for item in rest]
    cited = [(item["title"], item["place"], item["url"]) for _, item in quotes]
    cited += [(working.title, "", working.url) for working in workings if not working.inputs]
    sources = dict.fromkeys(", ".join(filter(None, details)) for details in cited)
    worked_out = (line for working in workings for line in working_lines(working))
    return {
        "quotes": "\n".join(f"{role}: {item['text']}" for role, item in quotes),
        "sources": "\n".join(filter(None, sources)),
        "notes": "\n".join([*worked_out, *result.get("notes", [])]),
    }


def results_sheet(
    sheet: ClaimSheet | None, results: Sequence[dict[str, Any]], suffix: str
) -> bytes:
    """The user's own sheet with the results to its right, in the format that `suffix` names.

    Claims that came from no sheet get a row each, with their id and text.
    """
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int]
    if sheet:
        rows, header, numbers = sheet.grid.rows, sheet.header_number, sheet.row_numbers
    else:
        rows = [("id", "claim"), *((str(row["id"]), row.get("claim", "")) for row in results)]
        header, numbers = 1, range(2, len(rows) + 1)
    added: dict[int, Sequence[Cell]] = {header: _unused_headers(rows[header - 1])}
    for number, result in zip(numbers, results, strict=True):
        fields = result | quoted(result)
        added[number] = [fields.get(name, "") for name in COLUMN_WIDTHS]

    if suffix not in EXCEL_SUFFIXES:
        return _csv_file(sheet, _side_by_side(rows, added), suffix)
    if sheet and sheet.file.suffix in EXCEL_SUFFIXES:
        workbook, tab = sheet.file.data, sheet.grid.name
    else:
        workbook, tab = _new_workbook(rows), NEW_TAB
    return add_columns(workbook, tab, added, list(COLUMN_WIDTHS.values()), suffix)


def left_out(sheet: ClaimSheet, suffix: str) -> str:
    """What a result in this format cannot hold, as words to follow its name. Else empty."""
    if sheet.file.suffix not in EXCEL_SUFFIXES:
        return ""
    if suffix not in EXCEL_SUFFIXES:
        return (
            f"has only the text of the tab “{sheet.grid.name}”. An Excel result keeps the links, "
            "formulas, formats and other tabs."
        )
    if suffix == ".xlsx" and has_macros(sheet.file.data):
        return "cannot hold the workbook's macros. An .xlsm result keeps them."
    return ""


def as_csv(rows: Iterable[Sequence[Cell]], separator: str = ",") -> str:
    """The rows as CSV, with a ' before each cell that a spreadsheet would run as a formula."""
    text = io.StringIO()
    # Every text is quoted, or Excel would split it at the separator of its own locale.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(f"'{cell}" if _would_run(str(cell)) else cell for cell in row)
    return text.getvalue()


def _would_run(text: str) -> bool:
    return bool(FORMULA.match(text)) and not NOT_A_FORMULA.fullmatch(text)


def _unused_headers(headers: Sequence[str]) -> list[str]:
    """Earlier results may have been edited, so they stay and the new ones get other names."""
    taken = {header.strip().lower() for header in headers}
    names = [f"factdesk {name}" if name in taken else name for name in COLUMN_WIDTHS]
    rounds = count(2)
    while taken.intersection(names):
        number = next(rounds)
        names = [f"factdesk {name} {number}" for name in COLUMN_WIDTHS]
    return names


def _side_by_side(
    rows: Sequence[Sequence[str]], added: Mapping[int, Sequence[Cell]]
) -> Iterable[Sequence[Cell]]:
    width = max(map(len, rows))
    for number, row in enumerate(rows, start=1):
        yield [*row, *[""] * (width - len(row)), *added[number]] if number in added else row


def _csv_file(sheet: ClaimSheet | None, rows: Iterable[Sequence[Cell]], suffix: str) -> bytes:
    separator, hint = "\t" if suffix == ".tsv" else ",", ""
    if sheet and sheet.file.suffix == suffix and sheet.grid.separator != NO_SEPARATOR:
        separator = sheet.grid.separator
        hint = f"sep={separator}\r\n" if sheet.grid.names_separator else ""
    return (hint + as_csv(rows, separator)).encode("utf-8-sig")


def _new_workbook(rows: Iterable[Sequence[str]]) -> bytes:
    from openpyxl import Workbook

    book, saved = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title = NEW_TAB
    for row in rows:
        sheet.append([_typed(cell) for cell in row])
    for cell in (cell for row in sheet.rows for cell in row if isinstance(cell.value, str)):
        cell.data_type = "s"  # Or one that starts with "=" is saved as a formula.
    book.save(saved)
    return saved.getvalue()


def _typed(text: str) -> Cell | dt.date | None:
    if PLAIN_NUMBER.fullmatch(text):
        return float(text)
    if PLAIN_DATE.fullmatch(text):
        with suppress(ValueError):
            return dt.date.fromisoformat(text)
    return cell_text(text) or None

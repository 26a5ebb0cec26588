"""Brings a sheet's numbers and dates to one spelling. The rest of the sheet settles the unclear."""

import datetime as dt
import re
from collections import defaultdict
from unicodedata import normalize

from engine.domain.errors import FactdeskError
from engine.ingest.tables.structure import Sheet
from engine.language.written_dates import stated_date

NUMBER = re.compile(r"(?P<lead>[-+]?[$€£]? ?)(?P<digits>\d[\d.,' ]*\d)(?P<unit> ?[%$€£]?)")
ENGLISH = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?:[' ]\d{3})+)(?:\.\d+)?")
CONTINENTAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?:[' ]\d{3})+)(?:,\d+)?")
EXPONENT = re.compile(r"-?\d\.\d+[eE][-+]\d\d?")
NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?: 0?0:00(?::00)?)?")
WORDED_DATE = re.compile(
    r"(?:\w+day,? )?(?:\d\d?(?:st|nd|rd|th)?[- ][a-z]{3,9}\.?,?[- ](?:\d{4}|\d\d)"
    r"|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
    r"|\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T]00:00(?::00)?Z?)?)",
    re.I,
)


def with_plain_numbers(sheet: Sheet, name: str) -> Sheet:
    """The sheet with its numbers as 1234.5. An unclear 1.234 goes by the others, or is English."""
    numbers = [
        found["digits"]
        for _, cells in sheet.rows
        for cell in cells
        if (found := NUMBER.fullmatch(cell)) and not NUMERIC_DATE.fullmatch(cell)
    ]
    as_english = set(filter(ENGLISH.fullmatch, numbers))
    as_continental = set(filter(CONTINENTAL.fullmatch, numbers))
    is_continental = bool(as_continental - as_english)
    is_mixed = is_continental and bool(as_english - as_continental)

    def plain(number: int, cell: str) -> str:
        if EXPONENT.fullmatch(cell):
            return f"{float(cell):.15g}"
        if not (found := NUMBER.fullmatch(normalize("NFKC", cell))):
            return cell
        digits = found["digits"]
        english, continental = ENGLISH.fullmatch(digits), CONTINENTAL.fullmatch(digits)
        if english and continental and is_mixed and re.search("[.,]", digits):
            raise FactdeskError(
                f'"{cell}" in row {number} of {name} can be read two ways, because the sheet uses '
                "both . and , for decimals: use one of them."
            )
        if continental and (is_continental or not english):
            digits = re.sub("[.' ]", "", digits).replace(",", ".")
        elif english:
            digits = re.sub("[,' ]", "", digits)
        return found["lead"] + digits + found["unit"]

    return Sheet(sheet.name, [(n, [plain(n, cell) for cell in cells]) for n, cells in sheet.rows])


def with_plain_dates(sheet: Sheet) -> tuple[Sheet, list[tuple[int, str]]]:
    """The sheet with ISO dates, and the row and cell of each that its column leaves unclear."""
    orders = defaultdict[int, set[bool]](set)
    for _, cells in sheet.rows:
        for column, cell in enumerate(cells):
            found = NUMERIC_DATE.fullmatch(cell)
            if found and (max(int(found[1]), int(found[3])) > 12 or found[2] == "."):
                orders[column].add(int(found[3]) <= 12)
    unclear = []

    def plain(number: int, column: int, cell: str) -> str:
        if WORDED_DATE.fullmatch(cell):
            return str(stated_date(cell) or cell)
        if not (found := NUMERIC_DATE.fullmatch(cell)):
            return cell
        if len(orders[column]) != 1 and int(found[1]) != int(found[3]):
            unclear.append((number, cell))
            return cell
        day, month = (found[1], found[3]) if True in orders[column] else (found[3], found[1])
        year = "%Y" if len(found[4]) == 4 else "%y"
        try:
            return str(dt.datetime.strptime(f"{day} {month} {found[4]}", f"%d %m {year}").date())
        except ValueError:
            return cell

    rows = [(n, [plain(n, *cell) for cell in enumerate(cells)]) for n, cells in sheet.rows]
    return Sheet(sheet.name, rows), unclear

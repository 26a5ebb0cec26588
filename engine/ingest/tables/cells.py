"""Reads one column's cells as figures, years, dates, codes or words."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from engine.domain.tables import Cell, is_currency
from engine.ingest.tables.grid import GridCell
from engine.ingest.tables.rows import kind_of
from engine.ingest.tables.spellings import DecimalMark, cell_date, is_day_first, is_unclear_date
from engine.language.measures import PERCENTS, Measure, header_measure
from engine.language.table_words import (
    CODE_HEADER,
    DATE_HEADER,
    DEBIT,
    SERIAL_HEADER,
    YEAR,
    YEAR_HEADER,
    without_marks,
)
from engine.language.written_numbers import WrittenNumber, written_number

Role = Literal["figures", "years", "dates", "codes", "mixed"]
A_YEAR, RECENT_YEAR = re.compile(YEAR), re.compile(r"19\d\d|20[0-3]\d")
COMPACT_DATE = re.compile(r"(1[89]\d\d|20\d\d)(0[1-9]|1[0-2])([0-3]\d)")
# A date that lost its format: Excel counts days, here from 1982 to 2036.
SERIAL_DATE, EXCEL_EPOCH = re.compile(r"[34][0-9]{4}"), dt.date(1899, 12, 30)
LEADING_ZERO = re.compile(r"0\d+")
HAS_DIGIT = re.compile(r"\d")
LONGEST_QUANTITY = 15


@dataclass
class ColumnReader:
    """Types the cells of one column. `unclear` gathers the texts that can be read two ways.

    `numbers` has each text that is a figure. One whose value the file holds is not among them.
    `brackets` says what those round a figure mean.
    """

    numbers: dict[str, WrittenNumber]
    role: Role
    day_first: bool | None
    decimal_mark: DecimalMark = "."
    brackets: Literal["minus", "aside", "nothing"] = "minus"
    footnote_marks: frozenset[str] = frozenset()
    unclear: dict[str, Literal["date", "number"]] = field(default_factory=dict)
    _read: dict[tuple[object, ...], Cell] = field(default_factory=dict)

    @classmethod
    def of(cls, cells: Sequence[GridCell], header: str, *, is_first: bool) -> "ColumnReader":
        """The reader for these cells, under this header."""
        texts = {cell.text for cell in cells if cell.text}
        untyped = {cell.text for cell in cells if cell.value is None}
        numbers = {
            text: number
            for text in untyped
            if HAS_DIGIT.search(text) and (number := written_number(text))
        }
        credits = [text for text, number in numbers.items() if number.scale == "crore"]
        for text in credits if credits and any(map(DEBIT.search, untyped)) else ():
            del numbers[text]
        figures = [*numbers, *{cell.text for cell in cells if isinstance(cell.value, float)}]
        role = _role(figures, len(texts), header, is_first)
        return cls(numbers, role, is_day_first(untyped - numbers.keys()))

    def read(self, cell: GridCell, measure: Measure, role: Role | None = None) -> Cell:
        """The typed cell. `measure` is from its headers, and `role` overrides the column's."""
        key = (cell.text, cell.value, cell.scale, measure, role)
        if (typed := self._read.get(key)) is None:
            typed = self._read[key] = self._typed(cell, measure, role or self.role)
        return typed

    def _typed(self, cell: GridCell, measure: Measure, role: Role) -> Cell:
        text = cell.text
        if isinstance(cell.value, dt.date):
            return Cell(text, cell.value)
        if role == "dates" and (found := COMPACT_DATE.fullmatch(text)):
            date = cell_date("-".join(found.groups()), None)
            return Cell(text, date, plain=str(date or ""))
        if role == "dates" and SERIAL_DATE.fullmatch(text):
            day = EXCEL_EPOCH + dt.timedelta(int(text))
            return Cell(text, day, plain=str(day))
        number = self.numbers.get(text) if cell.value is None else written_number(text)
        if number is None:
            if cell.value is None:
                return self._dated(text)
            is_quantity = role != "codes" and kind_of(text) != "period"
            return Cell(text, cell.value, scale=cell.scale) if is_quantity else Cell(text)
        if role == "codes" or text in self.footnote_marks or _is_code(text):
            return Cell(text)
        if role == "years" and A_YEAR.fullmatch(without_marks(text)):
            return Cell(text, year=int(text[:4]))
        if role == "mixed" and not any(measure) and RECENT_YEAR.fullmatch(text):
            return Cell(text)  # A year or a count.
        digits = self._digits(cell, number, is_measured=any(measure))
        return self._figure(cell, number, digits, measure) if digits else Cell(text)

    def _dated(self, text: str) -> Cell:
        if not (text[-1:].isdigit() or text.endswith("Z")):
            return Cell(text)
        if is_unclear_date(text, self.day_first):
            self.unclear[text] = "date"
        if not (date := cell_date(text, self.day_first)):
            return Cell(text)
        is_plain = text == str(date) or re.search(r"[a-z]\W.*\d{4}$", text, re.I)
        return Cell(text, date, plain="" if is_plain else str(date))

    def _digits(self, cell: GridCell, number: WrittenNumber, *, is_measured: bool) -> str:
        english, continental = number.english, number.continental
        if not english:
            is_list = self.decimal_mark == "listed" and cell.value is None and not is_measured
            return "" if is_list else continental
        if not continental or english == continental:
            return english
        if isinstance(value := cell.value, float):
            return min(english, continental, key=lambda digits: abs(float(digits) - abs(value)))
        if self.decimal_mark == "unclear":
            self.unclear[cell.text] = "number"
            return ""
        return continental if self.decimal_mark == "," else english

    def _figure(self, cell: GridCell, number: WrittenNumber, digits: str, measure: Measure) -> Cell:
        if not math.isfinite(size := float(digits)):
            return Cell(cell.text)
        unit, scale = _unit_and_scale(cell, number, measure)
        bound, sign = number.sign.rstrip("-+("), number.sign.lstrip("<>≤≥~")
        if isinstance(cell.value, float):
            value, is_negative = cell.value, cell.value < 0
        else:
            is_negative = sign == "-" or (sign == "(" and self.brackets == "minus")
            value = -size if is_negative else size
        if sign == "(" and size and not (is_negative or self.brackets == "nothing"):
            return Cell(cell.text, value)
        plain = bound + ("-" if is_negative and size else sign.strip("-(")) + _grouped(digits)
        plain = "" if plain == cell.text else plain
        return Cell(cell.text, None if bound else value, unit, scale, plain, number.mark)


def _role(figures: Sequence[str], count: int, header: str, is_first: bool) -> Role:
    """A column is taken as a whole: "1990" among counts is a count."""
    if not figures:
        return "mixed"
    measure = header_measure(header)
    is_measured = any(measure)
    years = sum(bool(A_YEAR.fullmatch(without_marks(text))) for text in figures if len(text) < 15)
    if years >= 0.8 * len(figures) and not is_measured:
        are_recent = count > 3 and all(map(RECENT_YEAR.fullmatch, figures))
        if is_first or are_recent or YEAR_HEADER.search(header):
            return "years"
    if (is_first or YEAR_HEADER.search(header)) and all(map(COMPACT_DATE.fullmatch, figures)):
        return "dates"
    if DATE_HEADER.fullmatch(header) and all(map(SERIAL_DATE.fullmatch, figures)):
        return "dates"
    if not is_measured and all(map(str.isdecimal, figures)):
        lengths = {len(text) for text in figures}
        is_serial = (len(lengths) == 1 and min(lengths) > 3) or SERIAL_HEADER.search(header)
        if (is_first and is_serial) or any(map(LEADING_ZERO.fullmatch, figures)):
            return "codes"
    if CODE_HEADER.fullmatch(header) and not (measure.unit or measure.scale):
        return "codes"
    return "figures" if len(figures) >= count / 2 and header else "mixed"


def _is_code(text: str) -> bool:
    return text.isdecimal() and (len(text) > LONGEST_QUANTITY or bool(LEADING_ZERO.fullmatch(text)))


def _unit_and_scale(cell: GridCell, number: WrittenNumber, measure: Measure) -> tuple[str, str]:
    """What the cell shows comes first, then its headers, then its format. Each counts once."""
    unit, scale = number.unit, number.scale
    if scale == "m":
        is_million = unit or cell.scale or measure.scale or measure.kind in ("count", "shares")
        unit, scale = (unit, "million") if is_million or is_currency(measure.unit) else ("m", "")
    if unit and not is_currency(unit):
        return unit, scale
    if measure.unit in PERCENTS:
        return (unit, scale) if unit or scale else (measure.unit, "")
    return unit or measure.unit, scale or measure.scale or cell.scale


def _grouped(digits: str) -> str:
    """With commas, a count of 1500 cannot be read as a year."""
    if "e" in digits:
        number = Decimal(digits)
        return f"{number:,f}" if abs(number.adjusted()) <= LONGEST_QUANTITY else digits
    whole, point, decimals = digits.partition(".")
    return f"{int(whole or 0):,}{point}{decimals}"

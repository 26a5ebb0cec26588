"""Settles how a column writes its numbers and dates, where a cell could be read two ways."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal

from engine.language.written_dates import stated_date
from engine.language.written_numbers import WrittenNumber

DecimalMark = Literal[".", ",", "unclear", "listed"]
"""With "listed", a comma between small numbers parts a list, as in "1,2"."""

NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?: 0?0:00(?::00)?)?")
YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:[ T]00:00(?::00)?Z?)?")
WORDED_DATE = re.compile(
    r"(?:\w+day,? )?(?:\d\d?(?:st|nd|rd|th)?[- ][a-z]{3,9}\.?,?[- ](?:\d{4}|\d\d)"
    r"|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)? ?,? \d{4})",
    re.I,
)
COULD_BE_A_LIST = re.compile(r"[1-9]\d?\.[1-9]\d?")
# One spelling settles a table where it is this many times as common as the other.
MAJORITY = 5


def decimal_marks(
    columns: Sequence[Sequence[WrittenNumber]], *, may_be_continental: bool, holds_fractions: bool
) -> list[DecimalMark]:
    """Each column's decimal mark, by its own numbers, or else by those of the others.

    `may_be_continental` says that the file has another sign of it, such as semicolons. A file
    that `holds_fractions` as numbers would have held "1,2" so too, were it one.
    """
    counts, are_lists = [], []
    for numbers in columns:
        commas = [number for number in numbers if not number.english]
        is_list = not may_be_continental and all(map(_could_be_a_list, commas))
        is_list = is_list and (holds_fractions or len(commas) < 3)
        are_lists.append(is_list and (holds_fractions or len(commas) < max(2, len(numbers))))
        points = sum(not number.continental for number in numbers)
        counts.append((points, 0 if is_list else len(commas)))
    overall = _mark(sum(points for points, _ in counts), sum(commas for _, commas in counts))
    marks = [_mark(*count) or overall or "." for count in counts]
    return [
        "listed" if is_list and mark == "." else mark
        for mark, is_list in zip(marks, are_lists, strict=True)
    ]


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether a column's dates put the day first. None if they do not settle it."""
    orders = {
        int(found[3]) <= 12
        for text in texts
        if (found := NUMERIC_DATE.fullmatch(text))
        and (max(int(found[1]), int(found[3])) > 12 or found[2] == ".")
    }
    return orders.pop() if len(orders) == 1 else None


def is_unclear_date(text: str, day_first: bool | None) -> bool:
    """Whether the text is a date that can be read two ways."""
    found = NUMERIC_DATE.fullmatch(text) if day_first is None else None
    return bool(
        found and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12
    )


def cell_date(text: str, day_first: bool | None) -> dt.date | None:
    """The date that is all of a cell's text, if it can be read in one way only."""
    with suppress(ValueError):
        if found := YEAR_FIRST.fullmatch(text):
            return dt.date(int(found[1]), int(found[3]), int(found[4]))
        if (found := NUMERIC_DATE.fullmatch(text)) and not is_unclear_date(text, day_first):
            day_first = int(found[3]) <= 12 if day_first is None else day_first
            day, month = (found[1], found[3]) if day_first else (found[3], found[1])
            year = "%Y" if len(found[4]) == 4 else "%y"
            return dt.datetime.strptime(f"{day} {month} {found[4]}", f"%d %m {year}").date()
    return stated_date(text) if WORDED_DATE.fullmatch(text) else None


def _could_be_a_list(number: WrittenNumber) -> bool:
    is_bare = not (number.unit or number.scale or number.sign)
    return is_bare and bool(COULD_BE_A_LIST.fullmatch(number.continental))


def _mark(points: int, commas: int) -> DecimalMark | None:
    if not (points or commas):
        return None
    if points >= MAJORITY * commas:
        return "."
    return "," if commas >= MAJORITY * points else "unclear"

"""Reads and writes a document's date, which may be a month or a year."""

import datetime as dt
from collections.abc import Iterable
from typing import TypedDict

from dateutil import parser

from engine.domain.date_spans import DatePrecision, DateSpan
from engine.language.dates import MONTHS, spelled
from engine.language.written_dates import LABELLED, parse_date, stated_date


class DateFields(TypedDict):
    """The fields in which a document has its date."""

    date: dt.date | None
    date_precision: DatePrecision


def parse_period(written: str | None) -> DateSpan | None:
    """The day, month or year that was typed. What is no clear date is refused."""
    if not (written and (first := parse_date(written))):
        return None
    if first.day > 1:
        return DateSpan(first)
    # What the text leaves out follows the default, and so differs from the first day.
    other = parser.parse(written, default=dt.datetime(1, 2, 2), ignoretz=True)
    if other.day == first.day:
        return DateSpan(first)
    return DateSpan(first, "month" if other.month == first.month else "year")


def last_day(written: str | None) -> dt.date | None:
    """The end of the day, month or year that was typed."""
    return period.last if (period := parse_period(written)) else None


def date_fields(written: str | None) -> DateFields:
    """A typed date as a document's fields."""
    first, precision = parse_period(written) or (None, "day")
    return {"date": first, "date_precision": precision}


def precision_among(date: dt.date | None, stated: Iterable[str]) -> DatePrecision:
    """How precise a date is, by the first of the texts that gives it."""
    same = (text for text in stated if date and date.day == 1 and stated_date(text) == date)
    return date_fields(next(same, None))["date_precision"]


def labelled_dates(text: str) -> list[str]:
    """The dates in a text that follow "Published", "Updated" or the like."""
    return [found["date"] or found["month"] for found in LABELLED.finditer(text)]


def spelled_period(period: DateSpan | dt.date | None) -> str:
    """As "3 May 2024", "May 2024" or "2024", or nothing for none."""
    if not isinstance(period, DateSpan):
        return spelled(period)
    first, precision = period
    if precision == "day":
        return spelled(first)
    return f"{MONTHS[first.month - 1]} {first.year}" if precision == "month" else str(first.year)

"""Dates that stand alone: typed in a field, in metadata, or on a dateline."""

import datetime as dt
import re

from dateutil import parser

from engine.domain.errors import FactdeskError

OPENING_LINES = 8
DATELINE = re.compile(
    r"(?:(?:date|dated|published|issued|released|posted)(?: on)?:? +)?(?:\w+day,? +)?"
    r"(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?(?:st|nd|rd|th)? +[a-z]{3,9}\.?,? +\d{4}"
    r"|[a-z]{3,9}\.? +\d\d?(?:st|nd|rd|th)?,? +\d{4})",
    re.I,
)


def parse_date(written: str | None) -> dt.date | None:
    """A missing month or day is read as the first. 03/04/2024 is refused, not guessed."""
    if not (written := (written or "").strip()):
        return None
    year_first = bool(re.match(r"\d{4}", written))
    try:
        readings = {
            parser.parse(
                written, default=dt.datetime(1, 1, 1), dayfirst=day_first, ignoretz=True
            ).date()
            for day_first in ({False} if year_first else {False, True})
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) > 1:
        raise FactdeskError(f'The date "{written}" can be read two ways: write it as YYYY-MM-DD.')
    if not readings or (date := readings.pop()).year == 1:
        raise FactdeskError(f'"{written}" is not a date: write it as YYYY-MM-DD.')
    return date


def stated_date(written: str) -> dt.date | None:
    """From metadata, which nobody typed, so one that is unclear is no date and no error."""
    try:
        return parse_date(written)
    except FactdeskError:
        return None


def dateline(text: str) -> dt.date | None:
    """A line near the top that is only a date. One within a sentence is some event's."""
    lines = [line.strip(" *_#.") for line in text[:2000].split("\n") if line.strip()]
    dates = {
        stated_date(found["date"])
        for line in lines[:OPENING_LINES]
        if (found := DATELINE.fullmatch(line))
    }
    return dates.pop() if len(dates) == 1 else None

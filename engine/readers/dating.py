"""The date that a document gives for itself."""

import datetime as dt
import re

from engine.errors import FactdeskError
from engine.readers.fields import parse_date

OPENING_LINES = 8
DATELINE = re.compile(
    r"(?:(?:date|dated|published|issued|released|posted)(?: on)?:? +)?(?:\w+day,? +)?"
    r"(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?(?:st|nd|rd|th)? +[a-z]{3,9}\.?,? +\d{4}"
    r"|[a-z]{3,9}\.? +\d\d?(?:st|nd|rd|th)?,? +\d{4})",
    re.I,
)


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
        for one in lines[:OPENING_LINES]
        if (found := DATELINE.fullmatch(one))
    }
    return dates.pop() if len(dates) == 1 else None

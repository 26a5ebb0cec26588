"""Whether a picture is older than the event that a claim says it shows."""

import datetime as dt
import re

from engine.values.dates import find_dates

NOW = re.compile(
    r"\b(?:today|tonight|yesterday|(?:right|just|happening) now|breaking|last night"
    r"|(?:hours|minutes|days) ago|(?:this|last) (?:morning|afternoon|evening|week(?:end)?))\b",
    re.I,
)
NOW_SLACK = dt.timedelta(15)
# Before a date, these make it a plan or a deadline, which no picture is said to show.
NOT_AN_EVENT = re.compile(r"\b(?:will|shall|going to|plans? to|due)\b|\b(?:by|until) $", re.I)
ABOUT_THE_PICTURE = re.compile(
    r"\b(?:photo(?:graph)?(?:s|ed)?|pictured?|pictures|images?|screenshot|footage|video|scene"
    r"|taken|shown|posted|tweeted|seen here)\b",
    re.I,
)


def event_start(statement: str, claimed_on: dt.date | None) -> tuple[dt.date, str] | None:
    """The earliest day on which the claimed event can have been, and the claim's words for it."""
    today = claimed_on or dt.date.today()
    starts = [
        (dt.date.fromordinal(int(max(1, value.means[0]))), value.text)
        for value in find_dates(statement)
        if value.kind == "date" and not NOT_AN_EVENT.search(statement[: value.start])
    ]
    if now := NOW.search(statement):
        starts.append((max(today, dt.date.min + NOW_SLACK) - NOW_SLACK, now[0]))
    return min((start for start in starts if start[0] <= today), default=None)

"""Dates and periods in running text, as intervals of days."""

import calendar
import datetime as dt
import math
import re
from collections.abc import Iterator

from text_to_num import text2num

from engine.domain.text import Annotation
from engine.language.value import Interval, Value
from engine.language.vocabulary import ONES

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
CENTURIES = {"eighteenth": 18, "nineteenth": 19, "twentieth": 20, "twenty-first": 21}

_MONTH = "|".join(f"{name}|{name[:3]}\\.?" for name in MONTHS) + r"|Sept\.?"
_YEAR = r"(?:1\d|20)\d\d"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"""(?:\b(?P<side>before|prior\ to|earlier\ than|after|later\ than)\s+(?:the\s+)?)?
    (?<![\w$€£.,])(?:
      (?P<iso>{_YEAR}-[01]\d-[0-3]\d)
    | (?:(?P<day_first>{_DAY})\s+(?:of\s+)?)?(?P<month>{_MONTH})\s*
      (?:(?P<day_second>{_DAY})\s*)?,?\s+(?P<month_year>{_YEAR})
    | (?P<century>\d\d?(?=st|nd|rd|th)|{"|".join(CENTURIES)})(?:st|nd|rd|th)?[\s-]century
    | (?P<decade>(?:1\d|20)\d0)'?s
    | (?P<year>{_YEAR})
    | (?P<no_year>{_DAY}\s+(?:of\s+)?(?-i:{_MONTH})|(?-i:{_MONTH})\s+{_DAY})
    )(?![\w%]|[.,]\d)""",
    re.I | re.X,
)
RELATIVE = re.compile(
    rf"""(?<!\bthe\ )(?<!\bhis\ )(?<!\bher\ )(?<!\bits\ )(?<!\btheir\ )
    (?P<lead>\b(?:since|until|from|than|by|of|in|before|after|to|with|for|during)\s+)?
    \b(?P<words>(?P<step>last|this|next)\s+(?P<period>year|month)
      |(?P<count>\d\d?|{"|".join(ONES)}|ten)\s+years?\s+ago
      |(?P<yesterday>yesterday))\b(?P<owning>['’]s)?""",
    re.I | re.X,
)
NOW = re.compile(
    r"\b(?:today|tonight|yesterday|(?:right|just|happening) now|breaking|last night"
    r"|(?:hours|minutes|days) ago|(?:this|last) (?:morning|afternoon|evening|week(?:end)?))\b",
    re.I,
)
NOW_SLACK = dt.timedelta(15)
# Before a date, these make it a plan or a deadline, which no picture is said to show.
NOT_AN_EVENT = re.compile(r"\b(?:will|shall|going to|plans? to|due)\b|\b(?:by|until) $", re.I)


def find_dates(text: str) -> list[Value]:
    """The dates in a text.

    A day with no year is found, so that it is not taken for a count, but has no value.
    """
    found = []
    for match in DATE.finditer(text):
        days = _days(match)
        side = (match["side"] or "").lower()
        if days and side:
            earlier = side[0] in "bpe"
            days = (-math.inf, days[0] - 1) if earlier else (days[1] + 1, math.inf)
        span = days or (-math.inf, math.inf)
        found.append(
            Value(
                text=match.group(),
                start=match.start(),
                end=match.end(),
                kind="date" if days else "day",
                number=span[0],
                means=span,
                tolerates=span,
                is_bound=bool(side or match["century"] or match["decade"]),
            )
        )
    return found


def relative_dates(text: str, today: dt.date | None) -> Iterator[Annotation]:
    """What "last year" and its like mean, from the day on which the text was written."""
    if today is None:
        return
    for match in RELATIVE.finditer(text):
        preposition = "on " if match["yesterday"] else "in "
        has_own = match["lead"] or match["owning"]
        meaning = ("" if has_own else preposition) + _period(match, today)
        yield Annotation(*match.span("words"), "date", meaning)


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


def _period(match: re.Match[str], today: dt.date) -> str:
    step = {"last": -1, "this": 0, "next": 1}.get((match["step"] or "").lower(), 0)
    if match["yesterday"]:
        return spelled(dt.date.fromordinal(max(1, today.toordinal() - 1)))
    if count := (match["count"] or "").casefold():
        return str(today.year - (int(count) if count.isdigit() else text2num(count, "en")))
    if match["period"].lower() == "year":
        return str(today.year + step)
    year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
    return f"{MONTHS[month]} {year}"


def spelled(day: dt.date | None) -> str:
    """A day as "3 May 2024", or nothing for none."""
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}" if day else ""


def _days(match: re.Match[str]) -> Interval | None:
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return _in_month(year, month, day)
    if match["month"]:
        month = [name[:3] for name in MONTHS].index(match["month"][:3].title()) + 1
        named_day = re.sub(r"\D", "", match["day_first"] or match["day_second"] or "")
        return _in_month(int(match["month_year"]), month, int(named_day or 0))
    if century := (match["century"] or "").lower():
        number = CENTURIES.get(century) or int(century)
        return _years(max(1, number * 100 - 100), max(1, number * 100))
    if match["decade"]:
        first = int(match["decade"])
        return _years(first, first + (99 if first % 100 == 0 and first < 2000 else 9))
    return _years(int(match["year"]), int(match["year"])) if match["year"] else None


def _years(first: int, last: int) -> Interval:
    return dt.date(first, 1, 1).toordinal(), dt.date(last, 12, 31).toordinal()


def _in_month(year: int, month: int, day: int) -> Interval | None:
    if not 1 <= month <= 12 or day > (length := calendar.monthrange(year, month)[1]):
        return None
    before = dt.date(year, month, 1).toordinal() - 1
    return before + (day or 1), before + (day or length)

"""The periods that a table's labels and a claim's words name, such as "2019Q3" or "2020-21"."""

import calendar
import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from engine.language.dates import MONTHS, spelled

ORDINALS = ("first", "second", "third", "fourth")
_YEAR = r"(?:1[5-9]|20)\d\d"
_MONTH = "|".join(f"{name}|{name[:3]}" for name in MONTHS) + "|Sept"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_PART = r"[QH][1-4]|[1-4]Q|(?:first|second|third|fourth|last|final|[1-4]\w\w)[ -](?:quarter|half)"
PERIOD = re.compile(
    rf"""(?<![\w$€£])(?<!\d[.,])(?:
      (?P<iso_year>{_YEAR})(?P<mark>[-/.]?)(?P<iso_month>[01]\d)(?P=mark)(?P<iso_day>[0-3]\d)
    | (?P<one>[0-3]?\d)[/.](?P<two>[0-3]?\d)[/.](?P<slash_year>{_YEAR})
    | (?P<part>{_PART})\b(?:,?[ -](?:of\ )?(?:fiscal\ |FY\ ?)?(?P<part_year>{_YEAR}))?
    | (?:(?P<day_first>{_DAY})[ -](?:of\ )?)?(?P<month>{_MONTH})\b\.?(?:\ (?P<day>{_DAY})\b)?
      (?:\ ?,?[ -](?:of\ )?(?P<month_year>{_YEAR})|-(?P<short_year>\d\d))?
    | (?P<decade>(?:1\d|20)\d0)['’]?s
    | (?:FY|CY|YR)?\ ?(?P<year>{_YEAR})(?:
        \ ?[-–/]\ ?(?P<until>{_YEAR}|\d\d)\b
      | [ -]?(?P<part_after>[QH][1-4])|M(?P<month_number>[01]?\d)|[ -](?P<month_after>{_MONTH})
        (?!\ {_YEAR}))?
    | FY\ ?['’]?(?P<fiscal>\d\d)
    )(?![\w%]|[.,]\d)(?!(?:[-–/]\d+)?\ (?:dollars|prices|pounds|money|terms))(?!\ ?=\ ?100)""",
    re.I | re.X,
)


class Period(NamedTuple):
    """A stretch of days, by the ordinals of its first and last."""

    first: int
    last: int

    @classmethod
    def of_months(cls, year: int, month: int, count: int) -> "Period":
        """So many months, from the first day of this one."""
        start = dt.date(year, month, 1)
        return cls(start.toordinal(), (start + relativedelta(months=count)).toordinal() - 1)

    @property
    def days(self) -> int:
        """Its length."""
        return self.last - self.first + 1

    @property
    def is_season(self) -> bool:
        """Whether it is a school or financial year, which runs over two."""
        return 365 <= self.days <= 366 and dt.date.fromordinal(self.first).month == 7

    def holds(self, other: "Period") -> bool:
        """Whether the other lies within it."""
        return self.first <= other.first and other.last <= self.last

    def overlaps(self, other: "Period") -> bool:
        """Whether they have a day in common."""
        return self.first <= other.last and other.first <= self.last

    def earlier(self, months: int) -> "Period":
        """The same stretch, so many months before."""
        step, ends = relativedelta(months=months), (self.first, self.last + 1)
        first, after = ((dt.date.fromordinal(day) - step).toordinal() for day in ends)
        return Period(first, max(first, after - 1))

    def __str__(self) -> str:
        first, last = dt.date.fromordinal(self.first), dt.date.fromordinal(self.last)
        if self.days == 1:
            return spelled(first)
        if self.is_season:
            return f"{first.year}-{last.year % 100:02}"
        ends = [spelled(first), spelled(last)]
        if first.day == 1 and (last + dt.timedelta(1)).day == 1:
            if (first.month, last.month) == (1, 12):
                ends = [str(first.year), str(last.year)]
            elif 88 < self.days < 93 and first.month % 3 == 1:
                return f"the {ORDINALS[first.month // 3]} quarter of {first.year}"
            elif (first.month, last.month) == (7, 6):
                ends = [f"{year}-{(year + 1) % 100:02}" for year in (first.year, last.year - 1)]
            else:
                ends = [f"{MONTHS[day.month - 1]} {day.year}" for day in (first, last)]
        return " to ".join(dict.fromkeys(ends))


class PeriodMention(NamedTuple):
    """A period in a text. `years` are the two ends of one such as "2010-2020" or "2020-21"."""

    start: int
    end: int
    period: Period
    years: tuple[Period, ...] = ()
    has_year: bool = True


def find_periods(
    text: str, year: int | None = None, *, are_months: bool = False
) -> Iterator[PeriodMention]:
    """The periods in a text. A month without a year takes the next one named, or else `year`.

    `are_months` says that "2011-12" is December.
    """
    matches = list(PERIOD.finditer(text))
    years = [_year_of(match) for match in matches]
    for place, match in enumerate(matches):
        own = years[place] or next(filter(None, [*years[place:], *years[::-1], year]), None)
        is_a_verb = match[0] in ("may", "march", "mar", "Mar", "Jan", "Jan.")
        try:
            if own and not is_a_verb:
                mention = _mention(match, own, are_months)._replace(has_year=bool(years[place]))
                # "From November to February 2021" starts in 2020.
                until = _month_that_ends(text, match, matches[place + 1 : place + 2])
                is_later = not mention.has_year and until and until.last < mention.period.first
                yield mention._replace(period=mention.period.earlier(12)) if is_later else mention
        except ValueError:  # No such day.
            continue


def _month_that_ends(
    text: str, start: re.Match[str], following: list[re.Match[str]]
) -> Period | None:
    """The dated month that closes a stretch which this match opens, if one does."""
    for end in following:
        if end["month_year"] and text[start.end() : end.start()].strip() in (
            "to",
            "and",
            "through",
        ):
            return _period(end, int(end["month_year"]))
    return None


def _year_of(match: re.Match[str]) -> int | None:
    names = "iso_year", "slash_year", "part_year", "month_year", "decade", "year"
    if written := next(filter(None, match.group(*names)), None):
        return int(written)
    short = match["short_year"] or match["fiscal"]
    return dt.datetime.strptime(short, "%y").year if short else None


def _mention(match: re.Match[str], year: int, are_months: bool) -> PeriodMention:
    span = match.start() + match[0].startswith(" "), match.end()
    if until := match["until"]:
        last = int(until) if len(until) == 4 else year + (int(until) - year) % 100
        if len(until) == 2 and (are_months or (last != year + 1 and int(until) <= 12)):
            return PeriodMention(*span, Period.of_months(year, int(until), 1))
        ends = Period.of_months(year, 1, 12), Period.of_months(last, 1, 12)
        whole = Period(min(ends).first, max(ends).last)
        return PeriodMention(
            *span, Period.of_months(year, 7, 12) if last == year + 1 else whole, ends
        )
    return PeriodMention(*span, _period(match, year))


def _period(match: re.Match[str], year: int) -> Period:
    if part := (match["part"] or match["part_after"] or "").lower():
        months = 6 if part[0] == "h" or part.endswith("half") else 3
        digit, word = re.search(r"\d", part), re.split("[ -]", part)[0]
        number = int(digit[0]) if digit else ORDINALS.index(word) + 1 if word in ORDINALS else 0
        return Period.of_months(year, ((number or 12 // months) - 1) * months + 1, months)
    month, day = match["iso_month"] or match["month_number"], match["iso_day"]
    if name := match["month"] or match["month_after"]:
        month = str([full[:3] for full in MONTHS].index(name[:3].title()) + 1)
        day = re.sub(r"\D", "", match["day_first"] or match["day"] or "")
    elif match["one"]:
        month, day = match.group("one", "two")[:: -1 if int(match["one"]) > 12 else 1]
    if not month:
        return Period.of_months(year, 1, 120 if match["decade"] else 12)
    if day and int(day) <= calendar.monthrange(year, int(month))[1]:
        return Period(*[dt.date(year, int(month), int(day)).toordinal()] * 2)
    return Period.of_months(year, int(month), 1)

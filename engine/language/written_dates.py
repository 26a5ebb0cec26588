"""Dates that stand alone: typed in a field, in metadata, or on a dateline."""

import datetime as dt
import re

from dateutil import parser

from engine.domain.errors import FactdeskError

OPENING_CHARACTERS, OPENING_LINES, LONGEST_DATELINE, PROSE_WORDS = 4000, 25, 200, 14
EARLIEST_YEAR, LONGEST_EMBARGO = 1450, dt.timedelta(days=366)
# What a clock that was never set gives.
EPOCHS = (dt.date(1601, 1, 1), dt.date(1900, 1, 1), dt.date(1970, 1, 1))

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )"
_TIME = r"(?:\d\d?(?:[:.]\d\d){1,2}(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]\.?m\.?)(?: (?-i:[A-Z]{2,4}))?"
_FULL = (
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|{_DAY}(?: of)?[ -]{_MONTH},?[ -]\d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}}"
)
_DATE = rf"(?:{_TIME},? )?{_WEEKDAY}?(?P<date>{_FULL})(?:(?:,| at|, at| -)? {_TIME})?"
_PUBLISHED = (
    r"(?:(?:first|originally|date) )?(?:published(?: online)?|posted|issued|released|decided|filed"
    r"|delivered|handed down)|dated?|(?:publication|release|issue|report|decision|judgment) date"
    r"|date of (?:publication|release|issue|report|decision|judgment)"
    r"|for (?:immediate )?release|embargoed until|(?:press|news|media) release"
)
_UPDATED = r"(?:last |date )?(?:updated|revised|modified|reviewed)|last update"
LABELLED = re.compile(
    rf"\b(?:(?P<update>{_UPDATED})|{_PUBLISHED})(?: on| at)?(?: ?[:,–—-] ?| )"
    rf"(?:{_DATE}|(?P<month>{_MONTH} \d{{4}}))(?!\w|;|,? (?!by |at |in )(?-i:[a-z]))",
    re.I,
)
ANY_DATE_LABEL = re.compile(r"date ?[:,–—-]", re.I)
BEFORE_LABEL = re.compile(r"\W*|.*(?:[|·•—–\d.)]| -|[AP]M|[A-Z][SDM]T) ?|(?i:by) .*")
BARE = re.compile(
    rf"(?:by [^\d]{{3,60}}? |(?-i:[A-Z][A-Z .,]+|[A-Z]\w+(?:, [A-Z.]+)?), )?{_DATE}", re.I
)
# As an agency opens its story: "LONDON, March 3, 2025 (Agency) - ".
PLACE_AND_DATE = re.compile(
    rf"(?-i:[A-Z]{{3}}[A-Z .]*(?:, [A-Z][\w.]*(?: [A-Z][\w.]*)?)?)(?:, | ?\(| ?[–—-]+ ?){_DATE}\)?"
    r"(?: ?[(/][\w .-]+[)/])? ?[–—:-]",
    re.I,
)
# The record of a meeting bears the meeting's date.
PROCEEDINGS = re.compile(
    r"(?!.*\b(?:notice|next|agenda|invit|for |on |until ))"
    r"(?=.*\b(?:meeting|minutes|transcript|hearing|briefing|gaggle|remarks)\b)"
    rf".*(?-i:[A-Z\d]\w*)(?:, |(?<=held) | (?={_WEEKDAY})){_DATE}",
    re.I,
)
LEADS_TO_EVENT = re.compile(
    r"(?:\b(?:on|from|to|until|by|since|of|at|before|after|between|and|through|end(?:ed|ing)"
    r"|deadline|when|born|birth|died|due|effective|expires|argued|heard|\w+ date)|:)$",
    re.I,
)
ONLY_LABEL = re.compile(rf"(?:{_PUBLISHED}|{_UPDATED})(?: on)?:?", re.I)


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


def published_date(written: str) -> dt.date | None:
    """A stated date on which something can have been published, unlike the year 3012."""
    if not (date := stated_date(written)) or date in EPOCHS:
        return None
    return (
        date if date.year >= EARLIEST_YEAR and date <= dt.date.today() + LONGEST_EMBARGO else None
    )


def dateline(text: str) -> dt.date | None:
    """The date that a document gives itself near its top. One within a sentence is some event's.

    A date of publication comes before a bare date, and that before an update's. Two of a kind that
    differ give none.
    """
    lines = [
        " ".join(line.split()).strip(" *_#.") for line in text[:OPENING_CHARACTERS].split("\n")
    ]
    lines = [line for line in lines if line][:OPENING_LINES]
    published, bare, updated = set[str](), set[str](), set[str]()
    prose = 0
    for before, line in zip(["", *lines], lines, strict=False):
        is_led_to = LEADS_TO_EVENT.search(before[-40:]) and not ONLY_LABEL.fullmatch(before)
        if opening := PLACE_AND_DATE.match(line[:LONGEST_DATELINE]):
            bare.add(opening["date"])
        elif len(line) <= LONGEST_DATELINE:
            for found in LABELLED.finditer(line):
                if _dates_the_document(found, is_dated=bool(bare)):
                    (updated if found["update"] else published).add(found["date"] or found["month"])
            if not is_led_to and (prose < 2 or bare):
                bare.update(_bare_dates(line, is_dated=bool(bare)))
        prose += sum(word.islower() for word in line.split()) >= PROSE_WORDS
        if prose > 3:
            break
    for written in (published, bare, updated):
        if dates := set(map(published_date, written)):
            return dates.pop() if len(dates) == 1 else None
    return None


def last_update(text: str) -> dt.date | None:
    """The date in a text that is only "Last updated 3 March 2025" or the like."""
    found = LABELLED.fullmatch(text.strip(" ."))
    return published_date(found["date"] or found["month"]) if found and found["update"] else None


def _dates_the_document(found: re.Match[str], *, is_dated: bool) -> bool:
    """A plain "Date:" is an item's if a date stands above it, or if it leads into the item."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    if ANY_DATE_LABEL.match(found[0]) and (is_dated or after.lstrip().startswith((":", "–", "-"))):
        return False
    return bool(BEFORE_LABEL.fullmatch(before)) and found[0][0].isupper()


def _bare_dates(line: str, *, is_dated: bool) -> list[str]:
    """Alone on the line, after a place or an author, or between the bars of a byline.

    A meeting that is named below the document's date is only one of its items.
    """
    parts = [part.strip(" ()[]") for part in re.split("[|·•]", line)]
    found = [BARE.fullmatch(part) for part in parts if not LEADS_TO_EVENT.match(part.split(",")[0])]
    meeting = None if is_dated else PROCEEDINGS.fullmatch(line)
    return [match["date"] for match in (*found, meeting) if match]

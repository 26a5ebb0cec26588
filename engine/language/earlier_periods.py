"""Works out which period "that month" or "a year later" is, from the last one that was named."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.domain.text import Annotation
from engine.language.dates import DATE, MONTHS, find_dates

BACK_REFERENCE = re.compile(
    r"""(?P<lead>\b(?:since|until|from|than|by|of|in|on|before|after|to|with|for|during|over
                    |earlier|later)\s+)?
    \b(?P<words>(?:that(?:\ same)?|the\ same)\ (?P<same>day|month|year)
      |the\ (?P<side>following|next|previous|preceding)\ (?P<beside>month|year)
      |(?:a|one|the)\ (?P<step>month|year)\ (?P<way>earlier|later|before|after))
    \b(?P<owning>['’]s)?""",
    re.I | re.X,
)
# With these, the period is reckoned from another that the sentence names, or is no period at all.
GOES_ON = re.compile(r" (?:as|that|than|last|in|of|a year)\b", re.I)
HAS_OBJECT = re.compile(r" (?:the|an?|it|its|he|his|she|her|they|their|[A-Z\d])")
BARE_MONTH = re.compile(
    rf"\b(?:[Ii]n|[Ff]or|[Dd]uring|[Oo]n|[Bb]y|[Ss]ince|[Uu]ntil) ({'|'.join(MONTHS)})\b(?!,? \d)"
)
LATER = ("following", "next", "later", "after")


@dataclass
class EarlierPeriods:
    """The last day, month and year that a text has named. What is not known is 0."""

    year: int = 0
    month: int = 0
    day: int = 0

    def resolve(self, sentence: str) -> Iterator[Annotation]:
        """The sentence's references to a period, unless it names one of its own before them."""
        for found in BACK_REFERENCE.finditer(sentence):
            before, lead = sentence[: found.start()], (found["lead"] or "").strip().lower()
            is_compared = not found["same"] and lead in ("from", "than", "with", "on", "over")
            has_object = (found["way"] or "") in ("before", "after") and HAS_OBJECT.match(
                sentence, found.end()
            )
            has_own = find_dates(before) or BARE_MONTH.search(before)
            if is_compared or has_object or has_own or GOES_ON.match(sentence, found.end()):
                continue
            if period := self._meant(found):
                is_led = found["owning"] or lead not in ("", "earlier", "later")
                preposition = "on " if (found["same"] or "").lower() == "day" else "in "
                preposition = preposition if found.start("words") else preposition.title()
                meaning = period if is_led else preposition + period
                yield Annotation(*found.span("words"), "date", meaning)

    def note(self, sentence: str) -> None:
        """Remembers the sentence's period. After one with several, none is known."""
        named = {_parts(found) for found in DATE.finditer(sentence) if not found["side"]}
        named |= {(0, MONTHS.index(found[1]) + 1, 0) for found in BARE_MONTH.finditer(sentence)}
        if named:
            self.year, self.month, self.day = named.pop() if len(named) == 1 else (0, 0, 0)

    def _meant(self, found: re.Match[str]) -> str:
        unit = (found["same"] or found["beside"] or found["step"]).lower()
        way = (found["side"] or found["way"] or "").lower()
        step = 0 if not way else 1 if way in LATER else -1
        if unit == "day":
            return _spelled(self.year, self.month, self.day) if self.day else ""
        if unit == "year":
            # "A year earlier" keeps the month, and "the previous year" is the whole of it.
            month = self.month if way in ("earlier", "later") else 0
            return _spelled(self.year + step, month) if self.year else ""
        years, month = divmod(self.month - 1 + step, 12)
        return _spelled(self.year and self.year + years, month + 1) if self.month else ""


def _parts(found: re.Match[str]) -> tuple[int, int, int]:
    if written := found["no_year"]:
        month = next(place for place, name in enumerate(MONTHS, 1) if name[:3] in written)
        return 0, month, int(re.sub(r"\D", "", written))
    (value,) = find_dates(found[0])
    if value.is_bound or value.kind != "date":
        return 0, 0, 0
    first, last = (dt.date.fromordinal(int(end)) for end in value.means)
    return first.year, first.month if first.month == last.month else 0, first.day * (first == last)


def _spelled(year: int, month: int, day: int = 0) -> str:
    return " ".join(str(part) for part in (day, month and MONTHS[month - 1], year) if part)

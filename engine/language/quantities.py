"""Figures in running text, with their scale, unit and hedge."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from engine.language.dates import find_dates
from engine.language.fractions import find_fractions, find_proportions
from engine.language.numerals import (
    AND_A_HALF,
    COMPOUND,
    HEDGE,
    NUMBER,
    START,
    UNIT,
    any_of,
    figure_of,
    hedge_of,
    parse_number,
    unit_of,
)
from engine.language.rounding import leeway_of_digits
from engine.language.value import Value
from engine.language.vocabulary import CURRENCY_SIGNS, HEDGES_AFTER, SCALES

_SIGN = any_of(CURRENCY_SIGNS)
# "5% more than a year earlier" has no figure of "more than a year".
_A_UNIT = (
    r"(?:(?:percentage\s)?point|hour|day|week|month|year|decade|century|mile)\b"
    r"(?!['’]|\s(?:earlier|ago|previously|before(?!\s\w))\b)"
)
_HEDGE_AFTER = (
    rf"(?:(?:-|\s(?=or|and)|(?=\+))(?P<hedge_after>{any_of(HEDGES_AFTER)})"
    rf"(?!\s(?:than|the|an?|half|that|this|its|his|her|their|{NUMBER})\b|\s?(?:{_SIGN})))?"
)
FIGURE = re.compile(
    rf"""{HEDGE}{START}
    (?P<minus>[-−](?=[$€£₹¥]?\d)|minus\s)?(?:(?P<sign>{_SIGN})\s?)?
    (?P<number>(?P<compound>{COMPOUND})|{NUMBER}
      |a(?=\s+(?:dozen|hundred|thousand|million|billion|trillion))
      |an?(?=\s{_A_UNIT}(?(hedge)|{AND_A_HALF}))
      |(?<=\bwithin\s)an?(?=\s{_A_UNIT})
      |(?:(?<=\bby\s)|(?<=\bup\s)|(?<=\bdown\s))a(?=\spoint\b)|a(?=\spercentage\spoint))
    (?P<half>{AND_A_HALF})?
    (?:\s?(?P<scale>(?:hundred\s+)?(?:{any_of(SCALES)})
      |(?(sign)[mb]|(?<=\d)m(?=\s(?:people|tonnes|(?!across|towards)[a-z]{{3,}}s)\b)))\b)?
    (?:[\s-]?(?P<unit>{UNIT}))?(?P<half_after>(?<=[a-z]){AND_A_HALF})?{_HEDGE_AFTER}
    (?![\w/]|[.,:]\d|%?\s(?:CI|confidence\s+interval)\b)""",
    re.I | re.X,
)
RANGE_START = re.compile(r"\bbetween\s+$", re.I)
NO_FIGURE = re.compile(r"\bat one point$", re.I)
PARTS_OF_A_DURATION = (("year", "month"), ("hour", "minute"), ("minute", "second"))


@lru_cache(maxsize=4096)
def find_values(text: str) -> tuple[Value, ...]:
    """Every figure and date in the text, in order."""
    values = find_dates(text)
    for find in (find_proportions, find_fractions, find_numbers):
        values += find(blanked(text, values))
    return tuple(sorted(values, key=lambda value: value.start))


def blanked(text: str, values: Sequence[Value]) -> str:
    """The text with the values struck out, and all else in its place."""
    characters = list(text)
    for value in values:
        characters[value.start : value.end] = "|" * (value.end - value.start)
    return "".join(characters)


def find_numbers(text: str) -> list[Value]:
    """The plain figures and ranges of a text whose dates are struck out."""
    figures: list[Value] = []
    previous = None
    for match, value in _matches(text):
        joined = previous and (
            _as_range(text, previous, figures[-1], match, value)
            or _as_one_duration(text, figures[-1], value)
        )
        if joined:
            figures[-1] = joined
        else:
            figures.append(value)
        previous = match
    return figures


def _matches(text: str) -> Iterator[tuple[re.Match[str], Value]]:
    for match in FIGURE.finditer(text):
        if not _is_no_figure(match):
            with suppress(ValueError):  # Number words in an order that makes no number.
                yield match, _read(match)


def _is_no_figure(match: re.Match[str]) -> bool:
    """A bare "one" is far more often a pronoun."""
    is_bare = not any(match[part] for part in ("scale", "unit", "half"))
    is_idiom = NO_FIGURE.search(match.string, max(0, match.start() - 3), match.end())
    return bool(is_idiom) or (match["number"].lower() in ("one", "a", "an") and is_bare)


def _read(match: re.Match[str]) -> Value:
    kind, size = unit_of(match["unit"])
    kind = CURRENCY_SIGNS.get((match["sign"] or "").lower(), kind)
    size *= _scale(match)
    hedge = hedge_of(match) or HEDGES_AFTER.get((match["hedge_after"] or "").lower(), "")
    written = match["number"]
    digits = re.sub(r"[,\s]", "", written) if written[0].isdigit() else ""
    digits = digits or f"{parse_number(written):.0f}"
    if match["half"] or match["half_after"]:
        digits = str(float(digits) + 0.5)
    number = float(digits) * size * (-1 if match["minus"] else 1)
    if (match["scale"] or "").lower() == "dozen":
        digits, size = f"{float(digits) * 12:.0f}", size / 12
    return figure_of(match, kind, number, hedge, leeway_of_digits(digits, size, kind, hedge))


def _scale(match: re.Match[str]) -> float:
    names = (match["scale"] or "").lower().split()
    return math.prod((SCALES | {"m": 1e6, "b": 1e9})[name] for name in names)


def _as_range(
    text: str, first_match: re.Match[str], first: Value, match: re.Match[str], second: Value
) -> Value | None:
    """ "Between 40 and 50 million" or "40-50%": the first figure borrows the second's scale."""
    between = RANGE_START.search(text, max(0, first.start - 12), first.start)
    link = text[first.end : second.start].strip()
    if not ((between and link == "and") or link in ("-", "–")) or first.is_bound:
        return None
    low = first.number
    if not first_match["unit"]:
        low *= unit_of(match["unit"])[1]
        if not first_match["scale"] and low * _scale(match) <= second.number:
            low *= _scale(match)
    if low >= second.number or (
        first.kind != second.kind and "count" not in (first.kind, second.kind)
    ):
        return None
    start, span = between.start() if between else first.start, (low, second.number)
    return replace(
        second,
        text=text[start : second.end],
        start=start,
        kind=first.kind if second.kind == "count" else second.kind,
        means=span,
        tolerates=span,
        is_bound=True,
    )


def _as_one_duration(text: str, first: Value, second: Value) -> Value | None:
    """ "Two hours and 41 minutes", which is as precise as its minutes."""
    units = first.unit.lower().rstrip("s"), second.unit.lower().rstrip("s")
    is_joined = text[first.end : second.start].strip() in ("", ",", "and")
    is_plain = not (first.hedge or second.hedge or first.is_bound or second.is_bound)
    if not (is_joined and is_plain and units in PARTS_OF_A_DURATION):
        return None
    return replace(
        second,
        text=text[first.start : second.end],
        start=first.start,
        number=first.number + second.number,
        means=(first.number + second.means[0], first.number + second.means[1]),
        tolerates=(first.number + second.tolerates[0], first.number + second.tolerates[1]),
    )

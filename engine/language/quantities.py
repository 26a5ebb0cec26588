"""Figures in running text, with their scale, unit and hedge."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from text_to_num import text2num

from engine.language.dates import find_dates
from engine.language.value import Interval, Value
from engine.language.vocabulary import (
    CURRENCY_SIGNS,
    FRACTIONS,
    HEDGES,
    NUMBER_WORDS,
    ONES,
    SCALES,
    TENS,
    UNITS,
)
from engine.language.words import stems

# How far a figure may be off and still be right, and how far off it is plainly wrong.
ROUND_FIGURE = (0.015, 0.04)
HEDGED_FIGURE = (0.06, 0.2)
HAIR = 1e-9


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True))


_WORDS = rf"(?:(?:{_any_of(TENS)})[- ](?:{_any_of(ONES)})|{_any_of(NUMBER_WORDS)})\b"
# "Two hundred and five" is one number. "Two hundred and three hundred" are two.
_COMPOUND = (
    rf"(?<!between\s)(?:a|{_WORDS})(?:(?:\shundred)?\s(?P<last>hundred|thousand|million)"
    rf"\s(?:and\s)?{_WORDS}(?!\s(?P=last)))+(?:\shundred)?(?:\sthousand)?"
)
_NUMBER = (
    r"\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,3}(?:\s000){1,3}|\d{1,2}(?:,\d\d){1,3},\d{3}"
    r"|\d{1,18}(?:\.\d{1,9})?"
    rf"|{_WORDS}"
)
_HEDGE = rf"(?:\b(?P<hedge>{_any_of(HEDGES)})\s+)?"
FIGURE = re.compile(
    rf"""{_HEDGE}(?<![\w.,/:])(?<![^\W\d]-)(?:
      (?P<numerator>(?:a|an|one|two|three|four|nine)[-\s]|(?=half))
      (?<!first\ )(?<!second\ )(?P<fraction>{_any_of(FRACTIONS)})\b
      (?:\s+(?:of\s+)?an?\s+(?P<fraction_scale>million|billion)
        |\s+(?:of\s+)?an?(?=\s(?:{_any_of(UNITS)})\b)|(?=\s+of\b)|(?<=half)(?=\s))
    | (?P<some>{_NUMBER})\s+(?:in|out\s+of)\s+(?:every\s+)?(?P<all>{_NUMBER})(?![\d,]*\d)
    | (?P<majority>most(?=\s+of\b)|^most\b|(?:a|the)\s+majority(?=\s+of\b))
    | (?P<minus>[-−](?=[$€£₹¥]?\d)|minus\s)?(?:(?P<sign>{_any_of(CURRENCY_SIGNS)})\s?)?
      (?P<number>(?P<compound>{_COMPOUND})|{_NUMBER}
        |a(?=\s+(?:dozen|hundred|thousand|million|billion|trillion)))
      (?:\s?(?P<scale>(?:hundred\s+)?(?:{_any_of(SCALES)})|(?(sign)[mb]|(?!)))\b)?
    )(?:[\s-]?(?P<unit>{_any_of(UNITS)}))?(?![\w/]|[.,:]\d|%?\s(?:CI|confidence\s+interval)\b)""",
    re.I | re.X,
)
RANGE_START = re.compile(r"\bbetween\s+$", re.I)
COUNTED = re.compile(r"(?:\s+[^\W\d]+){0,3}")


@lru_cache(maxsize=4096)
def find_values(text: str) -> tuple[Value, ...]:
    """Every figure and date in the text, in order."""
    dates = find_dates(text)
    blanked = list(text)
    for date in dates:
        blanked[date.start : date.end] = "|" * (date.end - date.start)
    figures: list[Value] = []
    previous = None
    for match in FIGURE.finditer("".join(blanked)):
        try:
            value = _read(match)
        except ValueError:  # Number words in an order that makes no number.
            continue
        if value:
            if previous and (joined := _as_range(text, previous, figures[-1], match, value)):
                figures[-1] = joined
            else:
                figures.append(value)
            previous = match
    return tuple(sorted(dates + figures, key=lambda value: value.start))


def _read(match: re.Match[str]) -> Value | None:
    kind, size = UNITS.get((match["unit"] or "").lower(), ("count", 1.0))
    hedge = HEDGES.get((match["hedge"] or "").lower(), "")
    step, slack = 0.0, (0.0, 0.0)
    if match["majority"]:
        kind, number, hedge = "share", 50.0, "above"
    elif match["fraction"]:
        number = _parse(match["numerator"][:-1] or "a") / FRACTIONS[match["fraction"].lower()]
        number *= size * SCALES.get((match["fraction_scale"] or "").lower(), 1)
        if not (match["fraction_scale"] or match["unit"]):
            kind, number = "share", 100 * number
        slack = HEDGED_FIGURE
    elif match["some"]:
        if not (whole := _parse(match["all"])):
            return None
        kind, number = "share", 100 * _parse(match["some"]) / whole
        slack = HEDGED_FIGURE if whole <= 20 else ROUND_FIGURE
    else:
        written = re.sub(r",|\s(?=0)", "", match["number"])
        written = f"{_parse(written):.0f}" if match["compound"] else written
        if written.lower() == "one" and not (match["scale"] or match["unit"]):
            return None  # Far more often a pronoun than a figure.
        kind = CURRENCY_SIGNS.get((match["sign"] or "").lower(), kind)
        size *= _scale(match)
        number = _parse(written) * size * (-1 if match["minus"] else 1)
        step = size * 10.0 ** -len(written.partition(".")[2])
        if re.fullmatch(r"[1-9]\d?00+", written):
            slack = ROUND_FIGURE
        elif re.fullmatch(r"\d+000", written):
            step *= 1000
    means, tolerates = _intervals(number, hedge, step, slack)
    following = COUNTED.match(match.string, match.end())
    return Value(
        text=match.group(),
        start=match.start(),
        end=match.end(),
        kind=kind,
        number=number,
        means=means,
        tolerates=tolerates,
        is_bound=hedge in ("above", "from", "below", "to"),
        counted=frozenset(stems(following.group() if following else "")),
    )


def _scale(match: re.Match[str]) -> float:
    names = (match["scale"] or "").lower().split()
    return math.prod((SCALES | {"m": 1e6, "b": 1e9})[name] for name in names)


def _parse(number: str) -> float:
    if number[0].isdigit():
        return float(re.sub(r"[,\s]", "", number))
    return float(text2num(re.sub(r"^an?\b", "one", " ".join(number.lower().split())), "en"))


def _intervals(
    number: float, hedge: str, step: float, slack: tuple[float, float]
) -> tuple[Interval, Interval]:
    hair = HAIR * max(1.0, abs(number))
    bounds = {
        "above": (number + hair, math.inf),
        "from": (number - hair / 2, math.inf),
        "below": (-math.inf, number - hair),
        "to": (-math.inf, number + hair / 2),
    }
    if hedge in bounds:
        return bounds[hedge], bounds[hedge]
    # Rounding to the last written digit, but "2 million" does not stretch to 1.5 million.
    rounding = min(step / 2 - hair, abs(number) * 0.1) if step else hair
    near, far = (
        max(rounding, abs(number) * share) for share in (HEDGED_FIGURE if hedge else slack)
    )
    below = hair if hedge == "just over" else near
    above = hair if hedge == "nearly" else near
    return (number - below, number + above), (number - far, number + far)


def _as_range(
    text: str, first_match: re.Match[str], first: Value, match: re.Match[str], second: Value
) -> Value | None:
    """ "Between 40 and 50 million" or "40-50%": the first figure borrows the second's scale."""
    between = RANGE_START.search(text, max(0, first.start - 12), first.start)
    link = text[first.end : second.start].strip()
    if not ((between and link == "and") or link in ("-", "–")) or first.is_bound:
        return None
    low = first.number
    if first_match["number"] and not first_match["unit"]:
        low *= UNITS.get((match["unit"] or "").lower(), ("", 1.0))[1]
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

"""Numbers in digits or in words, and the patterns that the readers of figures share."""

import re
from collections.abc import Iterable
from itertools import groupby

from text_to_num import text2num

from engine.language.rounding import BOUNDS, Leeway, intervals
from engine.language.value import Value
from engine.language.vocabulary import HEDGES, NUMBER_WORDS, ONES, TENS, UNITS_AFTER_A_FIGURE
from engine.language.words import stems


def any_of(names: Iterable[str]) -> str:
    """A pattern for any of the names, the longest first. Grouping by initial makes it quick."""
    ordered = sorted(names, key=lambda name: (name[0], -len(name), name))
    return "|".join(
        f"{re.escape(initial)}(?:{'|'.join(re.escape(name[1:]) for name in group)})"
        for initial, group in groupby(ordered, lambda name: name[0])
    )


WORDS = rf"(?:(?:{any_of(TENS)})[- ](?:{any_of(ONES)})|{any_of(NUMBER_WORDS)})\b"
# "Two hundred and five" is one number. "Two hundred and three hundred" are two.
COMPOUND = (
    rf"(?<!between\s)(?:a|{WORDS})(?:(?:\shundred)?\s(?P<last>hundred|thousand|million)"
    rf"\s(?:and\s)?{WORDS}(?!\s(?P=last)))+(?:\shundred)?(?:\sthousand)?"
)
NUMBER = (
    r"\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,3}(?:\s000){1,3}|\d{1,2}(?:,\d\d){1,3},\d{3}"
    r"|\d{1,18}(?:\.\d{1,9})?"
    rf"|{WORDS}"
)
AND_A_HALF = r"(?:[\s-]and[\s-](?:a|one)[\s-]half\b|\s?½|\s1/2\b)"
HEDGE = rf"(?:\b(?P<hedge>{any_of(HEDGES)})\s+)?"
# Not the middle of a word or of a number, nor the 19 of "COVID-19".
START = r"(?<![\w.,/:])(?<![^\W\d]-)"
# "40p" is pence, and the "p" of "5 p.m." or "1080p" is not.
_PENCE = r"(?<=\d)(?<!\d{3})p(?!\.m)"
UNIT = rf"{any_of(UNITS_AFTER_A_FIGURE.keys() - {'p'})}|{_PENCE}"
COUNTED = re.compile(r"(?:\s+[^\W\d]+){0,3}")


def parse_number(written: str) -> float:
    """The number that a match of NUMBER or COMPOUND, or a bare "a", stands for.

    Raises ValueError for number words in an order that makes no number.
    """
    if written[0].isdigit():
        return float(re.sub(r"[,\s]", "", written))
    return float(text2num(re.sub(r"^an?\b", "one", " ".join(written.lower().split())), "en"))


def hedge_of(match: re.Match[str]) -> str:
    """The sense of the hedge in a match of a pattern that opens with HEDGE, or nothing."""
    return HEDGES.get((match["hedge"] or "").lower(), "")


def unit_of(written: str | None) -> tuple[str, float]:
    """A unit's kind, and its size in that kind's base unit. A figure with none is a count."""
    return UNITS_AFTER_A_FIGURE.get((written or "").lower(), ("count", 1.0))


def figure_of(
    match: re.Match[str],
    kind: str,
    number: float,
    hedge: str,
    below: Leeway,
    above: Leeway | None = None,
) -> Value:
    """The value that a match stands for, with the words that follow it as what it counts."""
    means, tolerates = intervals(number, hedge, below, above)
    following = COUNTED.match(match.string, match.end())
    return Value(
        text=match.group(),
        start=match.start(),
        end=match.end(),
        kind=kind,
        number=number,
        means=means,
        tolerates=tolerates,
        is_bound=hedge in BOUNDS,
        counted=frozenset(stems(following.group() if following else "")),
        unit=match.groupdict().get("unit") or "",
        hedge=hedge,
    )

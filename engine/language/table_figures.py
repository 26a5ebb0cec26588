"""A claim's figures as a table's queries use them: as amounts, levels, marks and counts."""

import math
import re
from dataclasses import replace

from engine.language.multiples import find_multiples
from engine.language.numerals import HEDGE, NUMBER
from engine.language.quantities import blanked, find_values
from engine.language.value import Value
from engine.language.words import is_negated

HAIR = 1e-9
# These make a figure a mark that was reached, and not an amount.
REACHED = re.compile(
    r"\b(?:hit|reach|top|pass|cross|br[eo][ak]{1,2}|clear|me?et|crack|manag)\w*"
    r" (?:the |an? |even )?$",
    re.I,
)
ZERO = re.compile(r"\b(?:no|none|nothing|nobody|not (?:one|a single)|zero)\b", re.I)
ONE = re.compile(r"\b(?:(?:only|just|exactly) (?:one|once)|the only|a single)\b", re.I)
ODDS = re.compile(rf"(?P<times>{HEDGE}\b{NUMBER.join('()')})[- ]to[- ](?:one|1)\b(?![.,]\d)", re.I)
SIZE_FOLLOWS = re.compile(r"(?:\b(?:the|all|its|their|these|past|last|aged)|\w['’]s) $", re.I)
ROLE_WORD = re.compile(r"\b(from|to|by) (?:the )?$", re.I)
ROLES = {"from": ("base",), "to": ("level",), "by": ("figure",)}


def find_figures(text: str) -> list[Value]:
    """The figures and multiples that a table could bear out, or else a word such as "none"."""
    multiples = [*find_multiples(text)]
    for odds in ODDS.finditer(text):
        found = find_multiples(f"{odds['times']} times as many")[:1]
        multiples += [replace(times, start=odds.start(), end=odds.end()) for times in found]
    values = (
        value
        for value in find_values(blanked(text, multiples))
        if value.kind not in ("date", "day")
    )
    figures = multiples + [value for value in values if not _only_describes(value, text)]
    if not (figures or " than " in text):
        for number, pattern in enumerate((ZERO, ONE)):
            figures += [exactly(number, *found.span()) for found in pattern.finditer(text)][:1]
    return sorted(figures, key=lambda figure: figure.start)


def _only_describes(figure: Value, text: str) -> bool:
    """The four of "the four regions", and the two of "a two-bedroom flat"."""
    if figure.kind not in ("count", "time") or figure.hedge or figure.number % 1:
        return False
    after = text[figure.end : figure.end + 1]
    is_a_size = after == " " and SIZE_FOLLOWS.search(text[: figure.start])
    return (figure.kind == "time" or figure.number < 1000) and bool(is_a_size or after == "-")


def roles_of(figure: Value, text: str) -> tuple[str, ...]:
    """What it may be in a change: the amount ("figure"), the new "level" or the old "base"."""
    if not (figure.number or figure.is_bound):
        return ("level",)
    if figure.kind == "times":
        return ("figure",)
    word = ROLE_WORD.search(text[: figure.start])
    return ROLES[word[1].lower()] if word else ("figure", "level", "base")


def as_marks(figure: Value, text: str) -> list[Value]:
    """The figure, and the bound that it is in "did not reach 5%" or "hit 5%"."""
    (low, high), before = figure.means, text[: figure.start]
    if is_negated(before):
        return [figure, at_least(figure, high) if low == -math.inf else _below(figure, low)]
    is_a_mark = REACHED.search(before) and not figure.hedge
    return [figure, at_least(figure, figure.number)] if is_a_mark else [figure]


def at_least(figure: Value, low: float) -> Value:
    """The figure as a lower bound."""
    span, words = (low - HAIR, math.inf), "not" if figure.is_bound else "at least"
    return replace(figure, text=f"{words} {figure.text}", means=span, tolerates=span, is_bound=True)


def _below(figure: Value, high: float) -> Value:
    span, words = (-math.inf, high - HAIR), "not" if figure.is_bound else "less than"
    return replace(figure, text=f"{words} {figure.text}", means=span, tolerates=span, is_bound=True)


def exactly(number: int, start: int, end: int) -> Value:
    """A count that a word such as "none" or "fifth" stands for."""
    span, text = (number - HAIR, number + HAIR), str(number)
    return Value(
        text=text, start=start, end=end, kind="count", number=number, means=span, tolerates=span
    )

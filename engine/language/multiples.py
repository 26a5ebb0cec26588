"""Multiples in running text: "doubled", "twice as many", "fivefold", "half the size"."""

import re
from functools import lru_cache

from engine.language.numerals import (
    AND_A_HALF,
    HEDGE,
    NUMBER,
    START,
    any_of,
    figure_of,
    hedge_of,
    parse_number,
)
from engine.language.rounding import Leeway, leeway_of_digits
from engine.language.value import Value
from engine.language.vocabulary import FRACTIONS, MULTIPLYING_VERBS, NUMBER_WORDS

_VERB = any_of(MULTIPLYING_VERBS)
_MEASURE = r"size|rate|price|cost|level|length|height|weight|area|population|speed|value|average"
# What follows a multiple, and does not follow a count of occasions: "was arrested three times".
_COMPARED = (
    r"\s(?:as\s(?!an?\b|the\b)|(?:the(?!\s(?:next|following|same)\b)|that|those|what|its|their"
    r"|his|her|our|more|less|fewer|higher|lower|greater|bigger|larger|faster|[a-z]+er\sthan"
    r"|\w+['’]s)\b|(?-i:[A-Z]\w+\s){1,3}\w+['’]s\b)"
)
MULTIPLE = re.compile(
    rf"""{HEDGE}{START}(?:
      (?P<verb>{_VERB})(?:ed|ing|es(?=\s(?:in|to|from|the|its|their|every)\b)
        |e(?(hedge)|(?={_COMPARED}|\s(?:in|to|from|by|over|between|since|within)\b|[.,;]|$)))
        \b(?!-|\s(?:down|back|up|as(?!\sa\s(?:share|percent|proportion)))\b)
    | (?P<twice>twice)(?={_COMPARED})
    | (?P<again>half\sas\s\w+\sagain)\b
    | (?:(?P<numerator>an?|one|two|three)[-\s]|(?=half))(?P<fraction>{any_of(FRACTIONS)})
      (?=\sas\s\w+\b|\s(?:of\s)?the\s(?:{_MEASURE})\b)
    | (?P<number>{NUMBER}|(?:{any_of(NUMBER_WORDS)})(?=fold))(?P<half>{AND_A_HALF})?
      (?P<hundred>[\s-]?(?:hundred|thousand))?(?:[\s-]?fold\b|(?:\stimes|x)(?={_COMPARED}))
    )""",
    re.I | re.X,
)
VERB = re.compile(rf"\b(?:{_VERB})\w+$", re.I)
# "More than halved" is less than half.
OPPOSITE_HEDGES = {
    "above": "below", "from": "to", "well over": "well under", "just over": "just under",
    "below": "above", "to": "from", "just under": "just over", "nearly": "just over",
}  # fmt: skip
# A whole multiple is said of a little less, and of rather more: 2.2 times as much has "doubled".
SHORT_OF, BEYOND = (0.07, 0.15), (0.15, 0.35)
# The next whole multiple is another, until they are so large that they round like any figure.
FURTHEST, ROUNDED_FROM = Leeway(0.5, 0.75), 10


@lru_cache(maxsize=4096)
def find_multiples(text: str) -> tuple[Value, ...]:
    """Each multiple in the text, as a value of the kind "times". A halving is 0.5."""
    return tuple(map(_read, MULTIPLE.finditer(text)))


def is_a_verb(multiple: Value) -> bool:
    """Whether the multiple is a word such as "doubled", which tells of a change over time."""
    return VERB.search(multiple.text) is not None


def _read(match: re.Match[str]) -> Value:
    number, hedge = _number(match), hedge_of(match)
    if match["verb"] and number < 1:
        hedge = OPPOSITE_HEDGES.get(hedge, hedge)
    if "." in (match["number"] or ""):
        leeway = leeway_of_digits(match["number"], 1, "times", hedge)
        return figure_of(match, "times", number, hedge, leeway)
    short, beyond = (_leeway(number, hedge, slack) for slack in (SHORT_OF, BEYOND))
    below, above = (beyond, short) if number < 1 else (short, beyond)
    return figure_of(match, "times", number, hedge, below, above)


def _number(match: re.Match[str]) -> float:
    if match["verb"]:
        return MULTIPLYING_VERBS[match["verb"].lower()]
    if match["fraction"]:
        return parse_number(match["numerator"] or "a") / FRACTIONS[match["fraction"].lower()]
    if match["number"]:
        scale = parse_number(f"one {match['hundred'].strip('- ')}") if match["hundred"] else 1
        return (parse_number(match["number"]) + (0.5 if match["half"] else 0)) * scale
    return 2.0 if match["twice"] else 1.5


def _leeway(number: float, hedge: str, slack: tuple[float, float]) -> Leeway:
    near, far = (min(number * share, most) for share, most in zip(slack, FURTHEST, strict=True))
    if number < ROUNDED_FROM:
        return Leeway(near, far)
    rounded = leeway_of_digits(f"{number:.0f}", 1, "times", hedge)
    return Leeway(max(near, rounded.near), max(far, rounded.far))

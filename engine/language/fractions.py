"""Shares in words: "a fifth", "half a million", "four in five", "nine cents of every dollar"."""

import re

from engine.language.numerals import (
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
from engine.language.rounding import (
    FRACTION,
    HEDGED_FRACTION,
    ROUND_FIGURE,
    Leeway,
    leeway_of_share,
)
from engine.language.value import Value
from engine.language.vocabulary import FRACTIONS, ONES, SCALES

PROPORTION = re.compile(
    rf"""{HEDGE}{START}(?:
      (?P<cents>{NUMBER})\s?(?:cents?|pence|p)\s
      (?:(?:of|in|out\sof|from|for)\s(?:every|each)|(?:in|on)\sthe)\s(?:dollar|pound|euro|[$£€]1)
      (?!\w|[.,]\d)
    | [$£€]?(?P<some>{NUMBER})
      (?:(?:(?<=one)(?:\s[^\W\d]+){{1,3}}(?=\sin\s))?\s+(?:in|out\s+of)\s+(?:every\s+)?|\s+of\s+every\s+|-in-)[$£€]?(?P<all>{NUMBER})
      (?![\w/]|[.,:]\d|[\s-]?(?:{UNIT}|{any_of(SCALES)})(?!\w))
    | (?P<majority>most(?=\s+of\b)|^most\b|(?:a|the)\s+majority(?=\s+of\b))
    )""",
    re.I | re.X,
)
FRACTION_WORDS = re.compile(
    rf"""{HEDGE}{START}
    (?P<numerator>(?:an?|{any_of(ONES)})[-\s]|(?=half))
    (?<!first\ )(?<!second\ )(?!(?<=\band\ a\ )half)(?P<fraction>{any_of(FRACTIONS)})\b
    (?:(?:\s+(?:of\s+)?(?:an?|one)\s+|(?<=half)[\s-]|(?<=quarter)[\s-])
      (?=(?:dozen|million|billion|trillion|{UNIT})(?!\w))
      (?P<scale>dozen|million|billion|trillion)?(?:\s?(?P<unit>{UNIT})(?!\w))?)?""",
    re.I | re.X,
)
# "A third" may be the third of several, and "a quarter" three months. These make it a share.
BEFORE_A_SHARE = re.compile(
    r"(?:^|[.!?]\s|\b(?:by|up|down|only|just|to|rose|fell|grew|shrank|dropped|jumped|lost|gained"
    r"|ma[dk]es? up|account(?:s|ed)? for|cut in)\s)$",
    re.I,
)
AFTER_A_SHARE = re.compile(
    r"\s+(?:of|more|less|fewer|higher|lower|bigger|smaller|larger|cheaper|longer|shorter)\b", re.I
)
NO_NOUN = re.compile(
    r"\s*(?:[^\w\s-]|$)|\s+(?:in|on|at|to|from|since|between|over|under|during|after|before|for"
    r"|and|but|or|as|with|while|when|the|its|their|this|last|next|compared|against|across|within"
    r"|because|despite|is|are|was|were|ha[sd]|have|sa(?:y|id)|[a-z]+ed)\b",
    re.I,
)
LOOKS_BACK = 16
# "One in five" is a rough share, and "31 out of 120" is a count.
LARGEST_ROUGH_WHOLE = 20


def find_proportions(text: str) -> list[Value]:
    """The shares that are given as so many in so many, or as "most"."""
    found = []
    for match in PROPORTION.finditer(text):
        if match["majority"]:
            found.append(figure_of(match, "share", 50.0, "above", Leeway(0, 0)))
            continue
        part, hedge = parse_number(match["cents"] or match["some"]), hedge_of(match)
        whole = parse_number(match["all"] or "100")
        if whole and part <= whole:
            rough = FRACTION if whole <= LARGEST_ROUGH_WHOLE else ROUND_FIGURE
            share = 100 * part / whole
            near, far = leeway_of_share(share, "share", HEDGED_FRACTION if hedge else rough)
            rounding = 0.5 if match["cents"] else 0.0
            leeway = Leeway(max(near, rounding), max(far, rounding))
            found.append(figure_of(match, "share", share, hedge, leeway))
    return found


def find_fractions(text: str) -> list[Value]:
    """The fractions in words. One of a scale or a unit is an amount, and any other a share."""
    found = []
    for match in filter(_is_a_fraction, FRACTION_WORDS.finditer(text)):
        number = parse_number(match["numerator"][:-1] or "a") / FRACTIONS[match["fraction"].lower()]
        kind, size = unit_of(match["unit"]) if match["scale"] or match["unit"] else ("share", 100)
        number *= size * SCALES.get((match["scale"] or "").lower(), 1)
        hedge = hedge_of(match)
        leeway = leeway_of_share(number, kind, HEDGED_FRACTION if hedge else FRACTION)
        found.append(figure_of(match, kind, number, hedge, leeway))
    return found


def _is_a_fraction(match: re.Match[str]) -> bool:
    text, start, end = match.string, match.start(), match.end()
    if match["scale"] or match["unit"] or AFTER_A_SHARE.match(text, end):
        return True
    if not match["numerator"] and text[end : end + 1].isspace():
        return True
    is_led = match["hedge"] or BEFORE_A_SHARE.search(text, max(0, start - LOOKS_BACK), start)
    return bool((is_led or match["numerator"].endswith("-")) and NO_NOUN.match(text, end))

"""Whether some words of a statement are the kind of thing that a question word asks for."""

import re

from engine.language.grammar import (
    ARTICLES,
    AUXILIARIES,
    PARTICLES,
    PREPOSITIONS,
    SUBORDINATORS,
    is_past_form,
    word_set,
)
from engine.language.vocabulary import (
    CURRENCY_SIGNS,
    FRACTIONS,
    HEDGES,
    NUMBER_WORDS,
    SCALES,
    UNITS,
)

_FIGURE = rf"(?:\d[\d.,]*(?:m|bn|k)?|{'|'.join(sorted({*NUMBER_WORDS, *SCALES}))})"
_HEDGE = rf"(?:(?:{'|'.join(HEDGES)}|only|just) )?"
_NUMBER = rf"{_FIGURE}(?:[ -]{_FIGURE})*"
_UNIT = "|".join(map(re.escape, UNITS))
_SHARE = rf"{_NUMBER} ?(?:%|per ?cent)|half|(?:a|{_FIGURE})[ -](?:{'|'.join(FRACTIONS)})"
_MONEY = rf"(?:{'|'.join(map(re.escape, CURRENCY_SIGNS))}) ?{_NUMBER}"
_MEASURE = rf"{_HEDGE}{_NUMBER} ?(?:{_UNIT})"
_DATE_WORD = (
    r"(?:(?:mid-)?[12]\d{3}s?|january|february|march|april|may|june|july|august|september|october"
    r"|november|december|(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day"
    r"|spring|summer|autumn|fall|winter|(?:last|this|next) (?:week|month|year))"
)
_BESIDE_A_DATE = r"(?:the|of|early|late|last|next|,|\d\d?(?:st|nd|rd|th)?)"
_DATE = rf"(?:{_BESIDE_A_DATE} )*{_DATE_WORD}(?: (?:{_BESIDE_A_DATE}|{_DATE_WORD}))*"

DATE = re.compile(rf"(?:{_DATE})(?!\S)")
AMOUNT = re.compile(rf"{_HEDGE}(?:{_MONEY}|{_SHARE}|{_NUMBER})(?!\w)")
# What each question word asks for. {} stands for the words that it brings along, as in "how many
# cranes" or "how tall".
ASKS_FOR = {
    "when": rf"(?:(?:in|on|during) )?{_DATE}|(?:after|before|during|when) .+",
    "how many": rf"{_HEDGE}(?:{_NUMBER}|(?:{_SHARE})(?= of\b)){{}}",
    "how much": rf"{_HEDGE}(?:{_MONEY}|{_SHARE}|{_MEASURE})(?:(?: in| of)?{{}})",
    "what percentage": rf"{_HEDGE}(?:{_SHARE}){{}}",
    "how long": rf"(?:for )?{_MEASURE}(?: long)?|since {_DATE}",
    "how": rf"{_MEASURE}{{}}",
    "why": r"because .+",
}
PLACE_PREPOSITIONS = word_set("in at near")
# With one of these, the words are more than one thing, and the question would ask for a scrap.
BEYOND_A_THING = (
    AUXILIARIES | SUBORDINATORS | PARTICLES | (PREPOSITIONS - {"of"}) | word_set("than but , ; :")
)
PERSON = re.compile(
    r"\w{2,}(?:er|or|ist|ian|man|ee|ess|ent|ant)s?|people|(?:wo)?m[ae]n|child(?:ren)?"
)
LONGEST_THING = 10


def is_asked_for(answer: list[str], asking: str, brought: list[str]) -> bool:
    """Whether the words answer a question word, such as "how many", with those that it brings."""
    text = " ".join(answer).lower()
    if asking == "how much" and brought and re.search("[^s]s$", brought[-1]):
        return False
    if asking in ASKS_FOR:
        pattern = ASKS_FOR[asking]
        if brought and "{}" not in pattern:
            return False
        rest = "".join(f" {re.escape(word)}" for word in brought)
        return bool(re.fullmatch(pattern.replace("{}", rest), text))
    if brought:
        return False
    if asking == "where":
        return answer[0] in PLACE_PREPOSITIONS and _is_place(answer[1:])
    if asking == "who":
        return _is_thing(answer) and answer[-1][0].isupper()
    return asking == "what" and _is_thing(answer) and not _may_be_a_person(answer)


def _is_thing(said: list[str]) -> bool:
    text, first = " ".join(said).lower(), said[0].lower()
    return not (
        len(said) > LONGEST_THING
        or first in PREPOSITIONS
        or is_past_form(first)
        or first.endswith("ly")
        or BEYOND_A_THING.intersection(said)
        or AMOUNT.match(text)
        or DATE.match(text)
    )


def _may_be_a_person(said: list[str]) -> bool:
    is_name = said[0].lower() not in ARTICLES and said[0][0].isupper() and said[-1][0].isupper()
    head = said[said.index("of") - 1] if "of" in said else said[-1]
    return is_name or bool(PERSON.fullmatch(head.lower()))


def _is_place(said: list[str]) -> bool:
    is_named = all(word[0].isupper() or word in ("the", "of", ",") for word in said)
    return bool(said) and is_named and not DATE.match(" ".join(said).lower())

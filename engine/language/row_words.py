"""Finds a claim's words in a table's rows, by patterns that a column store can run."""

import re

from engine.language.dates import MONTHS
from engine.language.folding import content_keywords, folded
from engine.language.words import stem

SHORTEST_STEM = 4
MONTH_NUMBERS = {month.lower(): number for number, month in enumerate(MONTHS, start=1)}


def searched_form(row: str) -> str:
    """A row as the patterns see it: folded, and with no commas in its figures."""
    return folded(row).replace(",", "")


def word_patterns(text: str) -> list[str]:
    """A pattern for each content word. It takes other endings, and a month's number in a date."""
    return list(dict.fromkeys(map(_pattern, content_keywords(text))))


def _pattern(word: str) -> str:
    if word in MONTH_NUMBERS:
        return rf"\b{word[:3]}(?:{word[3:]})?\b|[0-9]{{4}}-{MONTH_NUMBERS[word]:02}\b"
    if not word.isalpha():
        return rf"\b0?{re.escape(word)}\b"
    root = re.sub("i$", "[iy]", stem(word))  # The stem of "city" is "citi".
    ending = "s?" if len(stem(word)) < SHORTEST_STEM else "[a-z]{0,3}"
    return rf"\b(?:{word}|{root}{ending})\b"

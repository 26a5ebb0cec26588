"""Text as a search compares it: without case, accents, raised marks or kinds of apostrophe."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from engine.language.words import FUNCTION_WORDS

# Raise this when anything here gives other words, so that stored indexes are made again.
FOLDING_VERSION = "1"
# What Unicode does not take apart.
PLAIN_FORMS = {
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th",
    "’": "'", "‘": "'", "ʼ": "'", "´": "'", "′": "'", "−": "-", "⁄": "/", "˒": " ",
}  # fmt: skip
SCALES = {
    "k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion",
    "tn": "trillion", "trn": "trillion",
}  # fmt: skip
NOT_ASCII = re.compile(r"[^\x00-\x7f]")
WORD = re.compile(r"\w+(?:(?<=\d)[.,]\d\w*)*")
# An apostrophe stands alone, so that the phrase "Anne" is found in "Anne's".
TOKEN = re.compile(rf"{WORD.pattern}|(?<=\w)'(?=\w)|[%&#@+$]|[^\s\x00-\x7f]")
NUMBER_AND_UNIT = re.compile(r"([\d.]+)([a-z]+)")
NAME_AND_NUMBER = re.compile(r"([a-z]{3,})(\d+)")


def folded(text: str) -> str:
    """The text in plain lower case. "Café" gives "cafe", "CO₂" gives "co2" and "48³" gives "48"."""
    return NOT_ASCII.sub(lambda found: _plain(found[0]), text).lower().replace("_", " ")


def unfolded_offset(text: str, offset: int) -> int:
    """The offset in a text that matches one in its folded form."""
    for found in NOT_ASCII.finditer(text):
        if found.start() > offset:
            break
        offset = max(found.start(), offset + 1 - len(_plain(found[0])))
    return offset


def tokens(text: str) -> list[str]:
    """The text's folded words, numbers and signs, less its punctuation."""
    return TOKEN.findall(folded(text))


def keywords(text: str) -> list[str]:
    """What a text is indexed under. "M25" stays whole, and "£350bn" is "350 billion" too."""
    found: list[str] = []
    for word in WORD.findall(folded(text)):
        if word.isalpha():
            found.append(SCALES.get(word, word) if len(word) > 1 else word)
        else:
            found += _with_parts(word.replace(",", ""))
    return found


def content_keywords(text: str) -> list[str]:
    """A query's keywords, each once, less articles, pronouns and the like."""
    return [word for word in dict.fromkeys(keywords(text)) if word not in FUNCTION_WORDS]


def _with_parts(word: str) -> Iterator[str]:
    """Others write "10km" and "Covid19" as two words, but not "5G" or "CO2"."""
    yield word
    if parts := NAME_AND_NUMBER.fullmatch(word):
        yield from parts.groups()
    elif parts := NUMBER_AND_UNIT.fullmatch(word):
        number, unit = parts[1], SCALES.get(parts[2], parts[2])
        if len(unit) > 1:
            yield from (number, unit)


@lru_cache(maxsize=20_000)
def _plain(character: str) -> str:
    if character in PLAIN_FORMS:
        return PLAIN_FORMS[character]
    form = unicodedata.decomposition(character)
    if form.startswith("<super>"):
        return " "
    plain = " " if form.startswith("<fraction>") else ""
    for part in unicodedata.normalize("NFKD", character).casefold():
        category = unicodedata.category(part)
        if category.startswith("P") and not part.isascii():
            plain += " "
        elif category not in ("Mn", "Cf"):  # Accents, and soft hyphens and the like.
            plain += PLAIN_FORMS.get(part, part)
    return plain

"""Ordinary letter case for text in capitals, which the models read as other words."""

import re

from engine.language.dictionary import is_english_word
from engine.language.words import FUNCTION_WORDS

LETTERS = re.compile(r"[^\W\d_]+(?:['’](?![sS]\b)[^\W\d_]+)?")
# Three words or more with no small letter among them.
CAPITALS = re.compile(r"(?<!\w)(?:[A-ZÀ-Þ][A-ZÀ-Þ'’]*(?!\w)[\W\d]*){3,}")
OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?:]\s)[\s\"“‘'(]*\Z")
LONGEST_INITIALS = 4


def in_ordinary_case(text: str, beside: str = "") -> str:
    """The text with each run of words in capitals as it would usually be written.

    A word that the other text has too is written as it is there.
    """
    if not CAPITALS.search(text):
        return text
    known = {
        word[0].lower(): word[0]
        for word in LETTERS.finditer(CAPITALS.sub(" ", beside))
        if word[0].lower() not in FUNCTION_WORDS and (word.start() or not word[0].istitle())
    }

    def spelled(word: re.Match[str], run: re.Match[str]) -> str:
        written, start = known.get(word[0].lower()) or _usual(word[0]), run.start() + word.start()
        opens = OPENS_A_SENTENCE.search(text[max(0, start - 6) : start])
        return written[0].upper() + written[1:] if opens else written

    def lowered(run: re.Match[str]) -> str:
        said = LETTERS.findall(run[0].lower())
        if not any(word in FUNCTION_WORDS or len(word) > LONGEST_INITIALS for word in said):
            return run[0]  # A list of initials, such as "UK, US, EU".
        return LETTERS.sub(lambda word: spelled(word, run), run[0])

    return CAPITALS.sub(lowered, text)


def _usual(word: str) -> str:
    stem = re.split("['’]", word)[0]
    if stem != "I" and (word == "S" or is_english_word(stem) or is_english_word(word)):
        return word.lower()
    return word if len(word) <= LONGEST_INITIALS and word == stem else word.capitalize()

"""Which words are English, and which of them are in everyday use."""

import re
from collections.abc import Mapping
from functools import cache

# The word list has first names too, and nearly all of them are counted less often than this.
EVERYDAY = 8000
# The list is American.
BRITISH_SPELLINGS = (
    (r"our(?=s?$|ed$|ing$|able$|ite|hood)", "or"),
    (r"(?<=[iy])s(?=e[sdr]?$|ing$|ation)", "z"),
    (r"re(?=s?$)", "er"),
    (r"mme(?=s?$)", "m"),
    (r"ence(?=s?$)", "ense"),
    (r"ll(?=ed$|ing$|[eo]rs?$)", "l"),
)


@cache
def word_counts() -> Mapping[str, int]:
    """How often each English word is used."""
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary


def is_english_word(word: str) -> bool:
    """Whether the word is in the dictionary, in its American or its British spelling."""
    word = word.lower()
    return word in word_counts() or any(
        re.sub(british, american, word) in word_counts() for british, american in BRITISH_SPELLINGS
    )


def is_everyday_word(word: str) -> bool:
    """Whether the word is so common that a capital does not make a name of it."""
    return word_counts().get(word.lower(), 0) >= EVERYDAY

"""The words of a text, reduced so that two wordings can be compared."""

import re
import threading
from functools import lru_cache

import snowballstemmer

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CAPITALISED = r"[A-ZÀ-Þ][\w-]*(?:['’][A-Z]\w+)?"
NAME = re.compile(rf"\b{_CAPITALISED}(?: {_CAPITALISED})*")
NEGATION = re.compile(
    r"\b(?:not|no|never|none|nobody|nothing|neither|nor|without|cannot)\b|n['’]t\b", re.I
)
FUNCTION_WORDS = frozenset(
    """a also although am an and are as at be because been being both but by did do does for from
    had has have he her hers him his how however i in into is it its me my of on or our s she so t
    that the their them then there these they this those though to was we were what when where
    whereas which while who whom whose why will with yet you your""".split()  # noqa: SIM905
)
MANY_FIGURES = 12

_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()  # The stemmer keeps the word in hand as its own state.


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A word's Snowball stem."""
    with _stemming:
        return str(_stemmer.stemWord(word))


def words(text: str) -> list[str]:
    """The text's words and numbers, in lower case."""
    return WORD.findall(text.casefold())


def content_words(text: str) -> list[str]:
    """The text's words, less articles, pronouns and the like."""
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def stems(text: str) -> set[str]:
    """The stems of the text's content words."""
    return {stem(word) for word in content_words(text)}


def coverage(text: str, by: str) -> float:
    """The share of the text's content words that the other text has too."""
    wanted = stems(text)
    return len(wanted & stems(by)) / len(wanted) if wanted else 0.0


def name_stems(text: str) -> set[str]:
    """Capitalised content words and numbers: what a paraphrase may not change."""
    return stems(" ".join(word for word in WORD.findall(text) if not word[0].islower()))


def shingles(text: str) -> set[tuple[str, ...]]:
    """Each run of four words. Two texts that share most of them are versions of one text."""
    said = words(text)
    return {tuple(said[start : start + 4]) for start in range(max(1, len(said) - 3))}


def names(text: str) -> list[str]:
    """Each run of capitalised words, less an article or the like at its start."""
    runs = [run.split() for run in NAME.findall(text)]
    found = [" ".join(run[run[0].lower() in FUNCTION_WORDS :]) for run in runs]
    return [name for name in found if name]


def is_mostly_figures(text: str) -> bool:
    """Whether the text has no word, or is a run of figures with few words among them."""
    said = words(text)
    figures = sum(word[0].isdigit() for word in said)
    return figures == len(said) or figures > max(MANY_FIGURES, 2 * (len(said) - figures))


def is_negated(text: str) -> bool:
    """Whether the text has a word of negation."""
    return NEGATION.search(text) is not None

"""The words, figures, periods and places of a claim that may be about a table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

from text_to_num import alpha2digit

from engine.language import table_cues
from engine.language.folding import folded
from engine.language.numerals import any_of
from engine.language.periods import PeriodMention, find_periods
from engine.language.places import PlaceMention, find_places
from engine.language.table_cues import DOWNWARD, UPWARD
from engine.language.table_figures import find_figures
from engine.language.value import Value
from engine.language.vocabulary import NUMBER_WORDS
from engine.language.words import FUNCTION_WORDS, WORD, is_negated, stem

_COUNT = rf"\d\d?|{any_of(NUMBER_WORDS)}"
_NTH = (
    r"\d{1,3}(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
    r"|eleventh|twelfth|\w+teenth|twentieth"
)
RANK = re.compile(
    rf"\b(?:(?:top|bottom|leading|worst|best) (?P<within>{_COUNT})"
    rf"|(?:(?<=among the )|(?<=one of the ))(?P<among>{_COUNT})"
    r"(?= (?:\w+est|most|least|best|worst)\b)"
    rf"|(?:no\.|number|ranks?|ranked) ?(?P<number>{_COUNT})"
    rf"|(?<!one.)(?P<nth>{_NTH})(?! time\b)|(?P<runner>runners?-up))\b",
    re.I,
)
NEXT = re.compile(rf"\bnext (?P<count>{_COUNT})\b", re.I)
NUMERAL = re.compile(rf"[\d.]+|{_COUNT}")
LAPSE = re.compile(
    rf"\b(?:(?P<count>{_COUNT}|a|an)[ -](?:(?:straight|consecutive|successive|full|school) )?"
    r"|(?:past|last|previous|prior|preceding) |(?:the|on) (?=\w+ before))"
    r"(?P<unit>decade|year|quarter|month)s?\b",
    re.I,
)
LOOKS_BACK = re.compile(r" (?:earlier|before|ago|later|previously|prior)\b")
MONTHS_IN = {"decade": 120, "year": 12, "quarter": 3, "month": 1}


class Span(Protocol):
    """Some of a claim's text."""

    @property
    def start(self) -> int:
        """Its first offset."""

    @property
    def end(self) -> int:
        """The offset after it."""


class Word(NamedTuple):
    """A word of the claim. One that `is_plain` says nothing of any label."""

    text: str
    stem: str
    start: int
    end: int
    is_name: bool
    is_plain: bool
    cues: frozenset[str]


class Rank(NamedTuple):
    """A place in a ranking. `is_within` takes in the places above it, as "top five" does."""

    number: int = 1
    is_within: bool = False
    start: int = 0
    end: int = 0


class Lapse(NamedTuple):
    """A length of time, such as that of "a decade earlier"."""

    months: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class TableClaim:
    """A statement, with all in it that a query could use."""

    text: str
    words: tuple[Word, ...]
    figures: tuple[Value, ...]
    periods: tuple[PeriodMention, ...]
    places: tuple[PlaceMention, ...]
    ranks: tuple[Rank, ...]
    lapses: tuple[Lapse, ...]

    def words_in(self, start: int, end: int) -> list[int]:
        """The numbers of the words between two offsets."""
        return [n for n, word in enumerate(self.words) if start < word.end and word.start < end]

    def words_of(self, *spans: Span) -> list[int]:
        """The numbers of the words in some spans."""
        return [n for span in spans for n in self.words_in(span.start, span.end)]

    def numerals(self, figure: Value) -> list[int]:
        """The numbers of those of a figure's words that are numerals."""
        return [n for n in self.words_of(figure) if NUMERAL.fullmatch(self.words[n].text)]

    def word_before(self, start: int) -> str:
        """The last word before an offset, passing over "the"."""
        earlier = [word.text for word in self.words if word.end <= start and word.text != "the"]
        return earlier[-1] if earlier else ""

    def word_after(self, end: int) -> str:
        """The first word after an offset."""
        return next((word.text for word in self.words if word.start >= end), "")

    def speaks_of(self, kind: str) -> bool:
        """Whether it has a word for this kind of member, such as "annual" for a year."""
        return bool(re.search(table_cues.MEMBER_WORDS.get(kind, kind), self.text, re.I))

    @cached_property
    def cues(self) -> frozenset[str]:
        """The kinds of arithmetic that its words hint at."""
        likens = ["same"] if table_cues.AS_MUCH.search(self.text) else []
        return frozenset(likens).union(*(word.cues for word in self.words))

    @cached_property
    def directions(self) -> list[tuple[int, int]]:
        """The number of each word of direction, with 1 for up and -1 for down."""
        signs = (bool(word.cues & UPWARD) - bool(word.cues & DOWNWARD) for word in self.words)
        return [(n, sign) for n, sign in enumerate(signs) if sign]

    @cached_property
    def denies(self) -> bool:
        """Whether it says that something did not happen."""
        return is_negated(self.text) or bool(table_cues.FAILED.search(self.text))

    @cached_property
    def is_universal(self) -> bool:
        """Whether it may say that something held throughout."""
        return bool(self.cues & {"every", "run"} or table_cues.UNBROKEN.search(self.text))

    @cached_property
    def names_a_first(self) -> bool:
        """Whether it may say that something had not happened before."""
        return bool(table_cues.FIRST.search(self.text))

    @cached_property
    def asks_a_mean(self) -> bool:
        """Whether it may be about an average."""
        return bool(table_cues.AVERAGE.search(self.text))


def number_of(words: str) -> int:
    """The number that "five", "5th" or "a" stands for."""
    digits = re.search(r"\d+", alpha2digit(words.lower(), "en", threshold=0))
    return int(digits[0]) if digits else 1


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    """Whether a span shares any text with one of the others."""
    return any(span.start < other.end and other.start < span.end for other in others)


@lru_cache(64)
def read_claim(text: str, latest_year: int | None) -> TableClaim:
    """Reads a statement. A month with no year anywhere is taken to be of `latest_year`."""
    periods = tuple(find_periods(text, latest_year))
    figures = [figure for figure in find_figures(text) if not overlaps(figure, periods)]
    shares = [figure for figure in figures if figure.kind in ("share", "times")]
    found = map(_rank, RANK.finditer(text))
    ranks = tuple(rank for rank in found if not overlaps(rank, [*periods, *shares]))
    lapses = tuple(map(_lapse, LAPSE.finditer(text)))
    # "Top five", "the next two" and "ten years earlier" have no figure to test.
    ago = [lapse for lapse in lapses if LOOKS_BACK.match(text, lapse.end)]
    following = [Rank(start=found.start(), end=found.end()) for found in NEXT.finditer(text)]
    figures = [figure for figure in figures if not overlaps(figure, [*ranks, *following, *ago])]
    words = [_word(match, text) for match in WORD.finditer(text)]
    # The "more" of "more than 500" says nothing of the arithmetic.
    words = [word._replace(cues=frozenset()) if overlaps(word, figures) else word for word in words]
    places = tuple(find_places(text))
    return TableClaim(text, tuple(words), tuple(figures), periods, places, ranks, lapses)


def _word(found: re.Match[str], text: str) -> Word:
    plain, is_shouted = folded(found[0]).replace(",", ""), found[0].isupper() and not text.isupper()
    is_name = is_shouted or (found[0][0].isupper() and found.start() > 0 and not text.isupper())
    is_plain = plain in FUNCTION_WORDS and not (is_shouted and len(plain) > 1)
    cues = frozenset() if is_name else table_cues.cues_of(plain)
    return Word(plain, stem(plain), *found.span(), is_name, is_plain, cues)


def _rank(found: re.Match[str]) -> Rank:
    within = found["within"] or found["among"]
    number = 2 if found["runner"] else number_of(within or found["number"] or found["nth"])
    return Rank(number, bool(within), *found.span())


def _lapse(found: re.Match[str]) -> Lapse:
    return Lapse(number_of(found["count"] or "") * MONTHS_IN[found["unit"].lower()], *found.span())

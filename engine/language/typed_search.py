"""What a person types in a search box: words and "quoted phrases", and where a text has them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.domain.errors import FactdeskError
from engine.domain.text import MarkedText
from engine.language.folding import folded, tokens, unfolded_offset

LONGEST_QUERY, CHARACTERS_AROUND, MOST_FRAGMENTS = 1500, 70, 3
TERM = re.compile(r'["“”„«»](?P<phrase>[^"“”„«»]*)["“”«»]|[^\s"“”„«»]+')
# The spaces and punctuation that may stand between the words of a phrase.
GAP = r"\W{0,200}?"


@dataclass(frozen=True)
class Term:
    """A word, which is found inside longer ones too, or a phrase of whole words."""

    words: tuple[str, ...]
    is_phrase: bool

    @property
    def needle(self) -> str:
        """What the `searchable_form` of a text that has this term contains."""
        joined = " ".join(self.words)
        return f" {joined} " if self.is_phrase else joined

    @property
    def pattern(self) -> re.Pattern[str]:
        """What finds this term in a folded text."""
        start, end = (
            r"\b" if self.is_phrase and edge.isalnum() else ""
            for edge in (self.words[0][0], self.words[-1][-1])
        )
        pieces = [re.escape(word) + (r"\b" if word[-1].isalnum() else "") for word in self.words]
        return re.compile(start + GAP.join([*pieces[:-1], re.escape(self.words[-1])]) + end)


def searchable_form(fields: Iterable[str]) -> str:
    """Texts as they are stored for searching. No phrase runs from one into the next."""
    return "|".join(f" {' '.join(tokens(field))} " for field in fields if field)


def terms_of(query: str) -> list[Term]:
    """The terms that a text must all have, the longest first."""
    if len(query) > LONGEST_QUERY:
        raise FactdeskError(f"A search takes {LONGEST_QUERY:,} characters at most.")
    terms = dict.fromkeys(
        Term(tuple(words), is_phrase=bool(found["phrase"]))
        for found in TERM.finditer(query)
        if (words := tokens(found[0]))
    )
    return sorted(terms, key=lambda term: -len(term.needle))


def marked(text: str, terms: Sequence[Term]) -> MarkedText:
    """A short text with every match marked."""
    plain, marks = folded(text), list[tuple[int, int]]()
    for span in sorted(found.span() for term in terms for found in term.pattern.finditer(plain)):
        start, end = (unfolded_offset(text, offset) for offset in span)
        if marks and start <= marks[-1][1]:
            marks[-1] = marks[-1][0], max(end, marks[-1][1])
        else:
            marks.append((start, end))
    return MarkedText(text, tuple(marks))


def excerpt(fields: Sequence[str], terms: Sequence[Term], shown: str = "") -> MarkedText:
    """The words around each term's first match in the fields, unless what is `shown` has it."""
    plain_fields, fragments = [*map(folded, fields)], list[str]()
    for term in terms:
        if any(term.pattern.search(folded(text)) for text in (shown, *fragments)):
            continue
        for field, plain in zip(fields, plain_fields, strict=True):
            if found := term.pattern.search(plain):
                fragments.append(_around(field, *(unfolded_offset(field, n) for n in found.span())))
                break
        if len(fragments) == MOST_FRAGMENTS:
            break
    return marked(" · ".join(fragments), terms)


def _around(text: str, start: int, end: int) -> str:
    before = text[max(0, start - CHARACTERS_AROUND) : start]
    after = text[end : end + CHARACTERS_AROUND]
    if len(before) < start:
        before = "…" + re.sub(r"^\S*\s+", "", before)
    if end + len(after) < len(text):
        after = re.sub(r"\s+\S*$", "", after) + "…"
    return " ".join((before + text[start:end] + after).split())

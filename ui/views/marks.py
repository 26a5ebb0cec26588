"""Finds a check's quote in its document, which may have been read differently since."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Literal

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.locations import BLOCK_GAP, NOWHERE, Location
from engine.domain.superscripts import RAISED
from engine.domain.trail_evidence import Evidence

Span = tuple[int, int]
_LOWERED = str.maketrans(RAISED, unicodedata.normalize("NFKC", RAISED))
# Enough of the words on each side to tell repeats apart.
NEIGHBOURING_CHARACTERS = 60


@dataclass(frozen=True)
class Mark:
    """Where a quote is in a document's text, and the places in the file that it covers.

    A `close` match has the same letters and digits, with other punctuation or more after them. With
    `place` only its page, row or time was found, and with `none` not even that.
    """

    match: Literal["exact", "close", "place", "none"]
    start: int = 0
    end: int = 0
    locations: tuple[Location, ...] = ()

    @property
    def has_words(self) -> bool:
        """Whether the span holds the quoted words."""
        return self.match in ("exact", "close")


NO_MARK = Mark("none")


def with_offsets(document: Document) -> Iterator[tuple[int, Block]]:
    """Each block, after its offset in the document's text."""
    offset = 0
    for block in document.blocks:
        yield offset, block
        offset += len(block.text) + len(BLOCK_GAP)


def row_number(location: Location) -> str:
    """The number of the first row in a location's range, or ""."""
    return location.range.partition(":")[0].lstrip(ascii_uppercase)


def find_quote(document: Document, quote: Evidence) -> Mark:
    """Finds the quote's words, or else its place. Of repeats, it takes the one that was quoted."""
    text, places = document.text, _Places(document)

    def likeness(span: Span) -> tuple[bool, int]:
        before = text.endswith(quote.before[-NEIGHBOURING_CHARACTERS:], 0, span[0])
        after = text.startswith(quote.after[:NEIGHBOURING_CHARACTERS], span[1])
        is_in_place = any(_is_at(found, quote.location) for found in places.within(*span))
        return is_in_place, before + after

    if spans := _spans_of(quote.text, text):
        start, end = max(spans, key=likeness)
        # Or "Fines: 9" would pass for the start of "Fines: 9.5".
        is_whole = not text[end : end + 1].strip() or text[end : end + 1] == quote.after[:1]
        is_exact = is_whole and text[start:end].split() == quote.text.split()
        return Mark("exact" if is_exact else "close", start, end, places.within(start, end))
    for offset, location in places.located:
        if _is_at(location, quote.location):
            # The file has not changed, so the boxes that the check kept are still right.
            known = quote.location if quote.location.boxes else location
            return Mark("place", offset, offset + 1, (known,))
    return Mark("place", locations=(quote.location,)) if quote.location.page else NO_MARK


@dataclass(frozen=True)
class _Places:
    """The locations in a document, by offset in its text."""

    document: Document

    @cached_property
    def located(self) -> list[tuple[int, Location]]:
        return [
            (offset + start, location)
            for offset, block in with_offsets(self.document)
            for start, location in block.locations or ((0, NOWHERE),)
        ]

    @cached_property
    def _offsets(self) -> list[int]:
        return [offset for offset, _ in self.located]

    def within(self, start: int, end: int) -> tuple[Location, ...]:
        first, last = bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, end)
        return tuple(location for _, location in self.located[max(0, first) : last])


def _spans_of(words: str, text: str) -> list[Span]:
    """Where the words stand as they are, or else where their letters and digits do."""
    if words and (exact := [found.span() for found in re.finditer(re.escape(words), text)]):
        return exact
    letters = [letter for letter in words.translate(_LOWERED) if letter.isalnum()]
    if not letters:
        return []
    # A lone figure must not be found inside a longer one.
    pattern = r"(?<!\w)" + r"[\W_]*+".join(letters) + r"(?!\w)"
    closing = re.search(r"[\W_]*\Z", words[-3:])
    pattern += f"(?:{re.escape(closing[0])})?" if closing else ""
    return [found.span() for found in re.finditer(pattern, text.translate(_LOWERED))]


def _is_at(location: Location, quoted: Location) -> bool:
    """Whether a location agrees with all that a quote cites. One that cites nothing is nowhere."""
    pairs = zip(_cited(location), _cited(quoted), strict=True)
    agreements = [own == cited for own, cited in pairs if cited not in (None, "")]
    return bool(agreements) and all(agreements)


def _cited(location: Location) -> tuple[object, ...]:
    second = None if location.start_s is None else int(location.start_s)
    return location.page, location.sheet, location.table, row_number(location), second

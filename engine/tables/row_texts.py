"""Quotes a table's rows, and finds them by their words, without the rest of the document."""

import datetime as dt
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from engine.domain.documents import Document, Passage, Source
from engine.domain.locations import BLOCK_GAP, Location
from engine.domain.text import clean_text
from engine.language.passages import CONTEXT_CHARACTERS, row_spans
from engine.language.row_words import searched_form, word_patterns
from engine.language.sentences import Span
from engine.language.words import coverage
from engine.tables.continued import TablePart

_LOCATION = TypeAdapter(Location)
# Enough lines to fill a passage's context, however short they are.
NEIGHBOURS = CONTEXT_CHARACTERS // len(BLOCK_GAP)


@dataclass(frozen=True)
class Surroundings:
    """What all of a table's lines share. `letters` are those of the table of each part."""

    before: str
    headings: tuple[str, ...]
    speaker: str
    date: dt.date | None
    letters: tuple[tuple[tuple[str, str], ...], ...]


@dataclass(frozen=True)
class RowTexts:
    """A table's lines, as `lines_of` gives them."""

    source: Source
    around: Surroundings
    lines: pl.DataFrame

    def quote(self, row: int, columns: Collection[int]) -> list[Passage]:
        """The lines of a row that hold these columns' cells, each located at those cells."""
        rows = self.lines["row"]
        places = range(rows.search_sorted(row, "left"), rows.search_sorted(row, "right"))
        held = {place: self.lines["columns"][place] for place in places}
        chosen = dict[int, list[int]]()
        # From the right, since the labels are in every line and so go with the values.
        for column in sorted(columns, reverse=True):
            holders = (n for n in (*chosen, *places) if held[n] is None or column in held[n])
            if (place := next(holders, None)) is not None:
                chosen.setdefault(place, []).append(column)
        quoted = sorted(chosen.items()) or [(place, list(columns)) for place in places[:1]]
        return [self._passage(place, cells) for place, cells in quoted]

    def search(self, words: str, count: int) -> list[Passage]:
        """The lines that have most of the words, the rarer in the table the better."""
        if not (patterns := word_patterns(words)):
            return []
        found = self.lines.select(
            pl.col("words").str.contains(pattern).alias(str(number))
            for number, pattern in enumerate(patterns)
        )
        rarities = [math.log(found.height / max(1, hits)) for hits in found.sum().row(0)]
        score = pl.sum_horizontal(pl.nth(n) * rarity for n, rarity in enumerate(rarities))
        scored = found.select(score=score).with_row_index().filter(pl.col("score") > 0)
        best = scored.top_k(count, by=["score", "index"], reverse=[False, True])
        places = best.sort("score", "index", descending=[True, False])["index"]
        return [self._passage(place, (), self._best_span(place, words)) for place in places]

    def _best_span(self, place: int, words: str) -> Span:
        text: str = self.lines["text"][place]
        return max(row_spans(text), key=lambda span: coverage(words, text[slice(*span)]))

    def _passage(self, place: int, columns: Collection[int], span: Span | None = None) -> Passage:
        line, around = self.lines.row(place, named=True), self.around
        start, end = span or (0, len(line["text"]))
        first = max(0, place - NEIGHBOURS)
        before = ("" if first else around.before) + self._text(first, place) + line["text"][:start]
        return Passage(
            self.source,
            line["start"] + start,
            line["text"][start:end],
            before[-CONTEXT_CHARACTERS:],
            self._text(place, place + NEIGHBOURS)[end : end + CONTEXT_CHARACTERS],
            self._location(line, columns),
            around.headings,
            around.speaker,
            around.date,
        )

    def _text(self, first: int, end: int) -> str:
        return "".join(map("".join, self.lines[first:end].select("text", "following").iter_rows()))

    def _location(self, line: dict[str, Any], columns: Collection[int]) -> Location:
        location = _LOCATION.validate_json(line["location"])
        letters = self.around.letters[line["part"]]
        if not (location.range and columns and max(columns) < len(letters)):
            return location
        number = location.range.partition(":")[0].lstrip(ascii_uppercase)
        corners = letters[min(columns)][0] + number, letters[max(columns)][1] + number
        return replace(location, range=":".join(dict.fromkeys(corners)))


def surroundings_of(document: Document, parts: Sequence[TablePart]) -> Surroundings:
    """What a reader would know at any of a table's rows."""
    block, offset, headings = parts[0].placed
    before = document.text[max(0, offset - CONTEXT_CHARACTERS) : offset]
    letters = tuple(part.table.letters for part in parts)
    return Surroundings(before, headings, block.speaker, block.date, letters)


def lines_of(document: Document, parts: Sequence[TablePart]) -> pl.DataFrame | None:
    """Each line's `row`, `part`, `columns` (null for all), `start`, `text` and `location`.

    `following` is the document's text up to the next line, and `words` what a search reads. There
    are none if the blocks' lines are not those of their tables.
    """
    ends = [part.placed.offset + len(part.placed.block.text) for part in parts]
    next_starts = [*(part.placed.offset for part in parts[1:]), ends[-1] + CONTEXT_CHARACTERS]
    pieces, first_row = [], 0
    for number, (part, end, next_start) in enumerate(zip(parts, ends, next_starts, strict=True)):
        if (lines := _lines(part, document.text[end:next_start])) is None:
            return None
        pieces.append(lines.with_columns(pl.col("row") + first_row, part=pl.lit(number)))
        first_row += len(part.table.rows)
    return pl.concat(pieces, rechunk=True)


def text_series(texts: Sequence[str]) -> pl.Series:
    """A column of texts, which can hold no half of a character."""
    whole = [text if text.isascii() else clean_text(text) for text in texts]
    return pl.Series(whole, dtype=pl.String)


def _lines(part: TablePart, following: str) -> pl.DataFrame | None:
    (block, offset, _), table = part.placed, part.table
    if len(block.locations) == len(table.rows):
        rows, columns = [*range(len(table.rows))], pl.repeat(None, len(table.rows), eager=True)
    else:
        worded = [line for line in table.worded() if line.text.strip()]
        rows, columns = [line.row for line in worded], pl.Series([line.columns for line in worded])
    if not rows or len(rows) != len(block.locations):
        return None
    starts = [start for start, _ in block.locations]
    ends = [*(start - len(BLOCK_GAP) for start in starts[1:]), len(block.text)]
    texts = [block.text[start:end] for start, end in zip(starts, ends, strict=True)]
    places = [_LOCATION.dump_json(place, exclude_defaults=True) for _, place in block.locations]
    return pl.DataFrame(
        {
            "row": rows,
            "columns": columns.cast(pl.List(pl.Int32)),
            "start": pl.Series(starts) + offset,
            "text": text_series(texts),
            "location": pl.Series(places, dtype=pl.Binary),
            "following": text_series([*[BLOCK_GAP] * (len(rows) - 1), following]),
            "words": text_series([*map(searched_form, texts)]),
        }
    )

"""Cuts a document into passages that can be read and quoted alone."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from sentencex import segment

from engine.types import Document, Mark, Passage

Span = tuple[int, int]

PACKED_WORDS = 45
LEANING_WORDS = 80
WHOLE_WORDS = 120
# A character limit too, because a table or a URL can be one enormous word.
LONGEST_CHARACTERS = 900
CONTEXT_CHARACTERS = 320

PARAGRAPH = re.compile(r"\S++(?:[^\S\n]*+\n?+[^\S\n]*+\S++)*+")
# A line break inside a sentence is only wrapping, unless the next line starts a list item or row.
WRAPPING = re.compile(r"\n(?![ \t]*(?:[-*•|#>]|\d+[.)] |[A-Z][\w .'-]{0,30}:))")
LEANS_BACK = re.compile(r"\W*(?:it|its|he|his|she|her|they|their|this|that|but|no|yes)\b", re.I)
PIECE = re.compile(
    rf"\S.{{0,{LONGEST_CHARACTERS - 2}}}(?=\s|\Z)|\S{{1,{LONGEST_CHARACTERS}}}", re.S
)


def split_document(document: Document) -> list[Passage]:
    """Short neighbours stay together, and so does a sentence that leans on the one before."""
    passages = []
    for paragraph in PARAGRAPH.finditer(document.text):
        if any(mark.is_row for mark in _marks(document, *paragraph.span())):
            passages.append(_passage(document, *paragraph.span()))
            continue
        spans: list[Span] = []
        for start, end in sentence_spans(paragraph.group(), paragraph.start()):
            if spans and _belong_together(document.text, spans[-1][0], start, end):
                spans[-1] = (spans[-1][0], end)
            else:
                spans.append((start, end))
        passages += [_passage(document, start, end) for start, end in spans]
    return passages


def split_evidence(document: Document) -> list[Passage]:
    """Evidence that someone picked out for a claim is read whole where it is short enough."""
    text = document.text
    is_short = len(text) <= LONGEST_CHARACTERS and 0 < len(text.split()) <= WHOLE_WORDS
    if is_short and not document.marks:
        return [_passage(document, len(text) - len(text.lstrip()), len(text.rstrip()))]
    return split_document(document)


def _passage(document: Document, start: int, end: int) -> Passage:
    text = document.text
    before, after = (
        text[max(0, start - CONTEXT_CHARACTERS) : start],
        text[end : end + CONTEXT_CHARACTERS],
    )
    marks = _marks(document, start, end)
    boxes = tuple(mark.box for mark in marks if mark.box)
    place = marks[0].place if marks else ""
    return Passage(document, start, text[start:end], before, after, place, boxes)


def _marks(document: Document, start: int, end: int) -> tuple[Mark, ...]:
    first = bisect_right(document.marks, start, key=lambda mark: mark.start) - 1
    last = bisect_left(document.marks, end, key=lambda mark: mark.start)
    return document.marks[max(0, first) : last]


def sentence_spans(text: str, offset: int = 0) -> Iterator[Span]:
    unwrapped = WRAPPING.sub(" ", text)
    cuts, position = [0], 0
    for sentence in segment("en", unwrapped):
        if (found := unwrapped.find(sentence.strip(), position)) >= 0:
            position = found + len(sentence.strip())
            cuts.append(position)
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        for piece in PIECE.finditer(text, start, end):
            yield offset + piece.start(), offset + piece.start() + len(piece.group().rstrip())


def _belong_together(text: str, first_start: int, start: int, end: int) -> bool:
    leans = LEANS_BACK.match(text, start) or text[first_start:start].rstrip().endswith(("?", ":"))
    limit = LEANING_WORDS if leans else PACKED_WORDS
    return end - first_start <= LONGEST_CHARACTERS and len(text[first_start:end].split()) <= limit

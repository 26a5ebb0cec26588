"""Cuts a document into passages that can be read and quoted alone."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter

from sentencex import segment

from engine.domain.blocks import Block
from engine.domain.documents import Document, Passage
from engine.domain.locations import BLOCK_GAP, NOWHERE, Location
from engine.language.pronouns import LEANS_BACK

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
PIECE = re.compile(
    rf"\S.{{0,{LONGEST_CHARACTERS - 2}}}(?=\s|\Z)|\S{{1,{LONGEST_CHARACTERS}}}", re.S
)


def split_document(document: Document) -> list[Passage]:
    """Cuts each block into passages, which know the heading above them."""
    passages, offset, headings = [], 0, tuple[str, ...]()
    for block in document.blocks:
        passages += [_passage(document, block, offset, span, headings) for span in _spans(block)]
        headings = (block.text,) if block.kind == "heading" else headings
        offset += len(block.text) + len(BLOCK_GAP)
    return passages


def split_evidence(document: Document) -> list[Passage]:
    """Cuts evidence that someone picked out into passages, or keeps it whole if it is short."""
    text = document.text
    is_short = len(text) <= LONGEST_CHARACTERS and 0 < len(text.split()) <= WHOLE_WORDS
    if is_short and not any(block.locations for block in document.blocks):
        whole = len(text) - len(text.lstrip()), len(text.rstrip())
        return [_passage(document, Block(text), 0, whole, ())]
    return split_document(document)


def _spans(block: Block) -> Iterator[Span]:
    """A table's row stays whole. So do short neighbours, and a sentence that leans on the last."""
    for paragraph in PARAGRAPH.finditer(block.text):
        if block.kind == "table" and len(paragraph[0]) <= 2 * LONGEST_CHARACTERS:
            yield paragraph.span()
            continue
        spans: list[Span] = []
        for start, end in sentence_spans(paragraph[0], paragraph.start()):
            if spans and _belong_together(block.text, spans[-1][0], start, end):
                spans[-1] = (spans[-1][0], end)
            else:
                spans.append((start, end))
        yield from spans


def _passage(
    document: Document, block: Block, offset: int, span: Span, headings: tuple[str, ...]
) -> Passage:
    text, start, end = document.text, offset + span[0], offset + span[1]
    before = text[max(0, start - CONTEXT_CHARACTERS) : start]
    after = text[end : end + CONTEXT_CHARACTERS]
    known = _location(block, *span), headings, block.speaker, block.date, block.caveat
    return Passage(document.source, start, text[start:end], before, after, *known)


def _location(block: Block, start: int, end: int) -> Location:
    """Where its first line starts, with the boxes on that page, and the time that they end."""
    first = bisect_right(block.locations, start, key=itemgetter(0)) - 1
    last = bisect_left(block.locations, end, key=itemgetter(0))
    if not (lines := [location for _, location in block.locations[max(0, first) : last]]):
        return NOWHERE
    boxes = tuple(box for line in lines if line.page == lines[0].page for box in line.boxes)
    return replace(lines[0], boxes=boxes, end_s=lines[-1].end_s)


def sentence_spans(text: str, offset: int = 0) -> Iterator[Span]:
    """Where each sentence starts and ends. One that is too long for a passage is cut."""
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

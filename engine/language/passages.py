"""Cuts a document into passages that can be read and quoted alone."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.domain.blocks import BIG_TABLE_LINES, TITLE_LEVEL, Block
from engine.domain.documents import HEADING_CHARACTERS, Document, Passage
from engine.domain.excerpts import locations_between
from engine.domain.locations import BLOCK_GAP, NOWHERE, Location
from engine.language.pronouns import LEANS_BACK
from engine.language.sentences import LONGEST_CHARACTERS, Span, sentence_spans

__all__ = [
    "CONTEXT_CHARACTERS", "LONGEST_CHARACTERS", "PARAGRAPH", "PlacedBlock", "lead_in",
    "placed_blocks", "row_spans", "sentence_spans", "split_document", "split_evidence",
]  # fmt: skip

PACKED_WORDS = 45
LEANING_WORDS = 80
WHOLE_WORDS = 120
CONTEXT_CHARACTERS = 320
FEWEST_SAMPLED_LINES = 40

PARAGRAPH = re.compile(r"\S++(?:[^\S\n]*+\n?+[^\S\n]*+\S++)*+")
OPENS_A_LIST = (":", "—", ":-")
BARE_ANSWER = re.compile(
    r"(?:yes|yeah|no|nope|never|correct|right|absolutely|certainly|of course|not at all"
    r"|that(?:['’]s| is) (?:correct|right|true|wrong|false)"
    r"|(?:I|we|he|she|it|they) (?:do|does|did|am|is|are|was|were|ha[sd]|have|will)(?: not|n['’]t)?"
    r")[,.!]",
    re.I,
)


class PlacedBlock(NamedTuple):
    """A block, its offset in the document's text, and the headings above it."""

    block: Block
    offset: int
    headings: tuple[str, ...]


def placed_blocks(document: Document) -> Iterator[PlacedBlock]:
    """Each of the document's blocks, in its place."""
    offset, above = 0, dict[int, str]()
    for block in document.blocks:
        if is_heading := block.kind == "heading":
            above = {level: text for level, text in above.items() if level < max(1, block.level)}
        elif block.kind not in ("table", "footnote"):
            above.pop(TITLE_LEVEL, None)
        # Footnotes come after the text, and not under its last heading.
        headings = above.values() if block.kind != "footnote" or TITLE_LEVEL in above else ()
        yield PlacedBlock(block, offset, tuple(headings))
        if is_heading and not block.caveat:
            above[max(1, block.level)] = block.text
        offset += len(block.text) + len(BLOCK_GAP)


def split_document(document: Document, *, sampled: bool = False) -> list[Passage]:
    """Cuts each block into passages, which know the headings above them.

    The last of those is the lead-in of a list item, or the question that a bare "No." answers.
    With `sampled`, a big table gives only a spread of its rows, the first and last among them.
    """
    passages, last_words = [], ""
    for block, offset, headings in placed_blocks(document):
        spans = _sampled_spans(block) if sampled and block.is_big_table else _spans(block)
        for number, span in enumerate(spans):
            leaned_on = (last_words,) if _leans_on(block, last_words, number) else ()
            passages.append(_passage(document, block, offset, span, (*headings, *leaned_on)))
        if block.kind not in ("list_item", "footnote"):
            last_words = "" if block.kind == "heading" or block.caveat else _open_ending(block.text)
    return passages


def row_spans(line: str) -> list[Span]:
    """The passages in a line of a table: the whole line, unless it is very long."""
    return list(_spans(Block(line, kind="table")))


def split_evidence(document: Document) -> list[Passage]:
    """Cuts evidence that someone picked out into passages, or keeps it whole if it is short."""
    text, blocks = document.text, document.blocks
    is_short = len(text) <= LONGEST_CHARACTERS and 0 < len(text.split()) <= WHOLE_WORDS
    is_alike = len({(block.speaker, block.date, block.caveat) for block in blocks}) == 1
    if is_short and is_alike and not any(block.locations for block in blocks):
        whole = len(text) - len(text.lstrip()), len(text.rstrip())
        return [_passage(document, blocks[0], 0, whole, ())]
    return split_document(document, sampled=True)


def lead_in(passage: Passage) -> str:
    """The words that the passage completes or answers, if it has any."""
    last = passage.headings[-1] if passage.headings else ""
    return last if last.endswith((*OPENS_A_LIST, "?")) else ""


def _open_ending(text: str) -> str:
    """The text's last sentence, if that opens a list or asks a question."""
    if not text.endswith((*OPENS_A_LIST, "?")):
        return ""
    tail = text[-LONGEST_CHARACTERS:]
    *_, (start, end) = sentence_spans(tail)
    return " ".join(tail[start:end].split()) if end - start <= HEADING_CHARACTERS else ""


def _leans_on(block: Block, last_words: str, place_in_block: int) -> bool:
    if block.kind == "list_item":
        return last_words.endswith(OPENS_A_LIST)
    is_answer = block.kind == "turn" and not place_in_block and BARE_ANSWER.match(block.text)
    return bool(is_answer) and last_words.endswith("?")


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


def _sampled_spans(block: Block) -> Iterator[Span]:
    """The lines between two of them are never so many as to be a big table themselves."""
    last = len(block.locations) - 1
    steps = max(FEWEST_SAMPLED_LINES, math.ceil(last / BIG_TABLE_LINES))
    for step in range(steps + 1):
        line = step * last // steps
        offset, _ = block.locations[line]
        next_offset = block.locations[line + 1][0] if line < last else len(block.text)
        for start, end in row_spans(block.text[offset:next_offset]):
            yield offset + start, offset + end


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
    if not (lines := [location for _, location in locations_between(block, start, end)]):
        return NOWHERE
    boxes = tuple(box for line in lines if line.page == lines[0].page for box in line.boxes)
    return replace(lines[0], boxes=boxes, end_s=lines[-1].end_s)


def _belong_together(text: str, first_start: int, start: int, end: int) -> bool:
    leans = LEANS_BACK.match(text, start) or text[first_start:start].rstrip().endswith(("?", ":"))
    limit = LEANING_WORDS if leans else PACKED_WORDS
    return end - first_start <= LONGEST_CHARACTERS and len(text[first_start:end].split()) <= limit

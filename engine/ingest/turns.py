"""Finds a transcript's turns in the blocks of any format, and gives each its speaker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from engine.domain.blocks import Block, text_of
from engine.domain.documents import Document
from engine.domain.excerpts import excerpt, joined
from engine.domain.locations import Location
from engine.ingest.numbered_lines import without_line_numbers
from engine.language.directions import direction_spans, is_direction_line
from engine.language.sentences import ends_sentence
from engine.language.speaker_labels import ANSWERER, QUESTIONER, TIME_LINE, seconds_in
from engine.language.speaker_names import speaker_names
from engine.language.transcripts import END, LINE_END, Labels, TextLine, find_labels

SPOKEN_KINDS = ("paragraph", "heading", "list_item", "quoted_message")
# Turns that start late and span less of the text than this are quoted in some other document.
OPENING_CHARACTERS, TRANSCRIPT_SHARE = 1500, 0.3


class _Line(NamedTuple):
    """A line, and where it stands in the block of that number."""

    block: int
    start: int
    end: int
    content: TextLine


class _Turn(NamedTuple):
    """Whose words a line is. `first_line` tells two turns of one speaker apart."""

    label: str = ""
    first_line: int = -1
    seconds: float | None = None


def with_turns(document: Document) -> Document:
    """The document with a block for each turn, if it is a transcript. Labels leave the text."""
    if any(block.kind == "turn" for block in document.blocks):
        return document
    blocks = without_line_numbers(document.blocks)
    lines = list(_lines(blocks))
    if not (labels := find_labels([line.content for line in lines])):
        return document
    turns = list(_turns(blocks, lines, labels))
    names = _names(document, lines, turns)
    pieces: dict[int, list[Block]] = {}
    for (number, turn), group in groupby(enumerate(lines), lambda at: (at[1].block, turns[at[0]])):
        (at, first), *_ = run = list(group)
        start = first.start + (labels[at].end if at in labels else 0)
        piece = excerpt(blocks[number], start, run[-1][1].end)
        pieces.setdefault(number, [])
        if turn and piece.text:
            pieces[number].append(_spoken(piece, names[turn.label], turn) if turn.label else piece)
    cut = [piece for number, block in enumerate(blocks) for piece in pieces.get(number, [block])]
    return replace(document, blocks=tuple(without_directions(_run_on(cut))))


def without_directions(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with each stage direction between a turn's sentences as a block of nobody's."""
    for block in blocks:
        position = 0
        for start, end in direction_spans(block.text) if block.kind == "turn" else ():
            if (words := excerpt(block, position, start)).text:
                yield words
            yield replace(excerpt(block, start, end), kind="paragraph", speaker="")
            position = end
        if (rest := excerpt(block, position, len(block.text)) if position else block).text:
            yield rest


def _lines(blocks: Sequence[Block]) -> Iterator[_Line]:
    for number, block in enumerate(blocks):
        if block.kind not in SPOKEN_KINDS:
            continue
        start, follows_gap = 0, True
        for end in [*(found.end() for found in LINE_END.finditer(block.text)), len(block.text)]:
            written = block.text[start:end]
            if text := written.strip():
                opens = follows_gap or written.startswith(("  ", "\t"))
                line = TextLine(text, opens, bool(block.speaker), block.kind == "list_item")
                first = end - len(written.lstrip())
                yield _Line(number, first, first + len(text), line)
            start, follows_gap = end, not text


def _turns(
    blocks: Sequence[Block], lines: Sequence[_Line], labels: Labels
) -> Iterator[_Turn | None]:
    """The turn that each line is in, or None for a line that is only a label's time."""
    is_quoted, last = _is_quoted(lines, labels), max(labels)
    has_others = len({label.name for label in labels.values()}) > 1
    turn, examiner, time = _Turn(), "", None
    for at, line in enumerate(lines):
        text, is_heading = line.content.text, blocks[line.block].kind == "heading"
        if label := labels.get(at):
            examiner = label.name if label.style == "examiner" else examiner
            name = examiner if examiner and label.style == "question" else label.name
            turn, time = _Turn(name, at, time if label.seconds is None else label.seconds), None
        elif TIME_LINE.fullmatch(text) and (at + 1 in labels or at - 1 in labels):
            time = seconds_in(text) if at + 1 in labels else None
            yield None
            continue
        elif (
            END.match(text)
            or (is_heading and at > last and has_others)
            or (is_quoted and line.content.opens_paragraph and not _awaits_words(lines, labels, at))
            or blocks[line.block].speaker != blocks[lines[at - 1].block].speaker
        ):
            turn = _Turn()
        elif is_heading or (is_direction_line(text) and _stands_apart(lines, at)):
            yield _Turn()
            continue
        yield turn


def _is_quoted(lines: Sequence[_Line], labels: Labels) -> bool:
    sizes = [len(line.content.text) for line in lines]
    first, last = min(labels), max(labels)
    is_late = sum(sizes[:first]) > OPENING_CHARACTERS
    return is_late and sum(sizes[first : last + 1]) < TRANSCRIPT_SHARE * sum(sizes)


def _awaits_words(lines: Sequence[_Line], labels: Labels, at: int) -> bool:
    return at - 1 in labels and labels[at - 1].end == len(lines[at - 1].content.text)


def _stands_apart(lines: Sequence[_Line], at: int) -> bool:
    return lines[at].content.opens_paragraph or ends_sentence(lines[at - 1].content.text)


def _names(
    document: Document, lines: Sequence[_Line], turns: Sequence[_Turn | None]
) -> dict[str, str]:
    """Speakers are introduced outside the turns, or in the first of them."""
    spoken = [turn for turn in turns if turn and turn.label]
    labels = {turn.label for turn in spoken}
    introductions = (
        line.content.text
        for line, turn in zip(lines, turns, strict=True)
        if turn and (not turn.label or turn == spoken[0])
    )
    known = "\n".join([document.title, document.speaker, *introductions])
    names = speaker_names(labels - {QUESTIONER, ANSWERER}, known, text_of(document.blocks))
    return names | {QUESTIONER: QUESTIONER, ANSWERER: document.speaker or ANSWERER}


def _spoken(block: Block, speaker: str, turn: _Turn) -> Block:
    locations = block.locations
    if not locations and turn.seconds is not None:
        locations = ((0, Location(start_s=turn.seconds)),)
    is_item = block.kind == "list_item" and turn.label not in (QUESTIONER, ANSWERER)
    block = replace(block, speaker=speaker, level=0, locations=locations)
    return block if is_item else replace(block, kind="turn")


def _run_on(blocks: Sequence[Block]) -> list[Block]:
    """Joins a sentence that a time stamp or a repeated label has cut in two."""
    runs: list[list[Block]] = []
    for block in blocks:
        last = runs[-1][-1] if runs else Block("")
        is_same = last.kind == block.kind == "turn" and last.speaker == block.speaker
        is_cut = block.text[0].islower() or last.text[-1:].islower()
        if is_same and is_cut and last.caveat == block.caveat and not ends_sentence(last.text):
            runs[-1].append(block)
        else:
            runs.append([block])
    return [joined(run, " ") if run[1:] else run[0] for run in runs]

"""Tells a document's headings, footnotes and list items, and its tables' captions and notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.domain.superscripts import RAISED
from engine.ingest.pdf.layout import Item
from engine.ingest.pdf.paragraphs import Paragraph
from engine.ingest.pdf.tables.found import FoundTable
from engine.language import typeset
from engine.language.written_dates import dateline

# Font sizes, as shares of the body's.
SMALLER, LARGER = 0.94, 1.12
HEADING_LINES, HEADING_WORDS, DEEPEST_LEVEL = 3, 25, 5


def mark_roles(items: Sequence[Item]) -> None:
    """Sets each paragraph's kind and level, and gives each table its caption and notes."""
    paragraphs = [item for item in items if isinstance(item, Paragraph) and not item.caveat]
    body = _body_size(paragraphs)
    of_tables = set[Paragraph]()
    for number, item in enumerate(items):
        if isinstance(item, FoundTable):
            above = [
                other for other in items[max(0, number - 4) : number] if other not in of_tables
            ]
            item.captions = _caption(item, above, items[number + 1 : number + 2])
            below = (
                other for other in items[number + 1 : number + 30] if other not in item.captions
            )
            item.notes = list(_notes(item, below, body))
            of_tables.update(item.captions, item.notes)
            for note in item.notes:
                note.kind = "footnote"
    plain = [p for p in paragraphs if p.kind == "paragraph" and p not in of_tables]
    _mark_footnotes(plain, body)
    for paragraph in plain:
        if paragraph.kind == "paragraph" and _is_heading(paragraph, body):
            paragraph.kind = "heading"
        elif paragraph.kind == "paragraph" and typeset.MARKER.match(paragraph.opening):
            paragraph.kind = "paragraph" if paragraph.opening[0] == "¶" else "list_item"
    headings = [paragraph for paragraph in plain if paragraph.kind == "heading"]
    styles = sorted({_rank(heading) for heading in headings})
    levels = {style: min(level, DEEPEST_LEVEL) for level, style in enumerate(styles, start=1)}
    for heading in headings:
        heading.level = levels[_rank(heading)]


def prominent_heading(items: Sequence[Item]) -> Paragraph | None:
    """The heading near the start that is larger than any other text on the first page."""
    first = [item for item in takewhile(lambda item: item.page == 1, items) if not item.caveat]
    largest = max(first, key=lambda item: item.size, default=None)
    if not isinstance(largest, Paragraph) or largest.kind != "heading" or largest not in first[:8]:
        return None
    before = first[: first.index(largest)]
    if any(isinstance(item, Paragraph) and len(" ".join(item.texts)) > 200 for item in before):
        return None
    is_alone = all(item is largest or item.size < 0.95 * largest.size for item in first)
    return largest if is_alone else None


def _body_size(paragraphs: Sequence[Paragraph]) -> float:
    """The size of most text. Notes may outweigh it, so those that are marked do not count."""
    letters = Counter[float]()
    for paragraph in paragraphs:
        if not _opens_note(paragraph):
            letters[paragraph.size] += sum(map(len, paragraph.texts))
    return max(letters, key=letters.__getitem__, default=10)


def _opens_note(paragraph: Paragraph) -> bool:
    return bool(typeset.NOTE_MARK.match(paragraph.opening) or typeset.NOTE.match(paragraph.opening))


def _caption(table: FoundTable, before: list[Item], after: Sequence[Item]) -> list[Paragraph]:
    """The numbered title above a table with the lines under it, or else the one below it."""
    lines: list[Paragraph] = []
    top = table.top
    for item in reversed(before):
        if not isinstance(item, Paragraph) or item.page != table.page:
            break
        if not -item.size < top - item.bottom < 4 * item.size or item.overlap(table) < -150:
            break
        lines.insert(0, item)
        if typeset.TABLE_CAPTION.match(item.opening):
            return lines
        is_text = len(item.lines) > HEADING_LINES or typeset.ends_sentence(item.ending)
        if is_text and not item.opening.startswith(("(", "[")):
            lines.pop(0)
            break
        top = item.top
    if lines and lines[-1].opening.startswith(("(", "[")):  # A line of units, as "(in millions)".
        return lines[-1:]
    return [
        item
        for item in after
        if isinstance(item, Paragraph) and typeset.TABLE_CAPTION.match(item.opening)
        if item.page == table.page and 0 < item.top - table.bottom < 1.6 * item.size
        if item.space_below is not None or len(item.lines) < 3
    ]


def _notes(table: FoundTable, below: Iterator[Item], body: float) -> Iterator[Paragraph]:
    bottom = table.bottom
    for item in below:
        if not isinstance(item, Paragraph) or item.page != table.page or item.caveat:
            return
        is_small = item.size < SMALLER * body and item.size <= table.size and not item.is_bold
        if not 0 < item.middle - bottom < item.height / 2 + 2.5 * item.size:
            return
        is_key = (
            item.opening[0] in "–—−" and item.size <= table.size and item.top - bottom < item.size
        )
        if typeset.CAPTION.match(item.opening) or not (is_small or is_key or _opens_note(item)):
            return
        bottom = item.bottom
        yield item


def _mark_footnotes(paragraphs: Sequence[Paragraph], body: float) -> None:
    """A footnote opens with a raised mark, or is small print that closes a column."""
    small: list[Paragraph] = []
    for paragraph in paragraphs:
        is_small = paragraph.size < SMALLER * body
        if paragraph.opening[0] in RAISED or (is_small and _opens_note(paragraph)):
            paragraph.kind = "footnote"
        if not is_small or paragraph.space_above is None:
            small = []
        small += [paragraph] if is_small else []
        if paragraph.space_below is None:
            is_foot = False
            for note in small:
                is_numbered = typeset.SECTION_NUMBER.match(note.opening) and note is small[0]
                is_set_off = note.is_under_rule or (is_numbered and (note.space_above or 0) > 2)
                is_foot = is_foot or note.kind == "footnote" or bool(is_set_off and note.top > 300)
                note.kind = "footnote" if is_foot else note.kind


def _is_heading(paragraph: Paragraph, body: float) -> bool:
    text = " ".join(paragraph.texts[: HEADING_LINES + 1])
    words = text.split()
    if len(paragraph.lines) > HEADING_LINES or len(words) > HEADING_WORDS:
        return False
    if sum(map(str.isalpha, text)) < 2 or text[0] in typeset.BULLETS or typeset.starts_lower(text):
        return False
    if typeset.CAPTION.match(text) or dateline(text) or typeset.breaks_off(text):
        return False
    is_sentence = text.endswith((".", ";")) and len(words) > 5
    if paragraph.size > LARGER * body:
        return not is_sentence
    above, below = paragraph.space_above, paragraph.space_below
    # Bold words that hang on the text above are its outcome or signature, and head nothing.
    closes = above is not None and (above < 0.3 if below is None else above < below - 0.4)
    closes = closes and not typeset.MARKER.match(text)
    if is_sentence or closes or paragraph.size < 0.88 * body or typeset.SPEAKER.match(text):
        return False
    is_apart = len(paragraph.lines) == 1 and below is not None and (above is None or above > 0.5)
    is_set_off = (paragraph.is_italic or text.isupper()) and not typeset.ends_sentence(text)
    return paragraph.is_bold or (is_set_off and is_apart and len(words) < 12)


def _rank(heading: Paragraph) -> tuple[int, bool, bool, int, bool]:
    """Larger before smaller, bold before plain, upright before italic, and "2" before "2.1"."""
    number = typeset.SECTION_NUMBER.match(heading.opening)
    depth = number[0].rstrip(".").count(".") if number else 0
    is_mixed_case = not heading.opening.isupper() or len(heading.opening) < 8
    return -round(heading.size), not heading.is_bold, heading.is_italic, depth, is_mixed_case

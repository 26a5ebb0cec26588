"""Turns the paragraphs and tables that a parser found into a document's blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from engine.domain.blocks import TITLE_LEVEL, Block
from engine.domain.locations import Location
from engine.ingest.markup.box_tables import form_items, has_boxes, is_register, without_unticked
from engine.ingest.markup.flow import FlowTable, Item, Paragraph, paragraphs_in
from engine.ingest.markup.grids import grid_of, is_layout, located, row_items
from engine.ingest.markup.tick_boxes import has_radio_buttons, with_options, with_plain_boxes
from engine.ingest.markup.typed_choices import with_typed_choices
from engine.ingest.markup.typed_lists import with_typed_lists
from engine.ingest.tables.blocks import grid_blocks
from engine.language.layout_words import TABLE_CAPTION, TABLE_NOTE, can_end_paragraph

LONGEST_HEADING, LONGEST_BOLD_HEADING, LONGEST_CAPTION = 300, 90, 400
SHORTEST_FULL_LINE, MOST_NOTES = 45, 8


def blocks_of(
    items: Sequence[Item], page: int | None = None, tables_before: int = 0
) -> list[Block]:
    """The blocks, in reading order. A slide gives its `page`, and how many tables came before."""
    rings = any(has_radio_buttons(paragraph.text) for paragraph in paragraphs_in(items))
    items = list(_run_on(with_options(list(_opened(_marked(items, rings))))))
    items = _with_headings(list(with_typed_lists(items)))
    where = ((0, Location(page=page)),) if page else ()
    blocks, number, notes_end = list[Block](), tables_before, 0
    for place, item in enumerate(items):
        if isinstance(item, Paragraph):
            kind = "footnote" if place < notes_end else item.kind
            blocks.append(Block(item.text, where, kind, level=item.level, caveat=item.caveat))
            continue
        caption, number = item.caption, number + 1
        if not caption and place and _is_caption(items[place - 1]):
            caption = blocks.pop().text
        if caption:
            blocks.append(Block(caption, where, "heading", level=TITLE_LEVEL))
        notes = [*takewhile(_is_note, items[place + 1 : place + 1 + MOST_NOTES])]
        notes_end = place + 1 + len(notes)
        blocks += _table_blocks(item, caption, notes, number, page)
    return blocks


def _table_blocks(
    table: FlowTable, caption: str, notes: Sequence[Item], number: int, page: int | None
) -> list[Block]:
    grid, unticked = grid_of(table), list[Paragraph]()
    if has_boxes(table):
        grid, unticked = without_unticked(grid)
    said = [note.text for note in paragraphs_in(notes)]
    where = ((0, Location(page=page, table=number)),)
    boxes = [Block(box.text, where, box.kind, caveat=box.caveat) for box in unticked]
    return [*grid_blocks(located(grid, number, page), caption, said), *boxes]


def _is_caption(item: Item) -> bool:
    if not isinstance(item, Paragraph) or item.caveat:
        return False
    return len(item.text) <= LONGEST_CAPTION and bool(TABLE_CAPTION.match(item.text))


def _is_note(item: Item) -> bool:
    return isinstance(item, Paragraph) and not item.caveat and bool(TABLE_NOTE.match(item.text))


def _marked(items: Sequence[Item], rings: bool) -> list[Item]:
    """The same items, with their tick boxes written one way."""
    marked = list[Item]()
    for item in with_typed_choices(items):
        if isinstance(item, FlowTable):
            for row in item.rows:
                for cell in row:
                    cell.items = _marked(cell.items, rings)
        elif (text := with_plain_boxes(item.text, rings)) != item.text:
            item = replace(item, text=text)
        marked.append(item)
    return marked


def _opened(items: Sequence[Item]) -> Iterator[Item]:
    """The items, with what forms and layout tables hold in the place of those tables."""
    for item in items:
        if isinstance(item, Paragraph):
            yield item
        elif has_boxes(item) and (is_layout(item) or not is_register(grid_of(item))):
            yield from _opened(list(form_items(item)))
        elif is_layout(item):
            yield from [Paragraph(item.caption)] if item.caption else []
            yield from _opened([inner for row in item.rows for inner in row_items(row)])
        else:
            yield item


def _run_on(items: Sequence[Item]) -> Iterator[Item]:
    """Joins the paragraphs of a file that has one for each printed line."""
    lines = list[Paragraph]()
    for item in [*items, FlowTable()]:
        if lines and not (isinstance(item, Paragraph) and _continues(lines[-1], item)):
            text = " ".join(line.text for line in lines)
            yield replace(lines[0], text=text) if len(lines) > 1 else lines[0]
            lines = []
        if isinstance(item, Paragraph):
            lines.append(item)
        elif item.rows:
            yield item


def _continues(line: Paragraph, following: Paragraph) -> bool:
    word = following.text.partition(" ")[0].rstrip(",")
    return (
        line.kind == following.kind == "paragraph"
        and not (line.caveat or following.caveat)
        and (word.isalpha() and word.islower())
        and len(line.text) >= SHORTEST_FULL_LINE
        and not (can_end_paragraph(line.text) or line.text.endswith(";"))
    )


def _with_headings(items: list[Item]) -> list[Item]:
    """A short bold line above plain text is a heading, and a long text in a heading's style not."""
    level = 1
    for place, item in enumerate(items):
        if not isinstance(item, Paragraph):
            continue
        if item.kind == "heading" and len(item.text) > LONGEST_HEADING:
            items[place] = replace(item, kind="paragraph", level=0)
        elif item.kind == "heading":
            level = item.level
        elif _is_bold_line(item) and place + 1 < len(items):
            below = items[place + 1]
            if isinstance(below, FlowTable) or not (below.is_bold or below.kind == "heading"):
                items[place] = replace(item, kind="heading", level=level + 1)
    return items


def _is_bold_line(paragraph: Paragraph) -> bool:
    text = paragraph.text
    is_line = len(text) <= LONGEST_BOLD_HEADING and "\n" not in text and ":" not in text
    is_plain = paragraph.kind == "paragraph" and not paragraph.is_link
    return paragraph.is_bold and is_plain and is_line and text[-1] not in ".,;"

"""Joins the paragraphs and tables that run on across columns and pages."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from engine.ingest.pdf.layout import Item
from engine.ingest.pdf.page import UNSURE_SCAN
from engine.ingest.pdf.paragraphs import Paragraph
from engine.ingest.pdf.tables.columns import nearest
from engine.ingest.pdf.tables.found import FoundTable
from engine.ingest.tables.grid import GridCell, GridRow
from engine.language import typeset

# How many notes, tables and captions may stand between the parts of a sentence.
MOST_BETWEEN, SIDEBAR_PARAGRAPHS = 40, 5


def joined_up(items: Sequence[Item]) -> list[Item]:
    """The items with each continuation made part of its start. What came between follows it."""
    kept: list[Item] = []
    for item in items:
        recent = kept[: -MOST_BETWEEN - 1 : -1]
        if isinstance(item, FoundTable):
            if table := _table_start(item, recent):
                _extend_table(table, item)
                while item.captions and kept[-1] in item.captions:
                    kept.pop()
                continue
            if header := _header_left_behind(item, recent):
                kept.remove(header)
                item.rows.insert(0, _header_row(header, item))
        elif start := _paragraph_start(item, recent):
            start.lines += item.lines
            start.is_open, start.space_below = item.is_open, item.space_below
            start.caveat = start.caveat or item.caveat
            continue
        kept.append(item)
    return kept


def _paragraph_start(rest: Paragraph, recent: Sequence[Item]) -> Paragraph | None:
    text = rest.opening
    is_lower = typeset.starts_lower(text)
    is_marked = typeset.MARKER.match(text) or typeset.NOTE_MARK.match(text)
    if rest.kind not in ("paragraph", "footnote") or not _is_text(rest) or is_marked:
        return None
    if typeset.SPEAKER.match(text) or typeset.NOTE.match(text) or rest.is_marginal:
        return None
    passed = 0
    for distance, start in enumerate(recent):
        if not isinstance(start, Paragraph) or not _is_text(start):
            continue
        if start.is_marginal and start.kind != "heading":
            continue
        if start.kind == "heading" and not is_lower and rest.kind != "footnote":
            return None
        if start.kind == "heading" or (start.kind == "footnote") != (rest.kind == "footnote"):
            continue
        is_scanned = any(p.lines[0][0].location.is_ocr for p in (start, rest))
        if abs(start.size - rest.size) > (0.25 if is_scanned else 0.07) * start.size:
            continue
        is_next = distance == 0 and rest.space_above is not None
        is_weighty = len(start.lines) > 1 or len(start.ending.split()) > 7
        if (is_weighty or not passed) and _continues(start, rest, is_next=is_next):
            return start
        passed += 1
        if not is_lower or is_next or passed > SIDEBAR_PARAGRAPHS:
            return None
    return None


def _is_text(paragraph: Paragraph) -> bool:
    is_caption = typeset.CAPTION.match(paragraph.opening) and not typeset.starts_lower(
        paragraph.opening
    )
    return (
        paragraph.caveat in ("", UNSURE_SCAN) and not is_caption and paragraph.kind != "form_field"
    )


def _continues(start: Paragraph, rest: Paragraph, *, is_next: bool) -> bool:
    """Within a column the spacing has already been weighed, so only the words can say otherwise."""
    ending = start.ending
    is_abbreviated = typeset.ABBREVIATION.search(ending[-20:]) is not None
    if typeset.ends_sentence(ending) and not is_abbreviated:
        # Where paragraphs are indented, a column that opens without an indent goes on with one.
        is_flush = len(rest.lines) > 1 and not rest.is_indented and rest.space_above is None
        return start.is_indented and start.is_open and is_flush and start.space_below is None
    is_prose = len(start.lines) > 1 or len(ending.split()) > 7
    if typeset.starts_lower(rest.opening):
        is_address = "://" in rest.opening[:8] or rest.opening.startswith("www.")
        is_sentence = is_prose or len(ending.split()) > 2 or typeset.ends_sentence(rest.ending)
        return is_sentence and not (is_next and ending.endswith((":", ";"))) and not is_address
    if is_next or start.is_bold != rest.is_bold or (start.space_below is not None and not is_prose):
        return False
    is_cut = typeset.breaks_off(ending) or (start.is_open and is_prose and ending[-1] not in ":;")
    # Text that has full stops elsewhere is not over at the foot of a page without one.
    has_stops = any(typeset.ends_sentence(piece.text) for line in start.lines for piece in line)
    is_unfinished = start.kind == "paragraph" and has_stops and ending[-1].isalnum()
    is_cut = is_cut or (is_unfinished and rest.page > start.page)
    is_fragment = len(rest.lines) == 1 and not typeset.ends_sentence(rest.ending)
    return is_cut and not rest.is_indented and not is_fragment


def _table_start(rest: FoundTable, recent: Sequence[Item]) -> FoundTable | None:
    """The table before a break of page or column, if this one has its columns and no new title."""
    if rest.captions and not any(
        typeset.CONTINUED.search(" ".join(p.texts)) for p in rest.captions
    ):
        return None
    for table in recent:
        if isinstance(table, Paragraph):
            is_sign = len(table.lines) == 1 and typeset.CONTINUED.search(table.opening)
            if table.kind == "footnote" or is_sign or table.is_marginal or table in rest.captions:
                continue
            return None
        is_after_break = rest.page - table.page == 1 or (
            rest.page == table.page and rest.top < table.bottom
        )
        if not is_after_break or len(table.columns) != len(rest.columns):
            return None
        if _repeated_rows(table, rest):
            return table
        shift = rest.left - table.left if rest.page == table.page else 0
        is_aligned = all(
            column.left + shift < other.right + 20 and other.left - 20 < column.right + shift
            for column, other in zip(table.columns, rest.columns, strict=True)
        )
        return table if is_aligned and not _has_new_header(table, rest) else None
    return None


def _header_left_behind(table: FoundTable, recent: Sequence[Item]) -> Paragraph | None:
    """The last line of the page before, if it names the columns of a table that has no header."""
    if not recent or not isinstance(line := recent[0], Paragraph) or line.page != table.page - 1:
        return None
    first = table.rows[0].cells
    has_header = any(cell.is_header for cell in first)
    if has_header or not any(typeset.is_figure(cell.text) for cell in first[1:]):
        return None
    places = {nearest(cell, table.columns) for cell in line.cells}
    is_over = len(places) == len(line.cells) >= max(2, len(table.columns) - 1)
    return line if is_over and not line.caveat and not line.is_marginal else None


def _header_row(line: Paragraph, table: FoundTable) -> GridRow:
    names = {nearest(cell, table.columns): cell.text for cell in line.cells}
    cells = [GridCell(names.get(place, ""), is_header=True) for place in range(len(table.columns))]
    return GridRow(cells, line.lines[0][0].location)


def _texts(row: GridRow) -> list[str]:
    return ["".join(cell.text.split()) for cell in row.cells]


def _repeated_rows(table: FoundTable, rest: FoundTable) -> int:
    pairs = zip(table.rows, rest.rows, strict=False)
    return len(list(takewhile(lambda pair: _texts(pair[0]) == _texts(pair[1]), pairs)))


def _has_new_header(table: FoundTable, rest: FoundTable) -> bool:
    """Whether the first row is bold, or has words or years where the table has figures."""
    first, last = rest.rows[0].cells, table.rows[-1].cells
    if all(cell.is_header and cell.is_bold for cell in first if cell.text):
        return True
    over_figures = [
        cell.text
        for cell, above in zip(first[1:], last[1:], strict=True)
        if cell.text and typeset.is_figure(above.text) and not typeset.YEAR.fullmatch(above.text)
    ]
    named = [
        text for text in over_figures if typeset.YEAR.fullmatch(text) or not typeset.is_value(text)
    ]
    return 2 * len(named) > len(over_figures) and not any(cell.is_continued for cell in first[-1:])


def _extend_table(table: FoundTable, rest: FoundTable) -> None:
    rows = [
        GridRow([replace(cell, is_header=False) for cell in row.cells], row.location)
        for row in rest.rows[_repeated_rows(table, rest) :]
    ]
    filled = [cell.text for cell in rows[0].cells if cell.text] if rows else []
    is_words = 0 < len(filled) < len(table.columns) and not any(map(typeset.is_value, filled))
    if is_words and typeset.starts_lower(filled[0]):  # The rest of a row that was cut in two.
        pairs = zip(table.rows[-1].cells, rows.pop(0).cells, strict=True)
        cells = [replace(cell, text=f"{cell.text}\n{more.text}".strip()) for cell, more in pairs]
        table.rows[-1] = GridRow(cells, table.rows[-1].location)
    table.rows += rows
    table.notes += rest.notes
    table.page, table.bottom, table.caveat = rest.page, rest.bottom, table.caveat or rest.caveat
    table.left, table.columns = rest.left, rest.columns

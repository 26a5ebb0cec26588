"""The blocks of a grid: its titles, its tables and their notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from engine.domain.blocks import TITLE_LEVEL, Block, BlockKind
from engine.domain.locations import Location
from engine.domain.tables import Row, Table
from engine.ingest.tables.columns import (
    column_headers,
    count_labels,
    with_labels_repeated,
    without_spacers,
)
from engine.ingest.tables.grid import GridRow
from engine.ingest.tables.layout import Part, find_parts
from engine.ingest.tables.rows import TidyRow, tidy_rows
from engine.ingest.tables.sections import PlacedRow, place_rows
from engine.ingest.tables.typed import Surroundings, typed_columns

SHEET_RANGE = re.compile(r"A(\d+):[A-Z]+\d+")
LONGEST_NAME, LONGEST_TITLE, LONGEST_ITEM = 150, 400, 80


@dataclass
class ReadGrid:
    """A grid's blocks, and the first number and date that could each be read two ways."""

    blocks: list[Block] = field(default_factory=list)
    unclear: dict[str, tuple[str, Location]] = field(default_factory=dict)


def grid_blocks(
    rows: Sequence[GridRow], caption: str = "", notes: Sequence[str] = ()
) -> list[Block]:
    """Finds the headers, sections and totals among the rows, and types each cell.

    Titles and notes among the rows also become heading and footnote blocks. `caption` and `notes`
    do not: the caller knows where they stand.
    """
    return read_grid(rows, caption, notes).blocks


def read_grid(
    rows: Sequence[GridRow],
    caption: str = "",
    notes: Sequence[str] = (),
    *,
    sheet: str = "",
    is_one_of_many: bool = False,
    may_be_continental: bool = False,
) -> ReadGrid:
    """As `grid_blocks`, for a sheet. In `is_one_of_many`, each row names its `sheet` and title."""
    read = ReadGrid()
    if not (tidied := tidy_rows(rows)):
        return read
    is_sheet = bool(SHEET_RANGE.fullmatch(tidied[0].location.range))
    parts = [_as_list(part) for part in find_parts(tidied, is_sheet=is_sheet)]
    is_named = is_one_of_many or sum(bool(part.body) for part in parts) > 1
    for part in parts:
        if not part.body:
            read.blocks += _text_blocks([*part.titles, *part.header, *part.notes], "paragraph")
            continue
        titles = [_said(row) for row in (*part.shared, *part.titles)]
        captions = [text for text in (caption, *titles) if text]
        own_notes = (*map(_said, part.notes), *notes)
        table = _table(part, captions, own_notes, may_be_continental, read)
        name = _name(part.titles) if is_named else ""
        read.blocks += _text_blocks(part.titles, "heading")
        read.blocks.append(Block.of_table(replace(table, sheet=sheet, name=name)))
        read.blocks += _text_blocks(part.notes, "footnote")
    return read


def column_letters(column: int) -> str:
    """A column's name in a sheet, such as "AA" for 26."""
    before, last = divmod(column, len(ascii_uppercase))
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]


def _as_list(part: Part) -> Part:
    """One column of short texts is a table, under its first. A header alone is none."""
    if not part.header and len(part.body) == 1 and len(part.body[0].filled) > 2:
        only = part.body[0]
        if all(only.kind(column) == "words" for column in only.filled):
            return Part(part.titles, part.body, [], part.notes)
    rows = part.titles
    if part.body or part.header or len({row.filled[0] for row in rows}) != 1:
        return part
    start = next((place for place, row in enumerate(rows[:4]) if place and row.follows_gap), 0)
    items = rows[start:]
    is_prose = any(len(row.first.text) > LONGEST_ITEM or row.first.text[-1] == "." for row in items)
    if is_prose or len(items) < 2 or items[0].kind(items[0].filled[0]) != "words":
        return part
    return Part(rows[:start], items[:1], items[1:])


def _table(
    part: Part,
    captions: list[str],
    notes: tuple[str, ...],
    may_be_continental: bool,
    read: ReadGrid,
) -> Table:
    span = _span([*part.header, *part.body])
    header, body, groups = without_spacers(part.header, part.body)
    headers, measures = column_headers(header)
    label_columns = count_labels(body, headers)
    if all(row.is_lone for row in body):
        placed = [PlacedRow(row) for row in body]
    else:
        placed = place_rows(with_labels_repeated(body, label_columns), label_columns)
    captions = [*captions, *measures]
    around = Surroundings(headers, label_columns, captions, notes, may_be_continental)
    columns, readers = typed_columns(placed, around)
    # Without headers, a row's first cell is all that says what the others are.
    has_labels = not headers and len(columns) > 1 and readers[0].role != "figures"
    rows, has_range = [], bool(body[0].location.range)
    for entry, cells in zip(placed, zip(*columns, strict=True), strict=True):
        label, values = (cells[0].text.rstrip(": "), cells[1:]) if has_labels else ("", cells)
        location = _narrowed(entry.row.location, span)
        rows.append(Row(location, values, label, entry.sections, entry.is_total))
    for column, reader in zip(columns, readers, strict=True):
        for cell, row in zip(column, rows, strict=True) if reader.unclear else ():
            if cell.text in reader.unclear:
                read.unclear.setdefault(reader.unclear[cell.text], (cell.text, row.location))
    return Table(
        tuple(headers),
        tuple(rows),
        " ".join(captions),
        notes,
        label_columns=label_columns - has_labels,
        header_locations=tuple(_narrowed(row.location, span) for row in part.header),
        letters=tuple(_letters(part.body, group) for group in groups[has_labels:] if has_range),
    )


def _letters(body: Sequence[TidyRow], group: list[int]) -> tuple[str, str]:
    """The first and last of some joined columns that hold values, which a spacer does not."""
    used = [c for c in group if any(row.cells[c].text and not row.is_lone for row in body)] or group
    first, last = (column_letters(body[0].first_column + c) for c in (used[0], used[-1]))
    return first, last


def _said(row: TidyRow) -> str:
    first, *rest = row.texts
    is_label = len(rest) == 1 and first[-1].isalpha()
    return " ".join([f"{first}:" if is_label else first, *rest])


def _name(titles: Sequence[TidyRow]) -> str:
    """A table's own titles, or the last that is short enough to open each of its rows."""
    texts = [_said(row).rstrip(":.") for row in titles]
    short = (text for text in (", ".join(texts), *texts[::-1]) if len(text) <= LONGEST_NAME)
    return next(short, "")


def _text_blocks(rows: Iterable[TidyRow], kind: BlockKind) -> list[Block]:
    blocks = []
    for row in rows:
        text, place = _said(row), ((0, _narrowed(row.location, _span([row]))),)
        if kind != "heading":
            blocks.append(Block(text, place, kind))
        elif len(text) > LONGEST_TITLE or not row.is_lone:
            blocks.append(Block(text, place))
        else:
            blocks.append(Block(text, place, kind, level=TITLE_LEVEL))
    return blocks


def _span(rows: Sequence[TidyRow]) -> tuple[str, str]:
    """The letters of the first and last columns that the rows fill."""
    first = min(row.first_column + row.filled[0] for row in rows)
    last = max(row.first_column + row.filled[-1] for row in rows)
    return column_letters(first), column_letters(last)


def _narrowed(location: Location, span: tuple[str, str]) -> Location:
    """A sheet's row, cut down to the table's own columns."""
    if not (found := SHEET_RANGE.fullmatch(location.range)):
        return location
    cells = f"{span[0]}{found[1]}:{span[1]}{found[1]}"
    return location if cells == location.range else replace(location, range=cells)

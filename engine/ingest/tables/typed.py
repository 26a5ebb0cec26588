"""Types a table's rows: works out which unit and scale hold for each cell, and reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce

from engine.domain.tables import Cell, is_currency
from engine.ingest.tables.cells import ColumnReader, Role
from engine.ingest.tables.columns import Headers
from engine.ingest.tables.grid import BLANK, GridCell
from engine.ingest.tables.rows import SAMPLED_ROWS, kind_of
from engine.ingest.tables.sections import PlacedRow
from engine.ingest.tables.spellings import decimal_marks
from engine.language.measures import (
    NAMES_MEASURE,
    PERCENTS,
    Measure,
    caption_measure,
    header_measure,
    is_only_measure,
    label_measure,
)
from engine.language.table_words import (
    ASIDE,
    ASIDES_IN_BRACKETS,
    BAND,
    CODE_HEADER,
    UNIT_HEADER,
    YEAR_HEADER,
)
from engine.language.written_numbers import WrittenNumber, written_number

NO_MEASURE = Measure()
LARGEST_PERCENT = 1000
# A column with more labels than this names records, and not things that are measured.
MOST_SERIES = 3000
MOST_UNITS = 40


@dataclass(frozen=True)
class Surroundings:
    """What stands around a table's cells. `may_be_continental` is a hint of decimal commas."""

    headers: Headers
    label_columns: int
    captions: list[str]
    notes: Sequence[str]
    may_be_continental: bool


def typed_columns(
    rows: Sequence[PlacedRow], around: Surroundings
) -> tuple[list[list[Cell]], list[ColumnReader]]:
    """The typed cells of each column, and the readers, which know what was unclear."""
    columns = [list(column) for column in zip(*(placed.row.cells for placed in rows), strict=True)]
    headers = around.headers or [()] * len(columns)
    readers = _readers(columns, headers, around)
    overall = _overall_measure(columns[0], headers[0], around)
    of_rows, roles = _row_measures(rows, headers, around.label_columns), _row_roles(rows, around)
    # A sign on a column's first figure holds for those below, unless the rows measure many things.
    is_varied = any(row.unit or row.kind in ("ratio", "count") for row in of_rows)
    firsts = [_first_number(column) for column in columns]
    are_percents = all(first.unit == "%" for first in firsts[around.label_columns :] if first)
    typed = []
    for place, (column, header, reader) in enumerate(zip(columns, headers, readers, strict=True)):
        own = reduce(Measure.under, map(header_measure, reversed(header)), NO_MEASURE)
        if place < around.label_columns:
            own = NO_MEASURE if reader.role == "mixed" else own
            cells = _once(column, columns[place - 1]) if place else column
            typed.append([reader.read(cell, own) for cell in cells])
            continue
        may_carry = bool(header) and (any(overall) or not is_varied)
        wider = _wider_measure(overall, reader, firsts[place], are_percents, may_carry)
        is_own = any(any(header_measure(text)) and not is_only_measure(text) for text in header)
        measures = {row: _cell_measure(own, is_own, row, wider) for row in set(of_rows)}
        cells_read = zip(column, of_rows, roles, strict=True)
        typed.append([reader.read(cell, measures[row], role) for cell, row, role in cells_read])
    return typed, readers


def _readers(
    columns: list[list[GridCell]], headers: Headers, around: Surroundings
) -> list[ColumnReader]:
    readers = [
        ColumnReader.of(column, " ".join(header), is_first=place == 0)
        for place, (column, header) in enumerate(zip(columns, headers, strict=True))
    ]
    numbers = [[] if reader.role == "codes" else [*reader.numbers.values()] for reader in readers]
    held = (cell.value for column in columns for cell in column[:SAMPLED_ROWS])
    has_fractions = any(isinstance(value, float) and value % 1 for value in held)
    marks = decimal_marks(
        numbers, may_be_continental=around.may_be_continental, holds_fractions=has_fractions
    )
    has_asides = any(map(ASIDES_IN_BRACKETS.search, (*around.captions, *around.notes)))
    # "(1)" in place of a figure points to a note, unless the table has negatives in brackets.
    noted = {f"({note.split()[0].strip('().')})" for note in around.notes if note.strip()}
    bracketed = {text for r in readers for text, number in r.numbers.items() if number.sign == "("}
    for reader, header, mark in zip(readers, headers, marks, strict=True):
        reader.decimal_mark = mark
        are_bracketed = all(number.sign == "(" for number in reader.numbers.values())
        if are_bracketed and header[-1:] == ("(%)",):
            reader.brackets = "nothing"
        elif has_asides or any(map(ASIDE.search, header)):
            reader.brackets = "aside"
        reader.footnote_marks = frozenset(bracketed if bracketed <= noted else ())
    return readers


def _overall_measure(
    labels: Sequence[GridCell], corner: Sequence[str], around: Surroundings
) -> Measure:
    """What the captions, the notes and the corner cell say of all figures."""
    noted = [found[0] for note in around.notes if (found := NAMES_MEASURE.search(note))]
    sample = labels[:SAMPLED_ROWS]
    is_about_labels = sum(_is_band(label.text) for label in sample) > len(sample) / 2
    return caption_measure([*noted, *around.captions, *(() if is_about_labels else corner)])


def _is_band(label: str) -> bool:
    """Whether a label is like "Under 5" or "25–34", so that a unit above it is its own."""
    return bool(BAND.fullmatch(label)) and kind_of(label) not in ("year", "period")


def _once(column: list[GridCell], before: list[GridCell]) -> list[GridCell]:
    """A label that is merged across columns is said once."""
    pairs = zip(column, before, strict=True)
    return [BLANK if cell.is_continued and cell.text == left.text else cell for cell, left in pairs]


def _row_measures(rows: Sequence[PlacedRow], headers: Headers, label_columns: int) -> list[Measure]:
    """What each row's unit cell, labels and sections say, the nearest first."""
    units = [c for c, header in enumerate(headers) if header and UNIT_HEADER.fullmatch(header[-1])]
    names = {
        column: {placed.row.cells[column].text for placed in rows}
        for column in reversed(range(label_columns))
        if column not in units
    }
    labels = [column for column, texts in names.items() if len(texts) <= MOST_SERIES]
    # Among many names, "Sterling" is a person or a town.
    namesakes = {
        text
        for column in labels
        for text in names[column]
        if len(names[column]) > MOST_UNITS and text.isalpha()
    }

    @cache
    def measure(unit_cells: tuple[str, ...], texts: tuple[str, ...]) -> Measure:
        found = [header_measure(f"({text})") for text in unit_cells]
        worded = (name for name in texts if name[-1:] and not name[-1].isdigit())
        found += [label_measure(name) for name in worded if name not in namesakes]
        return reduce(Measure.under, found, NO_MEASURE) if any(map(any, found)) else NO_MEASURE

    return [
        measure(
            tuple(placed.row.cells[column].text for column in units),
            (*(placed.row.cells[column].text for column in labels), *_measuring_sections(placed)),
        )
        for placed in rows
    ]


def _measuring_sections(placed: PlacedRow) -> Sequence[str]:
    """A row's sections, the nearest first, less one such as "Income ($)" above bands of income."""
    sections = placed.sections[::-1]
    is_own = sections and _is_band(placed.row.first.text) and not is_only_measure(sections[0])
    return sections[1:] if is_own else sections


def _row_roles(rows: Sequence[PlacedRow], around: Surroundings) -> list[Role | None]:
    """Where the labels down the side are the headers, they say what is a year or a code."""
    if around.headers and len(rows) > SAMPLED_ROWS:
        return [None] * len(rows)
    roles = list[Role | None]()
    for placed in rows:
        label, values = placed.row.cells[0].text, placed.row.texts[1:]
        if YEAR_HEADER.match(label) and all(kind_of(text) == "year" for text in values):
            roles.append("years")
        else:
            roles.append("codes" if not around.headers and CODE_HEADER.fullmatch(label) else None)
    return roles


def _first_number(column: Sequence[GridCell]) -> WrittenNumber | None:
    numbers = (written_number(cell.text) for cell in column[:SAMPLED_ROWS])
    return next(filter(None, numbers), None)


def _wider_measure(
    overall: Measure,
    reader: ColumnReader,
    first: WrittenNumber | None,
    are_percents: bool,
    may_carry: bool,
) -> Measure:
    """What the caption gives a column, with a sign that is printed on its first figure only."""
    if first and may_carry and reader.role == "figures":
        units = {number.unit for number in reader.numbers.values()} - {"", "%"}
        if is_currency(first.unit) and units <= {first.unit} and not first.scale:
            is_percent = overall.unit in PERCENTS
            return Measure(first.unit, "" if is_percent else overall.scale, overall.kind)
        # Beside a cell formatted as a percent, a bare 0.3 is not 0.3%.
        if first.unit == "%" and first in reader.numbers.values() and not (units or are_percents):
            return Measure("%")
    if overall.unit in PERCENTS and first and float(first.english or 0) > LARGEST_PERCENT:
        return NO_MEASURE
    return overall


def _cell_measure(column: Measure, is_own: bool, row: Measure, wider: Measure) -> Measure:
    """A header that names what it measures outranks the row's label. A bare "£m" does not."""
    if column.unit in PERCENTS or column.kind or (is_own and row.unit not in PERCENTS):
        near = column.under(row if row.unit or row.scale else NO_MEASURE)
    else:
        near = row.under(column)
    return near.under(wider)

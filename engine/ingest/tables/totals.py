"""Finds the rows that are totals, by their labels or because other rows add up to them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from engine.ingest.tables.rows import TidyRow
from engine.language.table_words import BARE_TOTAL, GRAND_TOTAL, WORDED_TOTAL, without_marks
from engine.language.written_numbers import written_number

# A longer table is a list of records, in which only a label marks a total.
MOST_ADDED_ROWS, ADDED_COLUMNS = 3000, 3
# How far a total may be from its rounded parts, without and with a label that calls it one.
EXACT, ROUNDED = 0.0005, 0.015


@dataclass
class Totals:
    """The places of totals. `closing` ones end their section, and `overall` ones stand in none."""

    places: set[int] = field(default_factory=set)
    closing: set[int] = field(default_factory=set)
    overall: set[int] = field(default_factory=set)


@dataclass
class _Sum:
    """The running sums of some rows' figures, by column."""

    sums: dict[int, float] = field(default_factory=dict)
    count: int = 0

    def add(self, figures: dict[int, float]) -> None:
        self.count += bool(figures)
        for column, figure in figures.items():
            self.sums[column] = self.sums.get(column, 0.0) + figure

    def matches(self, figures: dict[int, float], tolerance: float) -> int:
        """In how many columns the figures are these sums."""
        return sum(
            abs(self.sums.get(column, 0.0) - figure) <= tolerance * abs(figure)
            for column, figure in figures.items()
            if figure
        )

    def proves(self, figures: dict[int, float]) -> bool:
        """Whether the figures are these sums too often or too closely for chance."""
        columns, size = self.matches(figures, EXACT), max(map(abs, figures.values()), default=0)
        if self.count == 2:
            return columns >= 2 and size >= 100
        return self.count > 2 and (size >= 20 if columns >= 2 else columns == 1 and size >= 1000)


def figures_of(row: TidyRow) -> dict[int, float]:
    """A row's first few figures by column, as far as they can be read without their column."""
    found = {}
    for column in islice(
        (c for c in row.filled if c and row.kind(c) in ("figure", "year")), ADDED_COLUMNS
    ):
        cell = row.cells[column]
        if isinstance(cell.value, float):
            found[column] = cell.value
        elif number := written_number(cell.text):
            size = float(number.english or number.continental)
            found[column] = -size if number.sign in ("-", "(") else size
    return found


def adds_up(row: TidyRow, parts: Sequence[TidyRow]) -> bool:
    """Whether a row is the sum of the rows indented under it."""
    total = _Sum()
    for part in parts:
        total.add(figures_of(part))
    return total.count > 1 and total.matches(figures_of(row), ROUNDED) > 0


def find_totals(rows: Sequence[TidyRow], headings: set[int], label_columns: int) -> Totals:
    """The totals among the rows. `headings` has the places of the section rows."""
    totals, is_short = Totals(), len(rows) <= MOST_ADDED_ROWS
    labelled = _labelled(rows, headings, label_columns)
    if not is_short:
        return Totals({place for place, is_sure in labelled.items() if is_sure})
    figures = [figures_of(row) for row in rows]
    run, section, whole, heading, indent = _Sum(), _Sum(), _Sum(), "", 0
    for place, row in enumerate(rows):
        own, label = figures[place], row.cells[0].text
        if place in headings:
            run, section, heading = _Sum(), _Sum(), row.first.text.lower().rstrip(":")
            continue
        is_unlabelled = row.filled[0] >= label_columns
        is_near = run.count > 1 and run.matches(own, ROUNDED) > 0
        is_first = bool(own) and not section.count and place - 1 not in totals.places
        is_named = row.kind(0) == "words"
        if (
            labelled.get(place)
            or (is_near and (is_unlabelled or place in labelled))
            or (is_named and (run.proves(own) or (is_first and _leads(figures, place, headings))))
        ):
            totals.places.add(place)
            is_own = section.matches(own, ROUNDED) > 0
            is_last = place == len(rows) - 1 and len(headings) > 1 and len(labelled) == 1
            if not is_own and (whole.matches(own, ROUNDED) or is_last or GRAND_TOTAL.match(label)):
                totals.overall.add(place)
            elif heading and section.count and (is_unlabelled or heading in label.lower()):
                totals.closing.add(place)
            run = _Sum()
            continue
        indent = row.cells[0].indent if not run.count else indent
        if row.cells[0].indent <= indent:
            for running in (run, section, whole):
                running.add(own)
    return totals


def _labelled(rows: Sequence[TidyRow], headings: set[int], label_columns: int) -> dict[int, bool]:
    """The rows whose label says "total", and whether it cannot be a name such as "Total Oil"."""
    found, columns = {}, dict[int, int]()
    for place, row in enumerate(rows):
        for column in range(min(label_columns, 3)):
            text = row.cells[column].text
            if len(text) > 200 or place in headings:
                continue
            if worded := WORDED_TOTAL.match(text) or BARE_TOTAL.fullmatch(text):
                text = without_marks(text.rstrip(":"))
                is_bare, worded = BARE_TOTAL.fullmatch(text), WORDED_TOTAL.fullmatch(text)
                if is_bare or (worded and column == 0):
                    is_name = worded and (worded["rest"] or "").istitle() and "," not in text
                    stands_out = row.first.is_bold or place in (0, len(rows) - 1)
                    found[place], columns[place] = (
                        bool(is_bare or not is_name or stands_out),
                        column,
                    )
    # A column that says "Total" in every row names a series.
    counts = Counter(columns.values())
    return {
        p: sure
        for p, sure in found.items()
        if not columns[p] or counts[columns[p]] < 0.8 * len(rows)
    }


def _leads(figures: Sequence[dict[int, float]], place: int, headings: set[int]) -> bool:
    """Whether the rows that follow add up to this one, as the states do to the nation."""
    total = _Sum()
    for below in range(place + 1, len(figures)):
        if below in headings:
            break
        total.add(figures[below])
        if total.proves(figures[place]):
            return True
    return False

"""What a table's cells stand for: their labels, measures, periods and units."""

import re
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from engine.domain.frames import TableFrame
from engine.language.periods import Period, find_periods
from engine.language.table_labels import MONEY, stated_scale
from engine.tables.dimensions import Codes, Dimension
from engine.tables.labels import keep_bare_totals, mark_groups_of_places
from engine.tables.layout import SMALL_TABLE, find_layout, row_dimensions
from engine.tables.matrix import FigureMatrix
from engine.tables.measures import Measures
from engine.tables.timing import DAYS_IN, GRAINS, by_grain, dated_columns, grain_of, widened

LONGEST_LEAD, CONSTANTS, OTHER_DATES = 250, 3, 2
# In a series most members have a row for most periods. In a list of events few do.
DENSE = 0.3


class TableFacts:
    """A table as a matrix of figures, with the dimensions that tell them apart.

    Its rows' periods are those of the column that it is `dated_by`, or else of the first that has
    dates. Its `context` is what a reader knows before the cells: its titles, the words above it,
    and any label that every row has.
    """

    def __init__(self, frame: TableFrame, dated_by: int | None = None) -> None:
        self.frame, self.is_usual = frame, dated_by is None
        self.layout = find_layout(frame, dated_by)
        self.time, self.size = self.layout.time, len(frame.rows)
        dimensions = row_dimensions(frame, self.layout)
        self.dimensions = [found for found in dimensions if not found.is_constant]
        self.context = _context(frame, [found for found in dimensions if found.is_constant])
        self.matrix = FigureMatrix(frame.rows, self.layout, self.context, self.named_by)
        self.measures = Measures(self.layout.headers, self.matrix)
        for dimension in self.dimensions:
            mark_groups_of_places(dimension, self.matrix.values[:, :-1])
            if self.grain == "day" and self.is_list:
                keep_bare_totals(dimension)
        self.rows_with = lru_cache(64)(self._rows_with)

    @cached_property
    def named_by(self) -> Dimension | None:
        """The first labels that tell rows apart nearly as well as any."""
        labels = [found for found in self.dimensions if found.kind == "label"]
        labels = [found for found in labels if not found.is_a_note]
        most = max((len(dimension.labels) for dimension in labels), default=0)
        return next((found for found in labels if len(found.labels) >= 0.7 * most), None)

    @cached_property
    def row_axis(self) -> Dimension:
        """The dimension in which each row is a member."""
        named = self.named_by or self.time
        labels = np.array([*named.labels, ""], object)[named.codes] if named else [""] * self.size
        return Dimension(named.name if named else "", "row", list(labels), np.arange(self.size))

    @cached_property
    def depths(self) -> Codes:
        """How many sections each row stands under."""
        return self.frame.rows["sections"].list.len().to_numpy().astype(np.int64)

    @cached_property
    def has_sections(self) -> bool:
        """Whether any row stands under a section."""
        return bool(self.depths.any())

    @cached_property
    def has_money(self) -> bool:
        """Whether its titles, headers or labels could be of sums of money."""
        labels = self.named_by.labels if self.named_by and self.measures.count == 1 else ()
        said = [*self.context, *self.measures.names, *labels[:SMALL_TABLE], *self.matrix.units[0]]
        return any(map(MONEY.search, said))

    @cached_property
    def stated_periods(self) -> list[Period]:
        """The periods that its titles name."""
        found = [item for text in self.context for item in find_periods(text)]
        return [period for item in found for period in (item.period, *item.years)]

    @cached_property
    def other_dates(self) -> list[int]:
        """The columns of dates by which its rows are not dated."""
        own = self.layout.dated
        return [column for column in dated_columns(self.frame) if own and column not in own]

    @cached_property
    def grain(self) -> str:
        """How finely it is dated, if at all."""
        return grain_of(self.time.periods) if self.time else ""

    @cached_property
    def span(self) -> Period | None:
        """From the start of its first period to the end of its last."""
        if not self.time:
            return None
        first, last = (widened(self.time.periods[end], self.grain) for end in (0, -1))
        return Period(first.first, last.last)

    @cached_property
    def time_axes(self) -> dict[str, Dimension]:
        """Its time by its own grain and each coarser one. A list's have its empty periods too."""
        if not self.time:
            return {}
        grains = [grain for grain in GRAINS if GRAINS[grain] > GRAINS.get(self.grain, 0)]
        grains += [self.grain] if self.is_list and self.grain in GRAINS else []
        axes = {grain: by_grain(self.time, grain, is_unbroken=self.is_list) for grain in grains}
        return {self.grain: self.time} | axes

    @cached_property
    def is_list(self) -> bool:
        """Whether its rows are events, so that a period with no row is one with no event."""
        if not (self.time and self.span and self.time.on_rows and self.named_by):
            return not self.measures.count
        periods = len(self.time.labels)
        is_unbroken = periods > 0.9 * self.span.days / DAYS_IN[self.grain]
        if is_unbroken and self.size <= periods + 1:
            return False
        pairs = np.unique(self.named_by.codes * (periods + 1) + self.time.codes)
        runs_on = len(pairs) == self.size and (np.diff(pairs) == 1).mean() > 0.5
        if self.named_by.place_kind and runs_on:
            return False
        keys = [found.codes for found in (self.time, *self.dimensions) if found.kind != "number"]
        if self.grain == "day" and pl.DataFrame(keys).n_unique() < 0.9 * self.size:
            return True
        return self.size < DENSE * periods * len(self.named_by.labels)

    @property
    def is_series(self) -> bool:
        """Whether its rows are the same things in one period after another."""
        has_periods = self.time and self.time.on_rows and len(self.time.labels) > 1
        return bool(has_periods) and not self.is_list

    def _rows_with(self, wanted: tuple[tuple[Dimension, frozenset[int]], ...]) -> Codes:
        """The rows that have one of the wanted labels in each of these dimensions."""
        rows = np.arange(self.size)
        for dimension, codes in wanted:
            is_wanted = np.zeros(len(dimension.labels) + 1, bool)
            is_wanted[list(codes)] = True
            rows = rows[is_wanted[dimension.codes[rows]]]
        return rows


def facts_of(frame: TableFrame) -> list[TableFacts]:
    """A frame's facts, worked out once. A list with more columns of dates has facts by each."""
    if TableFacts not in frame.derived:
        usual = TableFacts(frame)
        others = usual.other_dates[:OTHER_DATES] if usual.is_list else []
        frame.derived[TableFacts] = [usual, *(TableFacts(frame, column) for column in others)]
    facts: list[TableFacts] = frame.derived[TableFacts]
    return facts


def _context(frame: TableFrame, constants: list[Dimension]) -> list[str]:
    caption, name = frame.outline.caption, frame.outline.name
    sentences = re.split(r"(?<=[a-z)]\.) (?=[A-Z])", frame.lead)
    scaled = [sentence for sentence in sentences if stated_scale(sentence)]
    lead = (scaled or ([""] if caption else sentences))[-1][-LONGEST_LEAD:]
    shared = (f"{found.name}: {found.labels[0]}".lstrip(": ") for found in constants[:CONSTANTS])
    texts = frame.source.title, *frame.headings[-1:], lead, caption, name, *shared
    return [*dict.fromkeys(" ".join(text.split()) for text in texts if text)]

"""The ways in which a table's cells differ: by a column of labels, by period, or by measure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.language.periods import Period
from engine.language.places import Place
from engine.language.table_labels import NOTE_HEADER
from engine.tables.label_index import LabelIndex

Codes = NDArray[np.int64]
Kind = Literal["label", "section", "number", "measure", "time", "row"]
MEMBER, SUBTOTAL, WHOLE = range(3)


@dataclass(eq=False)
class Dimension:
    """Labels, and the number of the label that each row has, or each column if `on_columns`.

    A row or column with no label has the code `len(labels)`. `totals` says which labels stand for
    several others, and `periods` are those of a dimension of time, in their order.
    """

    name: str
    kind: Kind
    labels: Sequence[str]
    codes: Codes
    on_columns: bool = False
    totals: dict[int, int] = field(default_factory=dict)
    places: dict[int, Place] = field(default_factory=dict)
    periods: Sequence[Period] = ()

    @cached_property
    def levels(self) -> Codes:
        """For each code, whether it is a member, a subtotal or the whole."""
        levels = np.zeros(len(self.labels) + 1, np.int64)
        levels[list(self.totals)] = list(self.totals.values())
        return levels

    @property
    def has_a_whole(self) -> bool:
        """Whether one of its labels stands for all the others."""
        return WHOLE in self.totals.values()

    @cached_property
    def place_kind(self) -> str:
        """The kind of place, such as "country", that most of its members are, if any."""
        kinds = Counter(self.places[code].kind for code in self.places if code not in self.totals)
        kind, count = max(kinds.items(), key=lambda item: item[1], default=("", 0))
        return kind if 2 * count > len(self.labels) - len(self.totals) else ""

    @cached_property
    def index(self) -> LabelIndex:
        """Its labels by their words."""
        return LabelIndex(self.labels)

    @cached_property
    def _ends(self) -> Codes:
        return np.array(self.periods, np.int64).reshape(-1, 2)

    def within(self, period: Period) -> frozenset[int]:
        """The codes of the periods that lie within this one."""
        inside = (self._ends[:, 0] >= period.first) & (self._ends[:, 1] <= period.last)
        return frozenset(np.flatnonzero(inside).tolist())

    def of(self, rows: Codes, columns: Codes) -> Codes:
        """The code of each cell."""
        if self.codes.ndim == 2:
            return self.codes[rows, columns]
        return self.codes[columns if self.on_columns else rows]

    @property
    def on_rows(self) -> bool:
        """Whether all of a row's cells have one code."""
        return self.codes.ndim == 1 and not self.on_columns

    @cached_property
    def is_a_note(self) -> bool:
        """Whether it is a remark on a few rows, and no label of them."""
        is_sparse = len(self.labels) > 2 and (self.codes < len(self.labels)).mean() < 0.25
        return self.kind == "label" and bool(is_sparse or NOTE_HEADER.fullmatch(self.name))

    @property
    def is_constant(self) -> bool:
        """Whether every row has the same label, which then describes the whole table."""
        return self.kind == "label" and len(self.codes) > 1 and not self.codes.any()


def coded(texts: pl.Series) -> tuple[list[str], Codes]:
    """The distinct texts in their order, whatever their case, and the number of each row's."""
    table = pl.DataFrame({"text": texts.fill_null("").str.strip_chars()})
    table = table.with_columns(key=pl.col("text").str.to_lowercase())
    distinct = table.filter(pl.col("key") != "").unique("key", keep="first", maintain_order=True)
    numbered = distinct.select("key").with_row_index("code")
    codes = table.join(numbered, "key", "left", maintain_order="left")["code"]
    return distinct["text"].to_list(), codes.fill_null(len(distinct)).to_numpy().astype(np.int64)

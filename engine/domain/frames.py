"""A table by columns, in the form that arithmetic runs on."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engine.domain.documents import Passage, Source
from engine.domain.tables import Table

if TYPE_CHECKING:
    import polars as pl

# The `weight` of the frames that a cache holds: the largest table, and some small ones beside it.
CACHED_WEIGHT = 12_000_000


@dataclass(frozen=True, eq=False)
class TableFrame:
    """One table of a document, which fills its text from `start` to `end`.

    `outline` is the table without its rows, `headings` stand above it, and `lead` is the paragraph
    just before it. `rows` has each row's `label`, `sections` and `is_total`, and for column n its
    cell's `text_n`, `amount_n`, `unit_n`, `scale_n`, `date_n` and `year_n`. `quote` gives the
    passages of a row that hold the cells of some columns, and `search` a number of those that have
    most of a text's rarer words.
    """

    source: Source
    start: int
    end: int
    outline: Table
    headings: tuple[str, ...]
    lead: str
    width: int
    rows: "pl.DataFrame"
    quote: Callable[[int, Collection[int]], list[Passage]]
    search: Callable[[str, int], list[Passage]] = lambda words, count: []
    # What has been worked out from it, which is forgotten when it is.
    derived: dict[type, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def weight(self) -> int:
        """How much memory it takes, in cells. Even the smallest counts for some."""
        return max(self.rows.height * self.width, 5000)

    def holds(self, passage: Passage) -> bool:
        """Whether the passage is one of its rows."""
        return passage.source.id == self.source.id and self.start <= passage.start < self.end

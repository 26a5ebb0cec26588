"""A query: which cells of a table a claim may be about, and what it says of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from engine.language.periods import Period
from engine.language.table_claims import Rank
from engine.language.value import Value
from engine.tables.dimensions import Dimension

How = Literal["one", "sum", "mean", "yearly", "monthly", "last", "max", "min", "any"]
Operation = Literal["", "difference", "percent", "ratio", "share", "step", "percent step"]
Direction = Literal["", "up", "down", "same"]
Origin = Literal[
    "named", "place", "group", "number", "rows", "all", "whole", "next", "peers",
    "latest", "earliest", "earlier", "range", "since", "after", "before", "until", "window",
    "its year", "season", "widened",
]  # fmt: skip
Test = Literal["figure", "rank", "all", "none", "count", "first", "streak", "row"]


@dataclass(frozen=True, eq=False)
class Link:
    """Labels of one dimension, and how strongly each of the claim's `words` points to them.

    `precision` is the share of the label that the claim has, and `gain` how much of the claim it
    accounts for. A link in time has the `period` that was asked for. `origin` says how it was made.
    `said` is the period that the claim counts from, as in "since 1991".
    """

    dimension: Dimension
    codes: frozenset[int]
    name: str
    words: Mapping[int, float] = field(default_factory=dict)
    precision: float = 1.0
    gain: float = 0.0
    period: Period | None = None
    origin: Origin = "named"
    said: str = ""

    @property
    def is_a_total(self) -> bool:
        """Whether it is to a label that stands for several others."""
        return not self.codes.isdisjoint(self.dimension.totals)

    @property
    def place(self) -> int:
        """The number of the claim's word that points to it most plainly."""
        return max(self.words, key=self.words.__getitem__, default=-1)


@dataclass(frozen=True)
class Selection:
    """The cells that have a label of each linked dimension, and `how` they make one figure."""

    links: tuple[Link, ...]
    how: How = "one"

    @property
    def is_a_count(self) -> bool:
        """Whether it counts rows."""
        return any(link.origin == "rows" for link in self.links)

    def on(self, dimension: Dimension | None) -> list[Link]:
        """Its links to one dimension."""
        return [link for link in self.links if link.dimension is dimension]

    def of_kind(self, *kinds: str) -> list[Link]:
        """Its links to dimensions of these kinds."""
        return [link for link in self.links if link.dimension.kind in kinds]

    def without(self, *links: Link) -> "Selection":
        """The selection less these links."""
        return replace(self, links=tuple(link for link in self.links if link not in links))

    def and_also(self, *links: Link | None) -> "Selection":
        """The selection with these links too."""
        return replace(self, links=(*self.links, *filter(None, links)))


@dataclass(frozen=True)
class Quantity:
    """A selection's figure, alone or set `against` another. A step is from the period before."""

    of: Selection
    operation: Operation = ""
    against: Selection | None = None

    @property
    def sides(self) -> list[Selection]:
        """Its one or two selections."""
        return [side for side in (self.of, self.against) if side]

    @property
    def links(self) -> list[Link]:
        """The links of both selections."""
        return [*dict.fromkeys(link for side in self.sides for link in side.links)]

    @property
    def is_a_change(self) -> bool:
        """Whether its two sides differ in time alone."""
        if not self.against:
            return "step" in self.operation
        differing = set(self.of.links) ^ set(self.against.links)
        return self.operation != "share" and all(link.period for link in differing)


@dataclass(frozen=True)
class Query:
    """What a claim asserts of a quantity.

    figure: it is `figure`, or goes in `direction`, and its two sides are the `levels`.
    rank: along the `axis`, the `subject` is at `rank` from the top ("up") or the bottom.
    all, none, count: so many members of the axis meet the `figure`, or go in the direction.
    first, streak: the subject is the first period to do so, or the last of `count` in a row.
    row: some row has all the links. The subject is the one that names it.
    """

    test: Test
    quantity: Quantity
    direction: Direction = ""
    figure: Value | None = None
    levels: tuple[Value | None, Value | None] = (None, None)
    axis: Dimension | None = None
    subject: Link | None = None
    rank: Rank = field(default_factory=Rank)
    count: Value | None = None

    @property
    def links(self) -> list[Link]:
        """Every link that it uses."""
        return [*self.quantity.links, *filter(None, [self.subject])]

    @property
    def periods(self) -> list[Link]:
        """Its links in time."""
        return [link for link in self.links if link.period]

    @property
    def figures(self) -> dict[str, Value]:
        """The claim's figures that it tests, by their roles."""
        roles = "figure", "level", "base", "count"
        figures = zip(roles, (self.figure, *self.levels, self.count), strict=True)
        return {role: figure for role, figure in figures if figure}

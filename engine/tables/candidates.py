"""Lists the queries that a claim may mean in one scope. A ranker chooses among them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import permutations, product

import numpy as np

from engine.language.table_claims import NEXT, TableClaim, number_of
from engine.language.table_cues import DOWNWARD, EXTREMES, UPWARD
from engine.language.table_figures import as_marks, roles_of
from engine.language.value import Value
from engine.tables.amounts import Calculator
from engine.tables.dimensions import Dimension
from engine.tables.queries import Direction, How, Link, Operation, Quantity, Query, Selection
from engine.tables.scopes import Scope
from engine.tables.times import Times

MOST_FIGURES, MOST_ROWS_NAMED = 3, 12
EITHER_WAY: tuple[Direction, ...] = ("up", "down")
OPERATIONS: dict[str, tuple[Operation, ...]] = {
    "share": ("percent", "difference"),
    "times": ("ratio",),
}
Sides = tuple[Selection, Selection]


class Candidates:
    """The queries on single figures: levels, changes, comparisons, shares and rows."""

    def __init__(
        self, claim: TableClaim, scope: Scope, times: Times | None, calculator: Calculator
    ) -> None:
        self.claim, self.scope, self.calculator = claim, scope, calculator
        self.facts, self.base = calculator.facts, Selection((*scope.labels, *scope.measures))
        self.times = times if times and (times.time.on_rows or not self.base.is_a_count) else None
        self.periods: list[Link | None] = self.times.single() if self.times else [None]
        self.ends = [*self.times.ends()] if self.times else []
        in_labels = {n for link in self.base.links for n, sure in link.words.items() if sure == 1}
        free = (
            item for item in claim.figures if not set(claim.numerals(item) or [-1]) <= in_labels
        )
        self.figures = [*free][:MOST_FIGURES]

    def queries(self) -> Iterator[Query]:
        """All of them."""
        for period in self.periods:
            selection = self.base.and_also(period)
            yield from self._levels(selection)
            yield from self._shares(selection)
            yield from self._rows(selection)
            for sides in self._compared(selection):
                yield from self._pairs(*sides)
        for earlier, later in self.ends:
            for own in self.ways(self.base.and_also(later)):
                yield from self._pairs(own, replace(self.base.and_also(earlier), how=own.how))

    def ways(self, selection: Selection, axis: Dimension | None = None) -> list[Selection]:
        """The selection with each way in which its cells can make one figure for each member."""
        facts, cells = self.facts, self.calculator.cells(selection, axis)
        keys = cells.along(axis)
        own = cells.where(keys == np.bincount(keys, minlength=1).argmax())
        rates: list[How] = ["yearly", "monthly"] if self.claim.asks_a_mean and facts.is_list else []
        hows: list[How] = ["one"]
        if selection.is_a_count:
            hows = ["sum", *rates]
        elif len(own.rows) > 1 and (facts.is_list or np.ptp(own.values) > 0):
            periods = len(np.unique(own.along(facts.time)))
            is_series = periods > 1 and not facts.is_list
            is_one_series = is_series and periods == len(own.rows)
            are_named = len(own.rows) == len(self._rivals) and len(self.scope.measures) == 1
            can_sum = self.calculator.can_be_summed(selection, own)
            hows = ["sum", *rates] if can_sum or are_named else []
            hows += ["mean"] if self.claim.asks_a_mean or is_one_series else []
            hows += ["last"] if is_one_series or (is_series and can_sum) else []
        return [replace(selection, how=how) for how in hows]

    @cached_property
    def has_negatives(self) -> bool:
        """Whether what it measures has both gains and losses."""
        return bool((self.calculator.cells(self.base).values < 0).any())

    @cached_property
    def whole_column(self) -> Link | None:
        """The column that the measure may be a part of."""
        measures, own = self.facts.measures, self.scope.measures[0]
        if own.origin != "named" or (largest := measures.largest_like(min(own.codes))) in own.codes:
            return None
        return Link(
            measures.dimension, frozenset([largest]), measures.names[largest], origin="whole"
        )

    @cached_property
    def _rivals(self) -> list[Link]:
        """The links that share a dimension, as two countries do."""
        links = self.base.links
        shared = ([link for link in links if link.dimension is own.dimension] for own in links)
        return max((found for found in shared if len(found) > 1), key=len, default=[])

    def _levels(self, selection: Selection) -> Iterator[Query]:
        ways, hows = self.ways(selection), list[How]()
        is_one_column = [link.origin for link in self.scope.measures] == ["named"]
        if is_one_column and len(self.calculator.cells(selection).rows) > 1:
            hows += ["max", "min"] if self.claim.cues & EXTREMES else []
            hows += ["any"] if self.facts.is_list and self.scope.labels else []
        ways += [replace(selection, how=how) for how in hows]
        directions: tuple[Direction, ...] = ("", *(EITHER_WAY if self.has_negatives else ()))
        marks = [mark for figure in self.figures for mark in as_marks(figure, self.claim.text)]
        for own, direction, figure in product(ways, directions, [*marks, None]):
            is_signed = direction and figure and figure.number < 0
            if (figure and not is_signed) or (
                not figure and direction and own.how in ("one", "sum")
            ):
                yield Query("figure", Quantity(own), direction, figure)

    def _compared(self, selection: Selection) -> Iterator[Sides]:
        """Two that the claim names, or one beside the whole, the mean or the next largest."""
        rivals, labels = self._rivals, self.scope.labels
        if not rivals and len(labels) == 2 and not len(self.calculator.cells(selection).rows):
            rivals = list(labels)
        rest = selection.without(*rivals)
        for cut in sorted({1, len(rivals) - 1}) if rivals else ():
            yield from self._alike(rest.and_also(*rivals[:cut]), rest.and_also(*rivals[cut:]))
        members = [] if rivals else [link for link in labels if not link.is_a_total]
        for link, own in product(members, self.ways(selection)[:1]):
            if link.dimension.has_a_whole:
                yield own, own.without(link)
            elif own.how == "one" and self.claim.asks_a_mean:
                yield own, replace(own.without(link), how="mean")
            if following := self._following(own, link):
                yield own, following

    def _alike(self, first: Selection, second: Selection) -> Iterator[Sides]:
        for own, other in product(self.ways(first), self.ways(second)):
            if own.how == other.how or "one" in (own.how, other.how):
                yield own, other

    def _following(self, own: Selection, link: Link) -> Selection | None:
        """The largest other members, as in "more than the next two combined"."""
        if not (found := NEXT.search(self.claim.text)):
            return None
        axis, rest = link.dimension, own.without(link)
        values = np.nan_to_num(self.calculator.amounts(rest, axis).values, nan=-np.inf)
        values[list(link.codes)] = -np.inf
        codes = np.argsort(-values, kind="stable")[: number_of(found["count"])].tolist()
        if not np.isfinite(values[codes]).all():
            return None
        words = dict.fromkeys(self.claim.words_in(*found.span()), 1.0)
        name = f"the {found[0]} ({', '.join(axis.labels[code] for code in codes)})"
        others = Link(axis, frozenset(codes), name, words, origin="next")
        return replace(rest.and_also(others), how="sum")

    def _pairs(self, own: Selection, other: Selection) -> Iterator[Query]:
        cues = self.claim.cues
        for figure, level, base in self._roles:
            directions = list(EITHER_WAY)
            if base or (figure and not cues & (UPWARD | DOWNWARD)):
                directions.append("")
            if "same" in cues and not figure:
                directions.append("same")
            for operation in OPERATIONS.get(figure.kind if figure else "", ("difference",)):
                quantity = Quantity(own, operation, other)
                if operation == "ratio":
                    yield Query("figure", quantity, "", figure, (level, base))
                else:
                    yield from (
                        Query("figure", quantity, way, figure, (level, base)) for way in directions
                    )

    @cached_property
    def _roles(self) -> list[tuple[Value | None, ...]]:
        """Which figure is the amount, and which the level of each side. One may be left over."""
        found: list[tuple[Value | None, ...]] = []
        for chosen in dict.fromkeys(permutations([*self.figures, None, None, None], 3)):
            roles = zip(("figure", "level", "base"), chosen, strict=True)
            fits = [role in roles_of(figure, self.claim.text) for role, figure in roles if figure]
            if len(fits) >= len(self.figures) - 1 and all(fits):
                found.append(chosen)
        return found

    def _shares(self, selection: Selection) -> Iterator[Query]:
        shares = [figure for figure in self.figures if figure.kind == "share"]
        for sides in self._parts_and_wholes(selection) if shares else ():
            for (own, other), figure in product(self._alike(*sides), shares):
                levels = [rest for rest in self.figures if rest is not figure][:1]
                for level in [*levels, None] if own.how in ("one", "sum", "last") else ():
                    yield Query("figure", Quantity(own, "share", other), "", figure, (level, None))

    def _parts_and_wholes(self, selection: Selection) -> Iterator[Sides]:
        """The whole is another that the claim names, one filter fewer, or a column of totals."""
        facts, rivals, measures = self.facts, self._rivals, self.scope.measures
        for whole in (rivals[0], rivals[-1]) if rivals else ():
            yield selection.without(whole), selection.without(*rivals).and_also(whole)
        for dimension in dict.fromkeys(link.dimension for link in self.scope.labels):
            yield selection, selection.without(*selection.on(dimension))
        wholes = [self.whole_column] if self.whole_column else []
        siblings = (
            facts.measures.siblings(min(measures[0].codes)) if measures[0].origin == "named" else ()
        )
        if len(siblings) > 1 and not facts.measures.dimension.totals:
            wholes.append(
                Link(facts.measures.dimension, frozenset(siblings), "all columns", origin="all")
            )
        yield from ((selection, selection.without(*measures).and_also(link)) for link in wholes)
        for period in selection.of_kind("time"):
            for wider in self.times.around(period) if self.times else ():
                yield selection, selection.without(period).and_also(wider)

    def _rows(self, selection: Selection) -> Iterator[Query]:
        """Facts of the row that the rarest label names. In a series, a row's date is no fact."""
        labels = [link for link in selection.of_kind("label", "number") if not link.is_a_total]
        dates = selection.of_kind("time") if self.facts.is_list else []
        if selection.is_a_count and len(labels + dates) > 1 and not self._rivals:
            sizes = {
                link: len(self.facts.rows_with(((link.dimension, link.codes),))) for link in labels
            }
            subject = min(labels, key=sizes.__getitem__)
            if sizes[subject] <= MOST_ROWS_NAMED:
                yield Query("row", Quantity(selection.without(subject)), subject=subject)

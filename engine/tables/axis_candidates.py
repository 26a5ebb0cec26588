"""Lists the queries that weigh many members: rankings, records, trends and counts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from engine.language.places import find_places
from engine.language.table_claims import Rank
from engine.language.words import stems
from engine.tables.candidates import EITHER_WAY, Candidates
from engine.tables.conditions import conditions, counts_of, run_lengths
from engine.tables.dimensions import Dimension
from engine.tables.queries import Link, Operation, Quantity, Query, Selection, Test
from engine.tables.times import Times

MOST_AXES = 2
CHANGES: tuple[Operation, ...] = ("difference", "percent")
STEPS: tuple[Operation, ...] = ("", "step", "percent step")


class AxisCandidates:
    """The queries along an axis, in the scope that `single` has."""

    def __init__(self, single: Candidates) -> None:
        self.single, self.claim, self.facts = single, single.claim, single.facts
        self.base = single.base

    def queries(self) -> Iterator[Query]:
        """All of them."""
        for subject in self.base.links:
            for peers, axis in self._peers(subject):
                for quantity in self._quantities(peers, axis):
                    yield from self._ranks(quantity, axis, subject)
        for axis in self._counted_axes():
            for quantity in self._quantities(self.base, axis):
                yield from self._tallies(quantity, axis)
        if times := self.single.times:
            yield from self._records(times)
            yield from self._trends()

    def _peers(self, subject: Link) -> Iterator[tuple[Selection, Dimension]]:
        """Those among whom the subject is ranked: others that are named, or all of its kind."""
        dimension, rest, facts = subject.dimension, self.base.without(subject), self.facts
        named = [link for link in rest.links if link.dimension is dimension]
        if dimension.place_kind == "country" and (region := self._region(subject)):
            if region.codes:
                yield rest.without(*named).and_also(region), dimension
            return
        has_a_total = any(link.is_a_total for link in (subject, *named))
        if subject.origin in ("all", "rows", "number") or has_a_total:
            return
        if named:
            yield self.base, dimension
        elif dimension.kind == "measure":
            if len(siblings := facts.measures.siblings(min(subject.codes))) > 2:
                yield rest.and_also(Link(dimension, siblings, "", origin="peers")), dimension
        else:
            yield rest, dimension
            if section := self._section_of(subject):
                yield rest.and_also(section), dimension
            if facts.is_list and len(dimension.labels) < facts.size:
                yield rest, facts.row_axis

    def _region(self, subject: Link) -> Link | None:
        """The countries of a region that only the claim names. It has none if they are unknown."""
        mentions = (found for text in self.facts.context for found in find_places(text))
        titled, axis = {place for found in mentions for place in found.places}, subject.dimension
        for mention in () if subject.is_a_total else self.claim.places:
            region = mention.places[0]
            if region.kind == "region" and region.name != "World" and region not in titled:
                codes = {code for code, place in axis.places.items() if place.within == region.name}
                members = frozenset(codes if subject.codes <= codes else ())
                words = dict.fromkeys(self.claim.words_of(mention), 1.0)
                return Link(axis, members, f"the countries of {region.name}", words, origin="peers")
        return None

    def _section_of(self, subject: Link) -> Link | None:
        """The outermost section that the subject is in, unless the claim names one."""
        rows = self.facts.rows_with(((subject.dimension, subject.codes),))
        section = next((found for found in self.facts.dimensions if found.kind == "section"), None)
        if not section or self.base.of_kind("section"):
            return None
        code = int(section.codes[rows[0]])
        return Link(section, frozenset([code]), [*section.labels, ""][code], origin="peers")

    def _counted_axes(self) -> list[Dimension]:
        """What a claim may count: labels that it names, those that name the rows, or the rows."""
        facts, said = self.facts, stems(self.claim.text)
        linked = [link.dimension for link in self.base.links]
        labels = (found for found in facts.dimensions if found.kind == "label")
        named = [found for found in labels if stems(found.name) & said]
        axes = [axis for axis in dict.fromkeys([*named, facts.named_by]) if axis]
        axes = [axis for axis in axes if linked.count(axis) != 1][:MOST_AXES]
        if facts.is_list and not self.base.is_a_count:
            axes.append(facts.row_axis)
        if self.base.links[-1].origin == "all":
            axes.append(facts.measures.dimension)
        return axes

    def _quantities(self, peers: Selection, axis: Dimension) -> Iterator[Quantity]:
        """Each member's level, its change, and its lead over another column or share of it."""
        single, measures = self.single, peers.of_kind("measure")
        for period in single.periods:
            if len(measures) == 2 and axis.kind != "measure":
                first, second = (peers.without(link).and_also(period) for link in measures[::-1])
                yield Quantity(first, "difference", second)
            for own in single.ways(peers.and_also(period), axis):
                yield Quantity(own)
                whole = single.whole_column if axis.kind == "label" else None
                if whole and "share" in self.claim.cues:
                    yield Quantity(own, "share", own.without(*measures).and_also(whole))
        for earlier, later in single.ends if axis.kind != "row" else ():
            for own in single.ways(peers.and_also(later), axis):
                other = replace(peers.and_also(earlier), how=own.how)
                yield from (Quantity(own, operation, other) for operation in CHANGES)

    def _ranks(self, quantity: Quantity, axis: Dimension, subject: Link) -> Iterator[Query]:
        figures = [*[figure for figure in self.single.figures if figure.number][:1], None]
        for direction, rank, figure in product(EITHER_WAY, self.claim.ranks or [Rank()], figures):
            yield Query("rank", quantity, direction, figure, axis=axis, subject=subject, rank=rank)

    def _tallies(self, quantity: Quantity, axis: Dimension) -> Iterator[Query]:
        tests: list[Test] = ["all"] if self.claim.is_universal else []
        if self.claim.denies:
            tests.append("none")
        for direction, figure in conditions(self.single, quantity):
            for count in counts_of(self.single, axis):
                if not figure or count.start != figure.start:
                    yield Query("count", quantity, direction, figure, axis=axis, count=count)
            if not figure or figure.is_bound:
                yield from (Query(test, quantity, direction, figure, axis=axis) for test in tests)

    def _over_time(self, period: Link | None, axis: Dimension) -> Iterator[Quantity]:
        for own in self.single.ways(self.base.and_also(period), axis):
            if own.how != "last":
                yield from (Quantity(own, operation) for operation in STEPS)

    def _records(self, times: Times) -> Iterator[Query]:
        """One period beside the others: the highest, the first to do something, or one of a run."""
        lengths = run_lengths(self.single)
        is_now = times.sides in ([], ["since"])
        for subject in [times.latest] if is_now else [readings[0] for readings in times.named]:
            axis = times.axis_for(subject)
            for period in times.before(subject):
                for quantity in self._over_time(period, axis):
                    if quantity.operation != "percent step":
                        yield from self._ranks(quantity, axis, subject)
                    for condition in conditions(self.single, quantity):
                        query = Query("first", quantity, *condition, axis=axis, subject=subject)
                        if self.claim.names_a_first:
                            yield query
                        for count in [] if period else lengths:
                            yield replace(query, test="streak", count=count)

    def _trends(self) -> Iterator[Query]:
        """What holds in every period, in none or in some. "Every year" is not tried by month."""
        axes = self.facts.time_axes
        spoken = [axis for grain, axis in axes.items() if self.claim.speaks_of(grain)]
        for period, axis in product(self.single.periods, spoken or [*axes.values()][:1]):
            is_a_day_of_a_list = self.facts.is_list and axis is axes.get("day")
            is_one = period and period.period and len(axis.within(period.period)) < 2
            for quantity in () if is_one or is_a_day_of_a_list else self._over_time(period, axis):
                yield from self._tallies(quantity, axis)

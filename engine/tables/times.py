"""Links the periods that a claim names, or only implies, to a table's own."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from engine.language.periods import Period, PeriodMention
from engine.language.table_claims import TableClaim
from engine.language.table_cues import PERIOD_END, side_of
from engine.tables.dimensions import Dimension
from engine.tables.facts import TableFacts
from engine.tables.queries import Link, Origin
from engine.tables.timing import DAYS_IN, GRAINS, widened

MOST_PERIODS = 3


class Times:
    """The ways to read a claim's periods in one table."""

    def __init__(self, claim: TableClaim, facts: TableFacts, time: Dimension) -> None:
        self.claim, self.facts, self.time = claim, facts, time
        self.span = Period(*(facts.span or (0, 0)))
        self._made: dict[object, Link] = {}
        mentions = [found for mention in claim.periods for found in self._split(mention)]
        self.named = [self._readings(mention) for mention in mentions[:MOST_PERIODS]]
        self.sides = [side_of(claim.text[: found.start]) for found in mentions]

    @cached_property
    def latest(self) -> Link:
        """The table's last period, which a claim with no date may mean."""
        return self._link(widened(self.time.periods[-1], self.facts.grain), (), "latest")

    def single(self) -> list[Link | None]:
        """The stretches of time that one figure may be of. None is the whole table's."""
        if not self.named:
            return [None, self.latest, *self._windows(self.latest)]
        links: list[Link | None] = [*self.ranges()]
        if len(self.named) == 1 or any(self._is_stated(readings[0]) for readings in self.named):
            links += [link for readings in self.named for link in readings]
        if self.facts.is_list and all(self._is_stated(own[0]) for own in self.named):
            links.append(None)
        return links

    def ranges(self) -> Iterator[Link]:
        """The stretches between two named periods, and those that one opens or closes."""
        firsts = [readings[0] for readings in self.named]
        for links in dict.fromkeys([tuple(firsts), tuple(firsts[:2])]) if len(firsts) > 1 else ():
            yield self._spanning(links)
        for link, side in zip(firsts, self.sides, strict=False):
            if side and (len(firsts) == 1 or side == "since"):
                yield from self._open(link, side)
            elif len(firsts) == 1:
                yield from self._windows(link)

    def ends(self) -> Iterator[tuple[Link, Link]]:
        """The earlier and the later period of a change."""
        if len(self.named) > 1:
            for pair in zip(self.named[0], self.named[-1], strict=False):
                earlier, later = sorted(pair, key=self._period)
                if earlier.period != later.period:
                    yield earlier, later
            return
        for link in self.named[0] if self.named else [self.latest]:
            yield from self._changes_from_or_to(link)

    def _changes_from_or_to(self, link: Link) -> Iterator[tuple[Link, Link]]:
        """With one period named, the other is the latest, one before it, or the earliest."""
        claim, period = self.claim, self._period(link)
        may_start = self.named and (self.sides[0] or not claim.lapses)
        if may_start and period != self.latest.period:
            yield link, self._end_like(link, "latest")
        for lapse in claim.lapses:
            yield self._link(period.earlier(lapse.months), claim.words_of(lapse), "earlier"), link
        if not claim.lapses:
            for months in sorted({round(period.days / DAYS_IN["month"]), 12} - {0}):
                yield self._link(period.earlier(months), (), "earlier"), link
            if (first := self._end_like(link, "earliest")).period != period:
                yield first, link

    def before(self, subject: Link) -> Iterator[Link | None]:
        """The stretches in which a period may be a record, or the end of a run."""
        others = [readings[0] for readings in self.named if subject not in readings]
        end = self._period(subject).last
        for link in others:
            if (own := self._period(link)).last < self._period(subject).first:
                yield self._link(Period(own.last + 1, end), [link], "after")
        if others:
            if self._period(whole := self._spanning(others)).holds(self._period(subject)):
                yield whole
            elif len(others) == 1:
                yield self._spanning([*others, subject])
            return
        yield None
        yield from self._windows(subject)
        if self._period(subject).days < 300:
            yield self._link(widened(self._period(subject), "year"), (), "its year")

    def around(self, link: Link) -> Iterator[Link | None]:
        """The longer stretches that a period may be a share of."""
        wider = (readings[0] for readings in self.named if readings[0].period != link.period)
        found = [other for other in wider if self._period(other).holds(self._period(link))]
        yield from found
        if not found:
            yield None

    def axis_for(self, link: Link) -> Dimension:
        """The dimension of time whose members are as long as this period."""
        months = self._period(link).days / DAYS_IN["month"]
        grains = (grain for grain, size in GRAINS.items() if months > 0.8 * size)
        return self.facts.time_axes.get(next(grains, ""), self.time)

    def _spanning(self, links: Sequence[Link]) -> Link:
        periods = [self._period(link) for link in links]
        whole = Period(min(periods).first, max(period.last for period in periods))
        return self._link(whole, links, "range")

    def _split(self, mention: PeriodMention) -> list[PeriodMention]:
        """Reads "2014-15" as one school year or two calendar ones, as the table has it."""
        if mention.years and not (mention.period.is_season and self._has_seasons):
            return [mention._replace(period=year, years=()) for year in mention.years]
        return [mention]

    @cached_property
    def _has_seasons(self) -> bool:
        return self.time.periods[-1].is_season

    def _readings(self, mention: PeriodMention) -> list[Link]:
        words, period = self.claim.words_of(mention), mention.period
        link, year = self._link(period, words), dt.date.fromordinal(period.first).year
        if link.codes or self.facts.is_list:
            return [link]
        others = []
        if self._has_seasons and period.days in (365, 366) and not period.is_season:
            seasons = (Period.of_months(start, 7, 12) for start in (year - 1, year))
            others = [self._link(season, words, "season") for season in seasons]
        elif self.facts.grain in GRAINS and (
            PERIOD_END.search(self.claim.text[: mention.start]) or self._is_its_month(period)
        ):
            own = (widened(found, self.facts.grain) for found in self.time.periods)
            others = [self._link(found, words, "widened") for found in own if found.holds(period)]
            others = [replace(other, name=f"{other.name} (to {period})") for other in others[-1:]]
        return [other for other in others if other.codes] or [link]

    def _is_its_month(self, period: Period) -> bool:
        """Whether the titles say that each year's figure is of this month."""
        month = dt.date.fromordinal(period.first).strftime("%B")
        return period.days <= 31 and any(month in text for text in self.facts.context)

    def _open(self, link: Link, side: str) -> Iterator[Link]:
        own, span = self._period(link), self.span
        stretches: dict[str, dict[Origin, tuple[int, int]]] = {
            "since": {"since": (own.first, span.last), "after": (own.last + 1, span.last)},
            "after": {"after": (own.last + 1, span.last)},
            "before": {"before": (span.first, own.first - 1)},
            "until": {"until": (span.first, own.last)},
        }
        for origin, (first, last) in stretches[side].items():
            if first <= last:
                yield self._link(Period(first, last), [link], origin)

    def _windows(self, end: Link) -> Iterator[Link]:
        for lapse in self.claim.lapses:
            last = self._period(end).last
            first = Period(last + 1, last + 1).earlier(lapse.months).first
            words = [*self.claim.words_of(lapse), *end.words]
            yield self._link(Period(first, last), words, "window")

    def _end_like(self, link: Link, end: Origin) -> Link:
        """The table's earliest or latest period that is as long as this link's."""
        own = self.axis_for(link).periods[0 if end == "earliest" else -1]
        return self._link(widened(own, self.facts.grain), (), end)

    def _is_stated(self, link: Link) -> bool:
        """Whether the table's titles name the period, so that it may be no filter at all."""
        return link.period in self.facts.stated_periods

    def _period(self, link: Link) -> Period:
        return link.period or self.span

    def _link(self, period: Period, said: Sequence[int | Link], origin: Origin = "named") -> Link:
        words = [n for item in said for n in (item.words if isinstance(item, Link) else [item])]
        if (key := (period, *words, origin)) not in self._made:
            codes = self.time.within(period)
            # Beside its quarters, a year may have a column of its own.
            codes = frozenset(n for n in codes if self.time.periods[n] == period) or codes
            is_own = len(codes) == 1 and not self.facts.is_list and self.facts.grain != "day"
            name = self.time.labels[min(codes)] if is_own and origin != "range" else str(period)
            pointing = dict.fromkeys(words, 1.0)
            starts = [item.name for item in said if isinstance(item, Link)]
            start = starts[0] if origin in ("since", "after") else ""
            self._made[key] = Link(
                self.time, codes, name, pointing, 1.0, 0.0, period, origin, start
            )
        return self._made[key]

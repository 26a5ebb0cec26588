"""Finds and runs every query that a claim may mean in a table."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

import numpy as np

from engine.domain.protocols import Embedder
from engine.domain.vectors import Matrix
from engine.language.table_claims import overlaps, read_claim
from engine.language.table_cues import PER_HEAD
from engine.language.table_labels import A_RATE
from engine.language.value import Value
from engine.tables.amounts import Calculator
from engine.tables.axis_candidates import AxisCandidates
from engine.tables.axis_outcomes import axis_outcome
from engine.tables.candidates import Candidates
from engine.tables.cells import has_pending, wanted_by
from engine.tables.claim_words import ClaimWords
from engine.tables.facts import TableFacts
from engine.tables.links import Linker
from engine.tables.outcomes import Outcome, figure_outcome, row_outcome
from engine.tables.queries import Query
from engine.tables.scopes import Scope, find_scopes
from engine.tables.times import Times

# Rankings and counts are many, so they are tried only in scopes this near to the best.
GREATEST_AXIS_LAG = 0.9
# A table is searched if it accounts for this share of the claim, and nearly as much as the best.
LEAST_COVERAGE, GREATEST_SHORTFALL, MOST_TABLES, MOST_RESULTS = 0.15, 0.15, 3, 900


class TableSearch:
    """One statement beside one table."""

    def __init__(self, statement: str, facts: TableFacts, vectors: Embedder) -> None:
        year = dt.date.fromordinal(facts.span.last).year if facts.span else None
        self.facts, self.claim = facts, read_claim(statement, year)
        self.words, self.calculator = ClaimWords(self.claim, facts, vectors), Calculator(facts)
        self.times = Times(self.claim, facts, facts.time) if facts.time else None

    @cached_property
    def scopes(self) -> list[Scope]:
        """The sets of links to try, the best first."""
        return find_scopes(Linker(self.claim, self.facts, self.words))

    @cached_property
    def accounted(self) -> Matrix:
        """How far the table's titles and best links account for each of the claim's words."""
        known = self.words.known.copy()
        for link in (*self.scopes[0].labels, *self.scopes[0].measures):
            for n, strength in link.words.items():
                known[n] = max(known[n], strength * (0.5 + 0.5 * link.precision))
        return known

    @cached_property
    def coverage(self) -> float:
        """The mean of that, over the words that are no figure or period."""
        claim = self.claim
        said = claim.words_of(*claim.figures, *claim.periods)
        words = [n for n, word in enumerate(claim.words) if not word.is_plain and n not in said]
        return float(self.accounted[words].mean()) if words else 0.0

    @cached_property
    def names_its_dates(self) -> bool:
        """Whether the claim has the header of the column that dates the rows."""
        header = self.facts.time.name if self.facts.time else ""
        return self.words.names(re.sub(r"(?i)date|year", "", header)) >= 0.5

    @cached_property
    def is_of_another_period(self) -> bool:
        """Whether only the table's titles date it, and to none of the claim's periods."""
        stated, claimed = self.facts.stated_periods, self.claim.periods
        is_shared = any(one.overlaps(other.period) for one in stated for other in claimed)
        said = self.claim.words_of(*claimed)
        is_a_label = np.any(self.accounted[said] > self.words.known[said])
        return bool(stated and claimed) and not (self.facts.time or is_shared or is_a_label)

    def results(self) -> Iterator["Result"]:
        """Each query that makes sense here, with its outcome."""
        for scope in () if self.is_of_another_period else filter(self._has_the_rate, self.scopes):
            single = Candidates(self.claim, scope, self.times, self.calculator)
            is_near = scope.score >= self.scopes[0].score - GREATEST_AXIS_LAG
            needed = {figure.start for figure in single.figures if self._is_needed(figure)}
            for query in chain(
                single.queries(), AxisCandidates(single).queries() if is_near else ()
            ):
                is_whole = needed <= {figure.start for figure in query.figures.values()}
                if is_whole and (outcome := self._run(query)) and outcome.is_comparable:
                    if query.periods and self._awaits_a_figure(query):
                        outcome = replace(outcome, agrees=None, gap=query.periods[-1])
                    yield Result(self, scope, query, outcome)

    def _awaits_a_figure(self, query: Query) -> bool:
        sides = query.quantity.sides if self.facts.matrix.pending.any() else []
        return any(has_pending(self.facts, wanted_by(side.links)) for side in sides)

    def _run(self, query: Query) -> Outcome | None:
        calculator = self.calculator
        if missing := [
            link for link in query.periods if not (link.codes or calculator.covers(link))
        ]:
            return Outcome(None, gap=missing[0])
        if query.axis:
            return axis_outcome(query, query.axis, calculator, self.claim)
        if query.subject:
            return row_outcome(query, query.subject, calculator)
        return figure_outcome(query, calculator)

    def _has_the_rate(self, scope: Scope) -> bool:
        """A figure for each resident cannot be read off a plain count."""
        names = [*self.facts.context, *(link.name for link in (*scope.labels, *scope.measures))]
        return not PER_HEAD.search(self.claim.text) or any(map(A_RATE.search, names))

    def _is_needed(self, figure: Value) -> bool:
        """Whether a query must test the figure. "Out of 50 states" only says what is counted."""
        claim, numerals = self.claim, self.claim.numerals(figure)
        is_in_a_title = bool(numerals) and self.words.known[numerals].min() > 0.5
        is_small = figure.kind in ("count", "time") and abs(figure.number) < 2
        is_a_size = figure.kind == "count" and claim.word_before(figure.start) in (
            "of",
            "among",
            "per",
        )
        return not (overlaps(figure, claim.lapses) or is_in_a_title or is_small or is_a_size)


@dataclass(frozen=True, eq=False)
class Result:
    """A query and its outcome."""

    search: TableSearch
    scope: Scope
    query: Query
    outcome: Outcome


def nearest_tables(
    statement: str, tables: Sequence[TableFacts], vectors: Embedder
) -> list[TableSearch]:
    """The statement beside the few tables that account for most of it, the best first."""
    searches = [TableSearch(statement, facts, vectors) for facts in tables]
    searches = [search for search in searches if search.facts.is_usual or search.names_its_dates]
    searches.sort(key=lambda search: -search.coverage)
    least = max(LEAST_COVERAGE, searches[0].coverage - GREATEST_SHORTFALL) if searches else 0
    return [search for search in searches[:MOST_TABLES] if search.coverage >= least]


def candidate_results(searches: Sequence[TableSearch]) -> list[Result]:
    """The queries of all these searches."""
    return [result for search in searches for result in islice(search.results(), MOST_RESULTS)]

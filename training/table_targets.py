"""Finds which of a labelled claim's candidate queries are right, from its label and its working."""

import math
import re
from collections.abc import Iterator, Sequence, Set

import numpy as np
from numpy.typing import NDArray

from engine.domain.verdicts import Verdict
from engine.language.folding import folded
from engine.language.words import stem, stems
from engine.models.table_reader import Described
from engine.tables.claim_words import label_words
from engine.tables.queries import Query
from engine.tables.search import Result
from training.data.examples import Example

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
SCALES = (1.0, 1e3, 1e6, 1e9)
# The first features count the claim's figures, periods, places and ranks that a query leaves over.
LEFTOVERS = 4
NEARLY_AS_GOOD, LEAST_MERIT = 0.5, -0.1


def right_queries(
    results: Sequence[Result], described: Described, example: Example
) -> NDArray[np.bool_]:
    """Marks each right candidate, and last whether it is right to take none.

    A right one gives the label, by way of figures that the working has, and leaves least over.
    """
    if example.label is Verdict.NOT_ENOUGH_EVIDENCE:
        # A claim on a year that the table lacks does mean a query, and its answer is the gap.
        gaps = [result.outcome.gap for result in results]
        is_lacking = any(gap and gap.origin == "named" and not gap.codes for gap in gaps)
        return np.array([*map(bool, gaps), not is_lacking])
    written = [
        (float(text.replace(",", "")), 0.51 * 10.0 ** -len(text.partition(".")[2]))
        for text in NUMBER.findall(example.working)
    ]
    said = stems(folded(example.working))
    merits = np.full(len(results), -math.inf)
    for n, result in enumerate(results):
        if result.outcome.agrees is (example.label is Verdict.SUPPORTED):
            merits[n] = _merit(result, written) + _named_in(result, said) + result.scope.score / 4
            merits[n] += 1.5 * _is_of_kind(result.query, example.kind)
    merits -= 0.75 * described.measured[:, :LEFTOVERS].sum(1)
    least = max(merits.max() - NEARLY_AS_GOOD, LEAST_MERIT if example.working else -math.inf)
    return np.append(np.isfinite(merits) & (merits >= least), False)


def _merit(result: Result, written: Sequence[tuple[float, float]]) -> float:
    if not written or result.query.test == "row":
        return -0.25 * bool(written)
    found = [
        any(
            abs(abs(figure) / scale - number) <= step
            for number, step in written
            for scale in SCALES
            if scale == 1 or number
        )
        for figure in _figures(result)
    ]
    return 0.25 * sum(found) - 0.5 * (len(found) - sum(found)) if any(found) else -math.inf


def _named_in(result: Result, said: Set[str]) -> float:
    """A working names the labels that it uses, and says so if it counts rows."""
    shares = [
        float(np.mean([stem(word) in said for word in label_words(link.name) or ("",)]))
        for link in result.scope.labels
        if link.origin != "place" and not link.is_a_total
    ]
    is_count = result.query.quantity.of.is_a_count
    is_odd = is_count and result.query.test != "row" and not said & {"count", "row"}
    return sum(0.2 if share >= 0.5 else -0.7 for share in shares) - is_odd if said else 0.0


def _is_of_kind(query: Query, kind: str) -> bool:
    """Whether the query is of the sort that the set says the claim is."""
    quantity, is_single = query.quantity, query.test == "figure"
    is_plain = is_single and not quantity.against
    peers = [link for link in quantity.of.links if link.dimension is query.axis]
    return {
        "table_cell": query.test == "row"
        or (is_plain and quantity.of.how in ("one", "any", "last")),
        "change": is_single and (quantity.is_a_change or (is_plain and bool(query.direction))),
        "comparison": (is_single and not is_plain and not quantity.is_a_change)
        or (len(peers) == 2 and quantity.is_a_change),
        "rank": query.test == "rank" or (is_plain and quantity.of.how in ("max", "min")),
        "total": query.test in ("count", "all", "none")
        or quantity.operation == "share"
        or (is_single and quantity.of.how != "one"),
        "trend": query.test in ("all", "none", "first", "streak")
        and bool(query.axis and query.axis.periods),
        "simple": query.test == "row" or is_plain,
    }.get(kind, False)


def _figures(result: Result) -> Iterator[float]:
    """The figures that someone who wrote this query's working would give."""
    query, outcome, calculator = result.query, result.outcome, result.search.calculator
    quantity = query.quantity
    if not query.axis:
        if query.figure or not quantity.against:
            yield outcome.value
        for side in (quantity.of, quantity.against) if quantity.against else ():
            yield float(calculator.amounts(side).values[0])
    elif query.test == "rank":
        yield from {outcome.value, float(outcome.amounts.values[outcome.members[0]])}
    else:
        values = calculator.amounts(quantity.of, query.axis).values
        shown = outcome.marked if query.test == "count" else outcome.members
        if query.test == "count":
            yield outcome.number
        yield from values[shown[-1:]].tolist()

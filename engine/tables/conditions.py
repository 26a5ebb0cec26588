"""Which of a claim's figures may be a mark that members meet, and which a count of them."""

from collections.abc import Iterator
from itertools import product

from engine.language.table_figures import at_least, exactly
from engine.language.value import Value
from engine.tables.candidates import EITHER_WAY, Candidates
from engine.tables.dimensions import Dimension
from engine.tables.phrases import member_kind
from engine.tables.queries import Direction, Quantity


def conditions(single: Candidates, quantity: Quantity) -> Iterator[tuple[Direction, Value | None]]:
    """What a member may have to meet: a bound, a rise or fall, or both. Or only to have rows."""
    is_signed = quantity.operation in ("difference", "step")
    if is_signed or (not quantity.operation and single.has_negatives):
        yield from ((direction, None) for direction in EITHER_WAY)
    elif quantity.of.is_a_count and not quantity.operation:
        yield "", None
    directions: tuple[Direction, ...] = EITHER_WAY if quantity.is_a_change else ("",)
    if quantity.operation == "difference":
        directions = EITHER_WAY
    yield from product(directions, _marks(single))


def _marks(single: Candidates) -> Iterator[Value]:
    for figure in single.figures:
        if not any(lapse.start <= figure.start < lapse.end for lapse in single.claim.lapses):
            yield figure
            if not (figure.hedge or figure.is_bound):
                yield at_least(figure, figure.number)


def counts_of(single: Candidates, axis: Dimension) -> Iterator[Value]:
    """The figures that may say how many members: "five", "six months", "most" or "a third"."""
    for figure in single.figures:
        is_whole = 0 <= figure.number <= len(axis.labels) and not figure.number % 1
        is_of_periods = figure.kind == "time" and figure.unit.startswith(member_kind(axis))
        is_a_fraction = single.claim.word_after(figure.end) == "of" or figure.text.isalpha()
        if is_of_periods or {"count": is_whole, "share": is_a_fraction}.get(figure.kind):
            yield figure


def run_lengths(single: Candidates) -> list[Value]:
    """The five of "five years in a row" and of "a fifth straight year"."""
    claim = single.claim
    ordinals = [exactly(rank.number, rank.start, rank.end) for rank in claim.ranks]
    figures = (figure for figure in single.figures if figure.kind in ("count", "time"))
    counts = [figure for figure in figures if figure.kind == "time" or not figure.number % 1]
    return [*ordinals, *counts][:2] if "run" in claim.cues else []

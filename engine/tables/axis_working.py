"""The workings of rankings, trends and counts, with their charts."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.domain.computed import Chart, ChartPoint
from engine.tables import phrases
from engine.tables.cells import Cells
from engine.tables.dimensions import Dimension
from engine.tables.phrases import listed, member_kind, member_name, plural
from engine.tables.search import Result
from engine.tables.shown import MOST_NAMED, Working, shown, title_of

MOST_BARS, MOST_POINTS, LEADERS = 10, 400, 3
CHANGED = {"up": "rose", "down": "fell"}
SIGNED = {"up": "was above 0", "down": "was below 0"}


def rank_working(result: Result, axis: Dimension) -> Working:
    """The subject's place, and those at the head of the ranking."""
    query, outcome = result.query, result.outcome
    members, (subject,) = outcome.members.tolist(), outcome.marked.tolist()
    end = "highest" if query.direction == "up" else "lowest"
    place = f"{phrases.placed(outcome.number, end)} of {len(members):,}"
    said = f"{_named(result, axis, [subject])} is {place}"
    leaders = members[: max(LEADERS, min(query.rank.number, MOST_NAMED))]
    others = [code for code in leaders if code != subject]
    lead = "Then" if outcome.number == 1 else f"The {end}:"
    named = _named(result, axis, others if outcome.number == 1 else leaders)
    text = f"{_title(result, axis)}: {said}. {lead} {named}."
    if axis.kind == "label" and axis.totals and not query.quantity.of.on(axis):
        text += f" Totals and groups, such as {member_name(axis, min(axis.totals))}, are left out."
    chart = _chart(result, axis, [*dict.fromkeys([*members[: MOST_BARS - 1], subject])], [subject])
    return Working(text, said, [*_cells(result, axis, [subject, *others])], chart)


def tally_working(result: Result, axis: Dimension) -> Working:
    """How many members meet the condition, with those that do or else those that break it."""
    query, outcome = result.query, result.outcome
    members, meeting = outcome.members.tolist(), outcome.marked.tolist()
    figure, kind = query.figure.text if query.figure else "", plural(member_kind(axis))
    if query.quantity.is_a_change:
        meets = f"{CHANGED[query.direction]} by {figure}".removesuffix(" by ")
    else:
        meets = f"was {figure}" if figure else SIGNED.get(query.direction, "was at least 1")
    said = f"it {meets} in {len(meeting):,} of {len(members):,} {kind}"
    if query.test == "streak":
        said = f"the run of {kind} in which it {meets} is {outcome.number}"
    breaking = sorted(set(members) - set(meeting)) if query.test in ("all", "streak") else []
    named = _foremost(result, axis, breaking or meeting, MOST_NAMED)
    text = f"{_title(result, axis, is_a_step_named=False)}: {said}."
    if named:
        lead = "Exceptions" if breaking else "Those"
        lead += " include" if len(breaking or meeting) > len(named) else " are"
        text += f" {lead} {_named(result, axis, named)}."
    cells = _cells(result, axis, named or _foremost(result, axis, members, MOST_NAMED))
    chart = _chart(result, axis, _foremost(result, axis, members, MOST_BARS), named)
    return Working(text, said, [*cells], chart)


def _foremost(result: Result, axis: Dimension, codes: Sequence[int], count: int) -> list[int]:
    """The latest periods, or the largest members."""
    if axis.periods:
        return list(codes[-count:])
    return sorted(codes, key=lambda code: -result.outcome.amounts.values[code])[:count]


def _title(result: Result, axis: Dimension, *, is_a_step_named: bool = True) -> str:
    """What each member's figure is of."""
    quantity = result.query.quantity
    own = quantity.of.without(*(link for link in quantity.of.on(axis) if not link.period))
    stretch = phrases.stretch(quantity) if quantity.is_a_change else ""
    text = title_of(own, result.search.calculator, axis, is_dated=not stretch)
    if quantity.is_a_change:
        is_named = stretch or is_a_step_named
        change = stretch or f" on the {member_kind(axis)} before"
        return f"{text}, change{change}" if is_named else text
    link = "as a share of" if quantity.operation == "share" else "less"
    return f"{text}, {link} {phrases.other_measure(quantity)}" if quantity.against else text


def _shown(result: Result, code: int) -> str:
    value, unit = float(result.outcome.amounts.values[code]), result.outcome.amounts.unit
    sign = "+" if result.query.quantity.is_a_change and value > 0 else ""
    return sign + shown(value, unit)


def _named(result: Result, axis: Dimension, codes: Sequence[int]) -> str:
    return listed([f"{member_name(axis, code)} ({_shown(result, code)})" for code in codes])


def _cells(result: Result, axis: Dimension, codes: Sequence[int]) -> Iterator[Cells]:
    """Each member's cells, and for a step those of the period before."""
    quantity = result.query.quantity
    for code in codes:
        wanted = [code - 1, code] if "step" in quantity.operation else [code]
        for side in reversed(quantity.sides):
            cells = result.search.calculator.cells(side, axis)
            yield cells.where(np.isin(cells.along(axis), wanted))


def _chart(
    result: Result, axis: Dimension, bars: Sequence[int], marked: Sequence[int]
) -> Chart | None:
    codes = sorted(result.outcome.members.tolist()) if axis.periods else bars
    if not 2 < len(codes) <= MOST_POINTS:
        return None
    values = result.outcome.amounts.values
    points = tuple(
        ChartPoint(
            member_name(axis, code), float(values[code]), _shown(result, code), code in marked
        )
        for code in codes
    )
    return Chart("trend" if axis.periods else "ranking", _title(result, axis), points)

"""Whether a table bears out a query on a single figure, or on a single row."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.language.table_labels import OUTGOING
from engine.tables.amounts import Amounts, Calculator
from engine.tables.dimensions import Codes
from engine.tables.links import MOST_OF_A_LABEL
from engine.tables.queries import Link, Query, Selection
from engine.tables.units import Match, match

SIGNS = {"up": 1, "down": -1}
# Two figures are "the same" within the first of these shares, and plainly not beyond the second.
SAME, DIFFERENT = 0.02, 0.08


@dataclass(frozen=True)
class Outcome:
    """Whether the table agrees with a query. None is too near to call, or a `gap` in the table.

    `value` is the quantity, or the subject's. `members` are those of the axis that were weighed,
    in their order, and `marked` the subject or those that meet the condition. `number` is the
    subject's rank or the count. `matches` compare the claim's figures, by their roles.
    """

    agrees: bool | None
    value: float = math.nan
    amounts: Amounts = field(default_factory=lambda: Amounts(np.zeros(0)))
    members: Codes = field(default_factory=lambda: np.zeros(0, int))
    marked: Codes = field(default_factory=lambda: np.zeros(0, int))
    number: int = 0
    matches: Mapping[str, Match] = field(default_factory=dict)
    gap: Link | None = None

    @property
    def is_comparable(self) -> bool:
        """Whether each of the claim's figures is in a unit that the table's could be in."""
        return all(found.is_comparable for found in self.matches.values())


def all_agree(results: Iterable[bool | None]) -> bool | None:
    """False if any is, and else None if any is."""
    found = set(results)
    return False if False in found else None if None in found else True


def figure_outcome(query: Query, calculator: Calculator) -> Outcome | None:
    """The outcome of a level, a change, a comparison or a share."""
    quantity, figure, facts = query.quantity, query.figure, calculator.facts
    amounts, sides = calculator.quantity(quantity), quantity.sides
    if math.isnan(value := float(amounts.values[0])):
        empty = [side for side in sides if not len(calculator.cells(side).rows)]
        dated = [(side, link) for side in empty for link in side.of_kind("time")]
        gaps = [link for side, link in dated if len(calculator.cells(side.without(link)).rows)]
        return Outcome(None, gap=gaps[0]) if gaps else None
    if quantity.of.how == "any" and figure:
        values = calculator.cells(quantity.of).values
        value = float(values[np.argmin(abs(values - figure.number))])
    levels = [calculator.amounts(side) for side in sides]
    matches = {
        role: match(claimed, float(level.values[0]), level, facts)
        for role, claimed, level in zip(("level", "base"), query.levels, levels, strict=False)
        if claimed
    }
    if figure:
        is_a_size = query.direction or (quantity.against and figure.number >= 0)
        matches["figure"] = match(figure, abs(value) if is_a_size else value, amounts, facts)
    is_money = facts.has_money and levels[0].unit != "%"
    goes = _goes(query, value, [float(level.values[0]) for level in levels], is_money=is_money)
    agrees = all_agree([goes, *(found.agrees for found in matches.values())])
    if amounts.is_partial and not _is_settled_by_a_part(query, value, agrees):
        return Outcome(None, value, amounts, matches=matches, gap=query.periods[-1])
    return Outcome(agrees, value, amounts, matches=matches)


def _goes(query: Query, value: float, levels: list[float], *, is_money: bool) -> bool | None:
    """Whether the quantity goes in the query's direction, if that has one."""
    if query.direction == "same":
        apart = abs(levels[0] - levels[-1]) / (max(map(abs, levels)) or 1)
        return True if apart <= SAME else False if apart > DIFFERENT else None
    if not (sign := SIGNS.get(query.direction)):
        return True
    if len(levels) < 2 or max(levels) >= 0 or not is_money:
        return sign * value > 0
    # A cost in brackets that has grown has also fallen, and a claim may put it either way.
    is_by_size = sign * (levels[1] - levels[0]) > 0
    is_a_cost = any(OUTGOING.search(link.name) for link in query.quantity.of.links)
    return is_by_size == is_a_cost or bool(query.figure) or None


def _is_settled_by_a_part(query: Query, value: float, agrees: bool | None) -> bool:
    """A sum of some of a period's rows can only grow."""
    figure, quantity = query.figure, query.quantity
    if not figure or quantity.operation or quantity.of.how != "sum" or query.direction:
        return False
    return figure.means[1] == math.inf if agrees else value > figure.tolerates[1]


def row_outcome(query: Query, subject: Link, calculator: Calculator) -> Outcome | None:
    """Some row has every link, or else the subject's few rows show what is so instead."""
    own = Selection(query.quantity.of.links, "sum")
    if len(rows := calculator.cells(own.and_also(subject)).rows):
        return Outcome(True, members=rows)
    rows = calculator.cells(Selection((*own.of_kind("measure"), subject), "sum")).rows
    # A label that is linked only in part may be the wrong one, so its row refutes nothing.
    is_plain = all(link.precision > MOST_OF_A_LABEL for link in query.links)
    return Outcome(False, members=rows) if len(rows) and is_plain else None

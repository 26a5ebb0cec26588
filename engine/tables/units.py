"""Compares a claim's figure with a table's, in the same unit and scale."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.domain.tables import SCALE_FACTORS, is_currency
from engine.language.numerals import any_of, unit_of
from engine.language.table_labels import spelled_out
from engine.language.value import Value
from engine.language.vocabulary import CURRENCY_SIGNS, SCALES, UNITS
from engine.tables.amounts import ROWS, Amounts
from engine.tables.cells import Figures
from engine.tables.facts import TableFacts

MONEY = frozenset(CURRENCY_SIGNS.values())
SCALE_WORD = re.compile(r"(?:thousand|million|billion|trillion|bn|mn|(?<=\d)[kmb])\b", re.I)
UNIT_WORD = re.compile(rf"(?<![\w$£€])(?:{any_of(unit for unit in UNITS if len(unit) > 1)})\b")
SHORT_SCALES = {"m": 1e6, "b": 1e9}
# A table that states no scale is taken to be in the claim's, where the two are this near.
NEAR_ENOUGH = 30


class Match(NamedTuple):
    """How a claimed figure stands to the table's, once that is multiplied by `factor`.

    `distance` is the logarithm of their ratio. `unit_fit` is 1 where both name one unit, 0 where
    either names none, and less where the table should have. `assumed` is a scale taken on trust.
    """

    agrees: bool | None
    is_comparable: bool = True
    factor: float = 1.0
    distance: float = 0.0
    unit_fit: float = 0.0
    assumed: str = ""


UNLIKE = Match(None, is_comparable=False)


def match(figure: Value, value: float, amounts: Amounts, facts: TableFacts | None = None) -> Match:
    """Whether the table's value bears the figure out. `facts` shows if its shares are fractions."""
    if not (conversion := _conversion(figure, amounts.unit or _stated_unit(figure, facts))):
        return UNLIKE
    if figure.kind == "share" and not (amounts.unit or amounts.may_be_percent):
        return UNLIKE
    if figure.kind in MONEY and not amounts.unit and facts and not facts.has_money:
        return UNLIKE
    (factor, fit), assumed = conversion, ""
    if (
        figure.kind in ("share", "points")
        and not amounts.unit
        and facts
        and (facts.matrix.has_fractions or (amounts.may_be_fraction and figure.number > 1))
    ):
        factor = 100.0
    written = SCALE_WORD.search(figure.text)
    if written and not amounts.is_scaled:
        scale = (SCALES | SHORT_SCALES)[written[0].lower()]
        if 1 / NEAR_ENOUGH < abs(value * factor * scale / (figure.number or 1)) < NEAR_ENOUGH:
            factor *= scale
            assumed = next(name for name, size in SCALE_FACTORS.items() if size == scale)
    agrees = figure.admits(value * factor)
    if agrees is False and not written and amounts.is_scaled and not figure.is_bound:
        # A cell's own digits, without the scale above them, are no plain error.
        bare = (value * factor / size for size in (1e3, 1e6, 1e9))
        is_as_printed = any(math.isclose(size, figure.number, rel_tol=1e-6) for size in bare)
        agrees = None if is_as_printed else False
    if agrees is False and written and not (amounts.is_scaled or assumed or figure.is_bound):
        # The same digits in a table that gives no scale may well be in thousands.
        agrees = None if any(figure.admits(value * factor * size) for size in (1e3, 1e6)) else False
    tiny = 1e-3 * abs(figure.number) + 1e-9
    distance = abs(math.log((abs(value * factor) + tiny) / (abs(figure.number) + tiny)))
    return Match(agrees, True, factor, distance, fit, assumed)


def meeting(figure: Value, values: Figures) -> NDArray[np.bool_]:
    """Which of the values the figure is true of."""
    return (figure.means[0] <= values) & (values <= figure.means[1])


def _stated_unit(figure: Value, facts: TableFacts | None) -> str:
    """A unit of the figure's kind that the table's titles name, such as "GWh"."""
    if not facts or figure.kind in ("count", "share", "points", "time", *MONEY):
        return ""
    texts = [*facts.context, *(facts.measures.names if facts.measures.count == 1 else ())]
    named = (found[0] for found in UNIT_WORD.finditer(" ".join(texts).lower()))
    return next((unit for unit in named if unit_of(unit)[0] == figure.kind), "")


def _conversion(figure: Value, unit: str) -> tuple[float, float] | None:
    """The factor from the table's unit to the figure's, and their fit. None if they are unlike."""
    kind = figure.kind
    if "times" in (kind, unit):
        return (1.0, 1.0) if kind == unit else None
    if unit == ROWS:
        return (1.0, 1.0) if kind == "count" and not figure.number % 1 else None
    if unit in ("%", "points", "percentage points"):
        own = "share" if unit == "%" else "points"
        fits = {own: 1.0, "count": -1.0} | ({"share": -0.5} if own == "points" else {})
        return (1.0, fits[kind]) if kind in fits else None
    if is_currency(unit):
        own = CURRENCY_SIGNS.get(unit.lower(), "dollars" if unit.endswith("$") else "")
        is_alike = kind == own or (kind in MONEY and not own)
        return (1.0, 1.0) if is_alike else (1.0, -0.5) if kind == "count" else None
    own, size = unit_of(" ".join(spelled_out(unit.lower()).split()))
    if own == kind != "count":
        return size, 1.0
    if kind in ("share", "points"):
        return None if unit else (1.0, -1.0 if kind == "share" else 0.0)
    if kind == "count" or kind in MONEY:
        return (1.0, 0.0) if kind == "count" else (1.0, -0.3) if own == "count" else None
    return (unit_of(figure.unit)[1], -0.5) if own == "count" else None

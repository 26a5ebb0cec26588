"""How far a figure may be off, going by its own precision and its hedge."""

import math
from typing import NamedTuple

from engine.language.value import Interval

HAIR = 1e-9
BOUNDS = ("above", "from", "well over", "below", "to", "well under")

# Each pair is how far a figure may be off and still be right, and how far off it is plainly wrong,
# as shares of it. They were set on the table claims of newsroom-train.
ROUND_FIGURE, ROUND_SHARE = (0.015, 0.04), (0.025, 0.06)
FRACTION, HEDGED_FRACTION = (0.06, 0.15), (0.08, 0.2)
HEDGED_BY_DIGITS = {1: (0.06, 0.2), 2: (0.05, 0.12)}
HEDGED_AND_PRECISE = (0.025, 0.08)
# "2 million" does not stretch to 1.5 million, though "2 percent" does to 2.4.
WIDEST_ROUNDING, WIDEST_FOR_A_SHARE = 0.1, 0.25
# "Well over" is further over than this.
CLEAR_MARGIN = 0.03


class Leeway(NamedTuple):
    """A figure is right within `near` of the truth, and plainly wrong beyond `far`."""

    near: float
    far: float


def leeway_of_digits(digits: str, size: float, kind: str, hedge: str) -> Leeway:
    """For a number that is written in these digits, each unit of which is worth `size`."""
    whole, _, decimals = digits.partition(".")
    number, step = float(digits) * size, size * 10.0 ** -len(decimals)
    significant = (whole + decimals).lstrip("0") if decimals else whole.strip("0")
    zeros = 0 if decimals else len(whole) - len(whole.rstrip("0"))
    slack = (0.0, 0.0)
    if hedge:
        slack = HEDGED_BY_DIGITS.get(len(significant), HEDGED_AND_PRECISE)
        step *= 10**zeros
    elif zeros and kind == "share":
        slack = ROUND_SHARE
    elif len(significant) <= 2 and (zeros >= 2 or (zeros and size >= 1e6 and kind != "time")):
        slack = ROUND_FIGURE
    elif zeros >= 3:
        step *= 1000
    widest = WIDEST_FOR_A_SHARE if kind in ("share", "points") and not zeros else WIDEST_ROUNDING
    half_step = step / 2 - HAIR * max(1.0, number)
    near, far = leeway_of_share(number, kind, slack)
    rounding = min(half_step, number * widest)
    return Leeway(max(near, rounding), max(far, rounding if zeros else half_step))


def leeway_of_share(number: float, kind: str, slack: tuple[float, float]) -> Leeway:
    """The slack as amounts. A share of nine in ten is no vaguer than one of a half."""
    base = min(number, 50.0) if kind == "share" and number <= 100 else number
    return Leeway(base * slack[0], base * slack[1])


def intervals(
    number: float, hedge: str, below: Leeway, above: Leeway | None = None
) -> tuple[Interval, Interval]:
    """What a figure means, and what it tolerates. It has as much leeway above, unless told."""
    hair, margin = HAIR * max(1.0, abs(number)), CLEAR_MARGIN * abs(number)
    above = above or below
    over, under = (number + hair, math.inf), (-math.inf, number - hair)
    at_least, at_most = (number - hair / 2, math.inf), (-math.inf, number + hair / 2)
    low, lowest = (number - max(hair, reach) for reach in below)
    high, highest = (number + max(hair, reach) for reach in above)
    return {
        "above": (over, over),
        "from": (at_least, at_least),
        "well over": ((number + margin, math.inf), over),
        "below": (under, under),
        "to": (at_most, at_most),
        "well under": ((-math.inf, number - margin), under),
        "nearly": ((low, number + hair), (lowest, high)),
        "just under": ((low, number + hair), (lowest, number + hair)),
        "just over": ((number - hair, high), (number - hair, highest)),
    }.get(hedge, ((low, high), (lowest, highest)))

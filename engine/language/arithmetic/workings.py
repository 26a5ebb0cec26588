"""A number that is quoted or worked out, and one way in which a claim's figure may come about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from engine.domain.documents import Passage
from engine.language.arithmetic.operands import Operand
from engine.language.numerals import unit_of
from engine.language.value import Interval, Value

SIGNS = {"dollars": "$", "pounds": "£", "euros": "€", "rupees": "₹", "yen": "¥"}
SCALE_NAMES = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1.0, ""))
# A source's "more than 120" is taken to be within this share of 120.
BOUND_REACH = 0.1
# How plainly the words tie the figures of a working together. One that is only possible counts
# if it gives the claim's very figure, and a guess never does.
GUESSED, POSSIBLE, LIKELY, STATED = 0.0, 0.5, 1.0, 2.0


@dataclass(frozen=True)
class Term:
    """A number, the `span` that rounding in its sources leaves open, and the `steps` to it."""

    number: float
    span: Interval
    shown: str
    operands: tuple[Operand, ...]
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Working:
    """One way to work out the claim's figure.

    `note` states the result for the model, at the offset `at` in the passage of `noted`. It is true
    whatever the claim says. `direction` is 1 or -1 where the result is a rise or a fall, and
    `measured` is what the claim's figure is held against, if that is not the result. `figures`
    words its figures, as "25 of the 82", where the model must say if they belong together.
    """

    result: Term
    note: str
    noted: Operand
    at: int
    tie: float
    direction: int = 0
    measured: Term | None = None
    correction: str = ""
    figures: str = ""

    @property
    def inputs(self) -> tuple[Passage, ...]:
        """The passages that hold its figures."""
        return tuple(dict.fromkeys(operand.passage for operand in self.result.operands))


def quoted(operand: Operand) -> Term:
    """A figure as its passage gives it. It is exact unless it is hedged or in millions."""
    value = operand.value
    span = (value.number, value.number)
    if value.is_bound:
        reach = BOUND_REACH * abs(value.number)
        span = max(value.means[0], span[0] - reach), min(value.means[1], span[1] + reach)
    elif value.hedge or (value.number >= 1e6 and value.kind != "time"):
        span = value.means
    is_as_written = value.hedge or value.kind == "count"
    shown = (
        value.text[0].lower() + value.text[1:] if is_as_written else written(value.number, value)
    )
    return Term(value.number, span, shown, (operand,))


def worked(formula: Callable[..., float], terms: Sequence[Term], like: Value, step: str) -> Term:
    """The formula's result, written in the unit of `like`.

    `step` says it in words, with a place for each term and then one for the result.
    """
    number = formula(*(term.number for term in terms))
    corners = [formula(*corner) for corner in product(*(term.span for term in terms))]
    shown = written(number, like)
    sentence = step.format(*(term.shown for term in terms), shown)
    return Term(
        number,
        (min(corners), max(corners)),
        shown,
        tuple(dict.fromkeys(operand for term in terms for operand in term.operands)),
        (*(step for term in terms for step in term.steps), sentence[0].upper() + sentence[1:]),
    )


def written(number: float, like: Value) -> str:
    """A number as a reporter would write it, in the unit of another figure."""
    if like.kind in SIGNS:
        digits = f"{number:,.2f}" if number < 1e3 and round(number, 2) % 1 else _digits(number)
        return SIGNS[like.kind] + digits
    if like.kind == "share":
        return f"{_digits(number)}%"
    if like.kind == "times":
        return f"{_digits(number)} times"
    unit = "points" if like.kind == "points" else like.unit
    digits = _digits(number / unit_of(unit)[1])
    if unit and unit_of(f"{unit.removesuffix('s')}s") == unit_of(unit):
        unit = unit.removesuffix("s") + ("" if digits == "1" else "s")
    return f"{digits} {unit}".strip()


def _digits(number: float) -> str:
    size, name = next((scale for scale in SCALE_NAMES if abs(number) >= scale[0]), (1.0, ""))
    scaled = number / size
    places = 3 if name or abs(scaled) < 0.1 else 2 if abs(scaled) < 10 else int(abs(scaled) < 100)
    digits = f"{scaled:,.{places}f}"
    return (digits.rstrip("0").rstrip(".") if places else digits) + name

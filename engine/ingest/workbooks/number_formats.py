"""Shows a number as its Excel format does, and says what the format did to it."""

import operator
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from engine.domain.tables import SCALE_FACTORS

TOKEN = re.compile(r'"[^"]*"?|[\\!_*].|\[[^\]]*\]|general|e[-+]|.', re.I | re.S)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d+(?:\.\d+)?(?:e[-+]?\d\d?)?)\]", re.I)
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq,
    "<>": operator.ne,
}  # fmt: skip
SCALE_NAMES = {factor: name for name, factor in SCALE_FACTORS.items()}
DIGITS = ("0", "#", "?")
LONGEST_FORMAT = 255
ROUNDING = Context(prec=1200, rounding=ROUND_HALF_UP)


class Shown(NamedTuple):
    """A number's text, the number that the text rounds, and the scale that it was divided by."""

    text: str
    value: float | None
    scale: str = ""


@dataclass(frozen=True)
class _Section:
    """The part of a format for one range of numbers. `whole` and `decimals` are its digits.

    `whole` is None where the number is not shown, and empty where it is shown as it is.
    """

    before: str
    whole: tuple[str, ...] | None
    decimals: str
    after: str
    is_grouped: bool
    percents: int
    thousands: int
    condition: tuple[str, float] | None


def shown_number(number: float, code: str) -> Shown:
    """The number in the format with this code. A fraction or an exponent is written out."""
    section, has_minus = _section_for(number, _sections(code[:LONGEST_FORMAT]))
    if section.whole is None:
        return Shown((section.before + section.after).strip(), None if number else 0.0)
    exact = Decimal(f"{number:.15g}").scaleb(2 * section.percents - 3 * section.thousands)
    digits = _digits(abs(exact), section) if section.whole else f"{abs(float(exact)):.15g}"
    sign = "-" if has_minus and digits.strip("0.,") else ""
    text = f"{sign}{section.before.lstrip()}{digits}{section.after}".strip()
    if any(part.strip(",. ") and part not in DIGITS for part in section.whole):
        return Shown(text, None)  # A code or a phone number.
    # Lakhs and crores are shown by printing a point among the whole digits.
    places = section.whole[::-1].index(".") if "." in section.whole else 0
    scale = SCALE_NAMES.get(10.0 ** (3 * section.thousands + places), "")
    return Shown(text, float(exact.scaleb(-places)), scale)


def _section_for(number: float, sections: tuple[_Section, ...]) -> tuple[_Section, bool]:
    """The section that shows the number, and whether a minus sign must be put before it."""
    if any(section.condition for section in sections):
        for section in sections:
            comparison, bound = section.condition or ("", 0.0)
            if not comparison or COMPARISONS[comparison](number, bound):
                is_for_negatives = comparison in ("<", "<=") and bound <= 0
                return section, number < 0 and not is_for_negatives
        return _sections("General")[0], number < 0
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], number < 0


def _digits(size: Decimal, section: _Section) -> str:
    rounded = size.quantize(Decimal(1).scaleb(-len(section.decimals)), context=ROUNDING)
    whole, _, decimals = f"{rounded:f}".partition(".")
    decimals = decimals.rstrip("0").ljust(len(section.decimals.rstrip("#?")), "0")
    parts = section.whole or ()
    whole = whole.zfill(parts.count("0"))
    if section.is_grouped:
        whole = f"{int(whole):,}"
    elif any(part not in DIGITS for part in parts):
        left, written = list(whole), list[str]()
        for part in reversed(parts):
            if left:
                written.append(left.pop() if part in DIGITS else part)
        whole = "".join([*left, *reversed(written)])
    return f"{whole}.{decimals}" if decimals else whole


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[_Section, ...]:
    groups: list[list[str]] = [[]]
    for token in TOKEN.findall(code or "General"):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    # A section with "@" is for text.
    numeric = [tokens for tokens in groups[:3] if "@" not in tokens] or [["General"]]
    return tuple(map(_section, numeric))


def _section(tokens: list[str]) -> _Section:
    conditions = [found for token in tokens if (found := CONDITION.fullmatch(token))]
    condition = (conditions[0][1], float(conditions[0][2])) if conditions else None
    places = [n for n, token in enumerate(tokens) if token in DIGITS or token.lower() == "general"]
    if not places or ({tokens[n] for n in places} == {"?"} and '"-"' in tokens):
        return _Section(
            "".join(_literal(t) for t in tokens if t != "?"), None, "", "", False, 0, 0, condition
        )
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    number, after, thousands = tokens[start:end], tokens[end:], 0
    while after[:1] in ([","], ["."]):
        thousands += after.pop(0) == ","
    point = number.index(".") if "." in number else len(number)
    whole = number[:point]
    while whole[-1:] == [","]:
        thousands += len(whole.pop())
    is_plain = any(token.lower() in ("general", "e+", "e-", "/") for token in number)
    return _Section(
        "".join(map(_literal, tokens[:start])),
        () if is_plain else tuple(_literal(token) for token in whole or "#" if token != ","),
        "".join(token for token in number[point:] if token in DIGITS),
        "".join(map(_literal, after)),
        "," in whole,
        min(tokens.count("%"), 1),
        thousands,
        condition,
    )


def _literal(token: str) -> str:
    """What a token prints. Padding, colours and conditions print nothing."""
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    if token[0] in "_*" and len(token) > 1:
        return ""
    return token[1:] if token[0] in "\\!" and len(token) > 1 else token.strip('"')

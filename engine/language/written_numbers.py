"""Figures that stand alone in a cell, with their sign, unit, scale and footnote mark."""

import re
from typing import NamedTuple

from engine.domain.superscripts import RAISED
from engine.language.measures import (
    CURRENCY,
    SCALE_WORDS,
    UNIT_WORDS,
    currency_named,
    scale_named,
    unit_named,
)
from engine.language.table_words import MARK

LONGEST_FIGURE = 60
_GROUPED = r"[1-9]\d{0,2}(?:[' ]\d{3})+"
ENGLISH = re.compile(
    rf"(?:\d*|[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|{_GROUPED})(?:\.\d+)?"
)
CONTINENTAL = re.compile(rf"(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+|{_GROUPED})(?:,\d+)?")
FIGURE = re.compile(
    rf"""(?P<first_mark>[{RAISED}*†‡]+\ ?)?(?P<bound>[<>≤≥~])?\ ?
    (?P<outer>[-+(]{{0,2}})\ ?(?P<currency>{CURRENCY})?\ ?(?P<inner>[-+(]?)\ ?
    (?P<digits>\.?[0-9](?:[0-9.,'\ ]*[0-9])?)
    (?P<exponent>e[-+][0-9]{{1,3}}|(?-i:e[0-9][0-9]?))?(?:\ ?/-)?
    \ ?(?P<close>\)?)\ ?
    (?:(?P<scale>(?:{SCALE_WORDS})s?|k|(?(currency)[mb]|(?-i:m)))\b\.?)?\ ?
    (?:(?P<percent>%|per\ ?cent)|(?P<last_currency>{CURRENCY})
      |(?P<unit>(?!(?-i:G)\b)(?:{UNIT_WORDS})))?
    \ ?(?P<end>[-)]?)(?P<mark>(?:\ ?(?:{MARK}|!)){{0,4}}|\ [per])""",
    re.I | re.X,
)
PLAIN_DECIMAL = re.compile(r"[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})")
ONE_SPELLING = str.maketrans("−–‐‑’０１２３４５６７８９．，－％", "----'0123456789.,-%")


class WrittenNumber(NamedTuple):
    """A figure's parts. `english` and `continental` are its digits as 1234.5, if read that way.

    `sign` is "-", "+", a bound such as "<", or "(" for brackets. A `scale` of "m" may be metres.
    """

    english: str
    continental: str
    sign: str = ""
    unit: str = ""
    scale: str = ""
    mark: str = ""


def written_number(text: str) -> WrittenNumber | None:
    """The parts of a text that is one figure and no more."""
    if len(text) > LONGEST_FIGURE:
        return None
    if text.isascii() and text.isdigit():
        return WrittenNumber(text, text)
    if PLAIN_DECIMAL.fullmatch(text):
        return WrittenNumber(text, "")
    if not (found := FIGURE.fullmatch(text.translate(ONE_SPELLING))):
        return None
    digits, marks = found["digits"], (found["first_mark"] or "").strip() + found["mark"]
    english = re.sub("[,' ]", "", digits) if ENGLISH.fullmatch(digits) else ""
    continental = re.sub("[.' ]", "", digits) if CONTINENTAL.fullmatch(digits) else ""
    opening, closing = found["outer"] + found["inner"], found["close"] + found["end"]
    is_power = digits == "10" and marks[:1] in tuple("²³⁴⁵⁶⁷⁸⁹⁻")
    if is_power or not (english or continental) or opening.count("(") != closing.count(")"):
        return None
    signs = (sign for sign in "-+(" if sign in opening + closing)
    currency = found["currency"] or found["last_currency"]
    unit = currency_named(currency) if currency else unit_named(found["unit"] or "")
    scale = found["scale"] or ""
    if scale.lower() == "cr" and unit != "₹" and (unit or scale.isupper()):
        return None  # A credit, and not a crore.
    exponent = (found["exponent"] or "").lower()
    return WrittenNumber(
        english and english + exponent,
        continental and continental.replace(",", ".") + exponent,
        (found["bound"] or "") + next(signs, ""),
        "%" if found["percent"] else unit,
        scale if scale == "m" and not currency else scale_named(scale),
        f" {marks}" if marks[:1].isalpha() or marks.startswith(("[", "(")) else marks,
    )

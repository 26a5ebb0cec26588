"""Raised marks as a model must read them. Its tokeniser would turn 48³ into 483."""

import re
import unicodedata

from engine.domain.superscripts import ORDINAL_ENDINGS, RAISED

MARK = re.compile(f"[{RAISED}]+(?:,[{RAISED}]+)*")
EXPONENT = "⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}"
POWER = re.compile(rf"(?<![\w.,$£€])(10|2)({EXPONENT})(?![{RAISED}])")
# A unit of length or time, or a variable. After "£5m", the "m" is a million.
TAKES_A_POWER = re.compile(
    r"(?P<money>[$£€][\d.,]+ ?m)$|(?<![^\W\d])(?<!['’])(?:[kcmdnµμ]?m|ft|yd|mi|mc|[b-zR])$"
)
CHARGE_OR_INVERSE = re.compile("⁻[¹²³]|[²³⁴]?[⁺⁻]")
LONGEST_BASE = 24


def without_footnote_marks(text: str) -> str:
    """The text less its footnote marks. Powers such as 10⁶ and units such as km² stay."""
    return MARK.sub(_kept, text)


def with_plain_powers(text: str) -> str:
    """The text with 10⁶ written as 10^6."""
    return POWER.sub(lambda power: f"{power[1]}^{_lowered(power[2])}", text)


def for_tokeniser(text: str) -> str:
    """The text with no raised mark that could run into a figure."""
    return with_plain_powers(without_footnote_marks(text))


def _kept(mark: re.Match[str]) -> str:
    text, start, end = mark.string, mark.start(), mark.end()
    before, after = text[max(0, start - LONGEST_BASE) : start], text[end : end + 1]
    if before[-1:].isdecimal() and _lowered(mark[0]) in ORDINAL_ENDINGS:
        return _lowered(mark[0])
    if after in ("⁄", "/") and text[end + 1 : end + 2] in tuple("₁₂₃₄₅₆₇₈₉"):
        return f" {mark[0]}"  # A fraction.
    if before[-1:].isalpha() and after.isalpha() and _lowered(mark[0]).isalpha():
        return mark[0]  # A sound in a pronunciation.
    is_power = any(power.end() == end for power in POWER.finditer(text, max(0, start - 2), end))
    base = TAKES_A_POWER.search(before)
    is_unit = base and not base["money"] and mark[0] in ("²", "³")
    if is_power or is_unit or (before[-1:].isalpha() and CHARGE_OR_INVERSE.fullmatch(mark[0])):
        return mark[0]
    return " " if before[-1:].isdecimal() and after.isalnum() else ""


def _lowered(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).replace("−", "-")

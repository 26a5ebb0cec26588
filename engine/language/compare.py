"""Does the arithmetic that a language model cannot, between a statement and a passage.

Each comparison is plain arithmetic, true whatever the figures are about. It is written into the
passage as a remark, and the pair encoder decides whether that figure is the claim's subject.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.language.dates import MONTHS
from engine.language.limits import judge_in_context
from engine.language.multiples import find_multiples, is_a_verb
from engine.language.quantities import find_values
from engine.language.value import Value
from engine.language.words import stems

CONTEXT_CHARACTERS = 45

RISE = re.compile(
    r"\b(?:rose|ris(?:e|es|en|ing)|increas\w+|gr[eo]w\w*|climb\w*|jump\w*|soar\w*|surg(?:e|ed)"
    r"|(?:went|gone|is|are|was|were) up|higher)\b",
    re.I,
)
FALL = re.compile(
    r"\b(?:fell|fall\w*|decreas\w+|declin\w+|drop\w*|shr[aiu]nk|plung\w+|reduc\w+|cut"
    r"|(?:went|gone|is|are|was|were) down|lower)\b",
    re.I,
)
COMPARATIVE = re.compile(r"\b(?:more|less|\w+er)\b.{0,40}\bthan\s+\D", re.I)
SENTENCE = re.compile(r".+?(?:[.?!](?= [A-Z\d])|$)")
PART_OF = re.compile(r"(?:\s+[^\W\d]+){0,2}\s+of\s+(?:[^\W\d]+(?:'s)?\s+){0,2}", re.I)
OF_THE = re.compile(r"\b(?:of|among)\s+(?:[^\W\d]+(?:'s)?\s+){0,2}$", re.I)


@dataclass(frozen=True)
class Comparison:
    """One piece of arithmetic on a passage.

    `agrees` is None where the remark informs without settling anything.
    """

    at: int
    subject: str
    remark: str
    agrees: bool | None
    is_literal: bool = False

    @property
    def figure(self) -> str:
        """The first figure compared, by which the passage that it came from is known."""
        return re.split(" (?:to|of) ", self.subject)[0]

    def __str__(self) -> str:
        return f"{self.subject}, {self.remark}"


def compare(statement: str, passage: str) -> list[Comparison]:
    """The comparisons of the statement's figures, changes and order with the passage's."""
    found = find_values(passage)
    claimed = find_values(statement)
    topical = _on_topic(statement, passage, found)
    change = _change(statement, claimed, passage, topical)
    comparisons = [change] if change else []
    levels = [value for value in claimed if not (change and _is_amount_of_change(statement, value))]
    comparisons += _figures(statement, levels, passage, found)
    if not comparisons and COMPARATIVE.search(statement):
        comparisons += _order(topical)
    return sorted(comparisons, key=lambda comparison: comparison.at)


def with_remarks(passage: str, comparisons: Sequence[Comparison]) -> str:
    """The passage with each comparison's remark after its figure, for the encoder alone."""
    for comparison in reversed(comparisons):
        if not comparison.is_literal:
            passage = f"{passage[: comparison.at]} ({comparison.remark}){passage[comparison.at :]}"
    return passage


def _on_topic(statement: str, passage: str, found: Sequence[Value]) -> list[Value]:
    """The values in the sentences that share the most words with the statement."""
    wanted = stems(statement)
    shared = {match.span(): len(wanted & stems(match[0])) for match in SENTENCE.finditer(passage)}
    spans = [span for span, count in shared.items() if 2 * count >= max(shared.values())]
    return [value for value in found if any(start <= value.start < end for start, end in spans)]


def _remark(agrees: bool, claimed: str) -> str:
    first, space, rest = claimed.partition(" ")
    claimed = claimed if first in MONTHS else first.lower() + space + rest
    return f"so {claimed}" if agrees else f"not {claimed}"


def _figures(
    statement: str, claimed: Sequence[Value], passage: str, found: Sequence[Value]
) -> Iterator[Comparison]:
    """Pairs each claimed figure with at most one in the passage, likeliest pairs first."""
    found = [*found, *_shares(passage, found)]
    pairings = [
        (fit, value, other)
        for value in claimed
        for rivals in [[other for other in found if other.kind == value.kind != "day"]]
        for other in rivals
        if (fit := _fit(statement, value, passage, other, len(rivals))) is not None
    ]
    paired_claimed, paired_found = set(), set()
    for _, value, other in sorted(pairings, key=lambda pairing: -pairing[0]):
        if value in paired_claimed or other in paired_found:
            continue
        paired_claimed.add(value)
        paired_found.add(other)
        if _is_literal(value, other):
            yield Comparison(other.end, other.text, "as claimed", True, is_literal=True)
        elif (agrees := judge_in_context(statement, value, passage, other)) is not None:
            yield Comparison(other.end, other.text, _remark(agrees, value.text), agrees)


def _is_literal(value: Value, other: Value) -> bool:
    if value.kind == "date" and not other.is_bound:
        return value.text.lower() in other.text.lower()
    return value.text.lower() == other.text.lower()


def _fit(statement: str, value: Value, passage: str, other: Value, rivals: int) -> float | None:
    """How likely it is that two figures measure one thing. None where they plainly do not."""
    fit = 3.0 * len(value.counted & other.counted)
    fit += len(stems_around(statement, value) & stems_around(passage, other))
    if _is_literal(value, other):
        return fit + 20
    if not value.is_bound and value.judge(other):
        return fit + 10
    if value.kind == "date":
        # Another year is more often another event than a contradiction.
        return fit if value.is_bound else None
    if value.kind == "count" and not fit and rivals > 1:
        return None
    return fit - abs(math.log((abs(value.number) + 1) / (abs(other.number) + 1)))


def stems_around(text: str, value: Value) -> set[str]:
    """The stems of the words on each side of a figure."""
    before = text[max(0, value.start - CONTEXT_CHARACTERS) : value.start]
    return stems(f"{before} {text[value.end : value.end + CONTEXT_CHARACTERS]}")


def _shares(passage: str, found: Sequence[Value]) -> Iterator[Value]:
    """ "30 of the 120 seats" and "of the 120 seats, 30", as shares."""
    figures = [value for value in found if value.kind not in ("date", "day", "share")]
    for first, second in pairwise(figures):
        if PART_OF.fullmatch(passage, first.end, second.start):
            part, whole = first, second
        elif OF_THE.search(passage, max(0, first.start - 40), first.start):
            part, whole = second, first
        else:
            continue
        if part.kind == whole.kind and 0 <= part.number < whole.number:
            share = 100 * part.number / whole.number
            text = f"{part.text} of {whole.text} is {share:.3g}%"
            if not (part.is_bound or whole.is_bound):
                yield _exactly(replace(second, text=text, kind="share"), share)


def _exactly(value: Value, number: float) -> Value:
    return replace(value, number=number, means=(number, number), is_bound=False)


def _is_amount_of_change(statement: str, value: Value) -> bool:
    before = statement[: value.start].lower().split()[-1:]
    if value.kind in ("date", "day") or before in (["to"], ["from"]):
        return False
    return before == ["by"] or value.kind in ("share", "points")


def _change(
    statement: str, claimed: Sequence[Value], passage: str, found: Sequence[Value]
) -> Comparison | None:
    multiple = next(filter(is_a_verb, find_multiples(statement)), None)
    rises = bool(RISE.search(statement))
    if not (multiple or rises or FALL.search(statement)):
        return None
    if not (ends := _before_and_after(claimed, passage, found)):
        return None
    old, new = ends
    ratio = new.number / old.number
    percent, difference = abs(ratio - 1) * 100, abs(new.number - old.number)
    remark = (
        "no change" if ratio == 1 else "a rise, not a fall" if ratio > 1 else "a fall, not a rise"
    )
    agrees: bool | None = None
    amounts = [value for value in claimed if _is_amount_of_change(statement, value)]
    if multiple:
        agrees = multiple.admits(ratio)
        remark = f"{ratio:.3g} times as much"
        remark += "" if agrees is None else f", {_remark(agrees, multiple.text)}"
    elif amounts and ratio != 1 and rises == (ratio > 1):
        amount = amounts[0]
        sizes = [percent] if amount.kind == "share" else []
        if amount.kind == old.kind or (amount.kind, old.kind) == ("points", "share"):
            sizes.append(difference)
        judged = [amount.judge(_exactly(new, size)) for size in sizes]
        agrees = True if True in judged else None if None in judged or not judged else False
        remark = f"a {'rise' if rises else 'fall'} of {percent:.3g}%"
        remark += "" if agrees is None else f", {_remark(agrees, f'by {amount.text}')}"
    elif rises != bool(FALL.search(statement)):
        agrees = ratio != 1 and rises == (ratio > 1)
    return Comparison(max(old.end, new.end), f"{old.text} to {new.text}", remark, agrees)


def _before_and_after(
    claimed: Sequence[Value], passage: str, found: Sequence[Value]
) -> tuple[Value, Value] | None:
    dates = [value for value in found if value.kind == "date" and not value.is_bound]
    for kind in dict.fromkeys(value.kind for value in found if value.kind not in ("date", "day")):
        series = [value for value in found if value.kind == kind]
        if len(series) < 2 or any(value.is_bound or value.number <= 0 for value in series):
            continue
        if len(series) == len(dates) == len({date.number for date in dates}):
            dated = sorted(zip(dates, series, strict=True), key=lambda pair: pair[0].number)
            named = [
                value
                for date, value in dated
                if any(other.kind == "date" and other.judge(date) for other in claimed)
            ]
            if len(named) == 2:
                return named[0], named[1]
            if len(dated) == 2:
                return dated[0][1], dated[1][1]
        starts = [value for value in series if passage[: value.start].lower().endswith("from ")]
        if len(series) == 2 and len(starts) == 1:
            return starts[0], series[series[0] is starts[0]]
    return None


def _order(found: Sequence[Value]) -> Iterator[Comparison]:
    figures = [value for value in found if value.kind not in ("date", "day") and not value.is_bound]
    if len(figures) == 2 and figures[0].kind == figures[1].kind:
        first, second = figures
        if first.number != second.number:
            for figure, other in ((first, second), (second, first)):
                remark = "the higher figure" if figure.number > other.number else "the lower figure"
                yield Comparison(figure.end, figure.text, remark, None)

"""Sets one figure against another: differences, percent changes, multiples and shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.language.arithmetic import cues, ties
from engine.language.arithmetic.asked import Question
from engine.language.arithmetic.operands import Operand
from engine.language.arithmetic.workings import (
    LIKELY,
    POSSIBLE,
    STATED,
    Term,
    Working,
    quoted,
    worked,
)
from engine.language.dates import find_dates
from engine.language.value import Value

MONTHS_IN_A_YEAR = 12

Pair = tuple[Operand, Operand]


@dataclass(frozen=True)
class Contrast:
    """A figure and the `base` that it is measured from. `is_change` if that is its past self."""

    subject: Term
    base: Term
    noted: Operand
    tie: float
    is_change: bool

    @property
    def direction(self) -> int:
        """1 if the subject is the larger, and otherwise -1."""
        return 1 if self.subject.number > self.base.number else -1

    def figures(self, question: Question) -> str:
        """Its two figures in words."""
        if question.is_over_time:
            return f"from {self.base.shown} to {self.subject.shown}"
        return f"{self.subject.shown} against {self.base.shown}"


def gaps(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """The differences, percent changes and multiples that the claim's figure may be."""
    for contrast in _contrasts(question, value, operands):
        kind, figures = contrast.noted.value.kind, contrast.figures(question)
        if value.kind == "times":
            yield replace(_multiple(question, value, contrast), figures=figures)
        if value.kind == "share":
            yield replace(_percent(value, contrast), figures=figures)
        if value.kind == kind or (value.kind, kind) == ("points", "share"):
            yield replace(_difference(question, value, contrast), figures=figures)


def shares(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """Each figure as a share of a larger one, and the share that it leaves."""
    amounts = [one for one in ties.levels(operands) if one.value.kind != "share"]
    for pair in ties.like_pairs(amounts):
        part, whole = sorted(pair, key=lambda one: one.value.number)
        if part.value.number == whole.value.number:
            continue
        is_stated = ties.whole_of(part, amounts) is whole
        tie = STATED if is_stated else ties.loose_tie(question, pair, amounts)
        # "Lost a third of its value" is likelier a change, and a claim seldom gives the part too.
        if not is_stated and (question.word or part.value.text in question.statement):
            tie = min(tie, POSSIBLE)
        terms = quoted(part), quoted(whole)
        share = worked(lambda some, all_: 100 * some / all_, terms, value, "{} of {} is {}.")
        of_the = f"of the {terms[1].shown}"
        figures = f"{terms[0].shown} {of_the}"
        yield Working(share, f"{share.shown} {of_the}", part, part.value.end, tie, figures=figures)
        if is_stated:
            rest = worked(lambda some: 100 - some, [share], value, "That leaves {1}.")
            note = f"that is {share.shown}; the other {rest.shown} did not"
            end = max(part.clause_end, whole.clause_end)
            is_asked = cues.ASKS_THE_REST.search(question.statement)
            yield Working(rest, note, part, end, LIKELY if is_asked else POSSIBLE)


def _contrasts(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Contrast]:
    amounts = ties.levels(operands)
    for pair in ties.like_pairs(amounts):
        if pair[0].value.number != pair[1].value.number:
            yield from _in_order(question, value, pair, amounts)
    for change, level, other in ties.changes(operands):
        if change.value.kind != value.kind and not ties.counterpart(level, amounts):
            ends = (other, quoted(level)) if ties.is_a_start(level) else (quoted(level), other)
            yield Contrast(*ends, level, STATED, is_change=True)


def _in_order(
    question: Question, value: Value, pair: Pair, amounts: Sequence[Operand]
) -> Iterator[Contrast]:
    """The two as subject and base. Where the words leave that open, the claim has its way."""
    orders = pair, (pair[1], pair[0])
    stated = [order for order in orders if ties.counterpart(order[1], amounts) is order[0]]
    tie = STATED if stated else ties.loose_tie(question, pair, amounts)
    if question.is_over_time and ties.is_set_against_another(pair, amounts):
        tie = min(tie, POSSIBLE)
    claimed = value.number - 1 if value.kind == "times" else question.direction or 1

    def likelihood(order: Pair) -> tuple[float, bool]:
        subject, base = order
        if question.is_over_time:
            signs = 2 * (order in stated) + _lateness(subject, base)
        else:
            signs = sum(map(len, question.side_words(subject, base)))
        return signs, (subject.value.number - base.value.number) * claimed > 0

    is_from = bool(stated) and ties.is_a_start(stated[0][1])
    subject, base = stated[0] if is_from else max(orders, key=likelihood)
    is_change = is_from or (question.is_over_time and likelihood((subject, base))[0] > 0)
    yield Contrast(quoted(subject), quoted(base), subject, tie, is_change)
    if not (is_change or likelihood((subject, base))[1]):
        yield Contrast(quoted(base), quoted(subject), base, min(tie, POSSIBLE), is_change=False)


def _lateness(subject: Operand, base: Operand) -> int:
    """How many signs there are that the subject is the later figure."""
    dates = [[date.number for date in find_dates(one.clause)] for one in (subject, base)]
    is_dated_later = len(dates[0]) == len(dates[1]) == 1 and dates[0] > dates[1]
    signs = cues.LATER.search(subject.clause), cues.EARLIER.search(base.clause), is_dated_later
    return sum(map(bool, signs))


def _difference(question: Question, value: Value, contrast: Contrast) -> Working:
    working = _as_gap(contrast, value, is_percent=False)
    sentence = contrast.noted.before + contrast.noted.after
    if not (cues.MONTHLY.search(sentence) and cues.ASKS_FOR_A_YEAR.search(question.statement)):
        return working
    step = "{} a month is {} a year."
    yearly = worked(lambda monthly: MONTHS_IN_A_YEAR * monthly, [working.result], value, step)
    note = f"{working.note} a month, or {yearly.shown} a year"
    return replace(working, result=yearly, note=note, correction=f"{yearly.shown} a year")


def _percent(value: Value, contrast: Contrast) -> Working:
    return _as_gap(contrast, replace(value, kind="share"), is_percent=True)


def _as_gap(contrast: Contrast, like: Value, *, is_percent: bool) -> Working:
    rises = contrast.direction > 0
    if contrast.is_change:
        phrase = "a rise of {2}" if rises else "a fall of {2}"
        step, note = f"From {{1}} to {{0}} is {phrase}.", phrase
    else:
        phrase = "{2} more" if rises else "{2} less"
        step, note = f"{{0}} is {phrase} than {{1}}.", f"{phrase} than the {{1}}"

    def gap(subject: float, base: float) -> float:
        return contrast.direction * (subject - base) * (100 / base if is_percent else 1)

    result = worked(gap, (contrast.subject, contrast.base), like, step)
    shown = contrast.subject.shown, contrast.base.shown, result.shown
    noted = contrast.noted
    return Working(
        result,
        note.format(*shown),
        noted,
        noted.value.end,
        contrast.tie,
        contrast.direction,
        correction=phrase.format(*shown),
    )


def _multiple(question: Question, value: Value, contrast: Contrast) -> Working:
    terms = contrast.subject, contrast.base
    ratio = worked(lambda subject, base: subject / base, terms, value, "{0} is {2} {1}.")
    if question.is_a_multiplying:
        change = _percent(value, contrast)
        steps = (*change.result.steps, f"That is {ratio.shown} as much.")
        return replace(change, result=replace(change.result, steps=steps), measured=ratio)
    note, noted = f"{ratio.shown} the {contrast.base.shown}", contrast.noted
    return Working(ratio, note, noted, noted.value.end, contrast.tie)

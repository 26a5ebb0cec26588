"""Works with two dates: the time between them, an age, and which came first."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from engine.language.arithmetic import cues
from engine.language.arithmetic.asked import Question
from engine.language.arithmetic.operands import Operand
from engine.language.arithmetic.workings import (
    GUESSED,
    LIKELY,
    POSSIBLE,
    STATED,
    Term,
    Working,
    worked,
    written,
)
from engine.language.dates import find_dates
from engine.language.numerals import unit_of
from engine.language.value import Value

DAY, MONTH = unit_of("day")[1], unit_of("month")[1]
NEARLY_WHOLE, MONTHS_IN_DAYS = 0.03, 4
# Days that name no year are put in this one. Those further apart than this may lie in two.
ANY_YEAR, FURTHEST_WITHOUT_A_YEAR = 2001, 240

Dated = tuple[Term, Term]


def durations(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """The time from each date to each later one."""
    for start, end in _date_pairs(operands):
        first, last = start.operands[0], end.operands[0]
        is_of_age = cues.BIRTH.search(first.clause) and not cues.BIRTH.search(question.statement)
        if is_of_age or cues.STILL_GOING.match(last.after):
            continue
        result, tie = _time_between(start, end, value), _tie(question, first, last, operands)
        if question.names(last, [first]) and not question.names(first, [last]):
            yield Working(result, f"{result.shown} before {end.shown}", first, first.value.end, tie)
        else:
            yield Working(result, f"{result.shown} after {start.shown}", last, last.value.end, tie)


def _time_between(start: Term, end: Term, like: Value) -> Term:
    step, unit = "From {} to {} is {}.", unit_of(like.unit)[1]
    result = worked(lambda first, last: (last - first) * DAY, (start, end), like, step)
    shown = _in_words(result.number, like, is_to_the_day=start.span[0] == start.span[1])
    # "Seven years" is also said of seven years and eight months.
    least = result.span[0] if like.is_bound else result.span[0] // unit * unit
    sentence = step.format(start.shown, end.shown, shown)
    return replace(result, span=(least, result.span[1]), shown=shown, steps=(sentence,))


def _in_words(seconds: float, like: Value, *, is_to_the_day: bool) -> str:
    """In the claim's unit if it comes to a whole number of those, and else in a smaller one."""
    count = seconds / unit_of(like.unit)[1]
    if round(count) and abs(count - round(count)) < NEARLY_WHOLE:
        return written(round(count) * unit_of(like.unit)[1], like)
    months = round(seconds / MONTH)
    if months < MONTHS_IN_DAYS and (is_to_the_day or not months):
        return written(round(seconds / DAY) * DAY, replace(like, unit="days"))
    parts = zip(divmod(months, 12), ("years", "months"), strict=True)
    return " and ".join(
        written(n * unit_of(unit)[1], replace(like, unit=unit)) for n, unit in parts if n
    )


def ages(value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """The age at each date of someone whose birth a passage gives."""
    for birth, then in _date_pairs(operands):
        if cues.BIRTH.search(birth.operands[0].clause):
            size = unit_of(value.unit)[1]
            youngest = _age(birth.span[1], then.span[0])
            oldest = _age(birth.span[0], then.span[1])
            age = str(oldest) if youngest == oldest else f"{youngest} or {oldest}"
            step = f"Someone born in {birth.shown} was {age} in {then.shown}."
            if birth.span[0] == birth.span[1]:
                step = step.replace("born in", "born on")
            if then.span[0] == then.span[1]:
                step = step.replace(f"{age} in", f"{age} on")
            noted, shown = then.operands[0], f"{oldest} years" if value.unit else str(oldest)
            span, used = (youngest * size, oldest * size), (*birth.operands, noted)
            result = Term(oldest * size, span, shown, used, (step,))
            note = f"at the age of {oldest}"
            yield Working(result, note, noted, noted.value.end, STATED, correction=age)


def orders(question: Question, operands: Sequence[Operand]) -> Iterator[Working]:
    """Which came first, where each side of the claim's "before" or "after" names one date."""
    for start, end in _date_pairs(operands):
        for subject, other, direction in ((start, end, -1), (end, start, 1)):
            own, others = subject.operands[0], other.operands[0]
            if all(question.side_words(own, others)):
                word = "after" if direction > 0 else "before"
                step = f"{subject.shown} is {word} {other.shown}."
                result = Term(0, (0, 0), word, (own, others), (step,))
                note = f"{word} {other.shown}"
                yield Working(result, note, own, own.value.end, LIKELY, direction, correction=word)


def _date_pairs(operands: Sequence[Operand]) -> Iterator[Dated]:
    """Each two dates that do not overlap, the earlier first."""
    dates = [
        one for one in operands if one.value.kind in ("date", "day") and not one.value.is_bound
    ]
    for pair in combinations(dates, 2):
        years = [one.value for one in pair if one.value.kind == "date"]
        if len(years) == 1 and years[0].means[0] != years[0].means[1]:
            continue
        year = dt.date.fromordinal(int(years[0].number)).year if years else ANY_YEAR
        terms = [term for one in pair if (term := _as_days(one, year))]
        if len(terms) == 2:
            start, end = sorted(terms, key=lambda term: term.number)
            is_sure = len(years) == 2 or end.number - start.number <= FURTHEST_WITHOUT_A_YEAR
            if start.span[1] < end.span[0] and is_sure:
                yield start, end


def _as_days(operand: Operand, year: int) -> Term | None:
    value = operand.value
    dated = value if value.kind == "date" else find_dates(f"{value.text} {year}")[0]
    if dated.kind != "date":
        return None
    return Term(sum(dated.means) / 2, dated.means, value.text, (operand,))


def _tie(question: Question, first: Operand, last: Operand, operands: Sequence[Operand]) -> float:
    dates = [one for one in operands if one.value.kind in ("date", "day")]
    named = question.names(first, [last]) + question.names(last, [first])
    near = {one for one in dates if one.shares_a_sentence(first)}
    is_a_range = first.passage is last.passage and cues.RANGE_LINK.fullmatch(
        first.passage.text[first.value.end : last.value.start]
    )
    if is_a_range:
        return STATED
    # "Six years later than planned" is the gap between two dates of one event.
    if cues.TURN.search(question.after):
        return POSSIBLE
    if named == 2:
        return LIKELY + POSSIBLE
    return LIKELY if {first, last} in (near, {*dates}) else POSSIBLE if named else GUESSED


def _age(born: float, then: float) -> int:
    birth, day = dt.date.fromordinal(int(born)), dt.date.fromordinal(int(then))
    return day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))

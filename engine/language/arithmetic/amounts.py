"""Works out an amount: a sum, what is left, a level before a change, a product or an average."""

import operator
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from engine.language.arithmetic import cues, ties
from engine.language.arithmetic.asked import Question
from engine.language.arithmetic.operands import Operand
from engine.language.arithmetic.workings import (
    GUESSED,
    LIKELY,
    POSSIBLE,
    STATED,
    Term,
    Working,
    quoted,
    worked,
)
from engine.language.value import Value

MOST_ADDED = 4
EVERYONE = Term(100, (100, 100), "100%", ())


def total(operands: Sequence[Operand], like: Value) -> Term:
    """The figures added up."""
    step = ", ".join(["{}"] * (len(operands) - 1)) + " and {} make {}."
    return worked(lambda *numbers: sum(numbers), [*map(quoted, operands)], like, step)


def sums(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """The sums of figures that are neither part of each other nor the ends of one change."""
    amounts = ties.levels(operands)
    added = [one for one in _of_kind(value, operands) if not ties.is_a_start(one)]
    wholes = {one: ties.whole_of(one, amounts) or ties.counterpart(one, amounts) for one in added}
    is_asked = cues.ASKS_A_SUM.search(question.statement)
    for size in range(2, MOST_ADDED + 1):
        for chosen in combinations(added, size):
            if any(wholes[one] in chosen for one in chosen):
                continue
            tie = ties.loose_tie(question, chosen, added)
            if is_asked or tie >= LIKELY:
                result, last = total(chosen, value), chosen[-1]
                note = f"{result.shown} in all"
                yield Working(result, note, last, last.clause_end, tie if is_asked else POSSIBLE)


def remainders(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """What is left of a whole after the parts that a passage gives."""
    amounts = _of_kind(value, operands)
    yield from _the_rest(value, amounts)
    for whole, part in permutations(amounts, 2):
        if whole.value.number <= part.value.number or value.kind == "share":
            continue
        if ties.is_a_start(whole) and ties.counterpart(whole, amounts) is part:
            continue
        is_stated = ties.whole_of(part, amounts) is whole
        tie = (
            STATED if is_stated else min(POSSIBLE, ties.loose_tie(question, (whole, part), amounts))
        )
        further = [one for one in ties.neighbours(part, amounts) if one is not whole]
        further = further[further.index(part) + 1 :]
        if further and (working := _left_over(whole, [part, *further], value, tie)):
            yield working
            tie -= LIKELY
        if working := _left_over(whole, [part], value, tie):
            yield working


def _left_over(whole: Operand, parts: list[Operand], like: Value, tie: float) -> Working | None:
    left, last = _less(quoted(whole), parts, like), max((whole, *parts), key=lambda one: one.place)
    note = f"which leaves {left.shown} of the {quoted(whole).shown} that did not"
    return Working(left, note, last, last.clause_end, tie) if left.number > 0 else None


def other_ends(value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """The level before or after a change that a passage gives."""
    for change, level, other in ties.changes(operands):
        if level.value.kind == value.kind:
            end = max(change.clause_end, level.value.end)
            note = f"to {other.shown}" if ties.is_a_start(level) else f"when it was {other.shown}"
            if not ties.is_a_start(level) and not cues.TURN.search(change.after):
                note = f"it was {other.shown} before"
            yield Working(other, note, change, end, STATED)


def products(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """So many at so much each, a share of an amount, and an amount for each of so many."""
    amounts = ties.levels(operands)
    is_an_average = value.kind != "time" and cues.ASKS_AN_AVERAGE.search(question.statement)
    for amount in _of_kind(value, operands):
        for other in amounts:
            if other is amount or other.passage is not amount.passage or value.kind == "share":
                continue
            terms = quoted(other), quoted(amount)
            tie = LIKELY if other.shares_a_sentence(amount) else GUESSED
            if other.value.kind == "share":
                result = worked(lambda some, of: some * of / 100, terms, value, "{} of {} is {}.")
                is_stated = cues.PART_THEN_WHOLE.fullmatch(
                    other.passage.text, other.value.end, max(other.value.end, amount.value.start)
                )
                note = f"{result.shown} of the {terms[1].shown}"
                yield Working(
                    result, note, other, other.value.end, STATED if is_stated else GUESSED
                )
            elif other.value.kind == "count" and cues.FOR_EACH.match(amount.after):
                result = worked(lambda n, each: n * each, terms, value, "{} at {} each make {}.")
                yield Working(result, f"{result.shown} in all", amount, amount.clause_end, tie)
            elif (
                other.value.kind == "count"
                and is_an_average
                and other.value.number < amount.value.number
            ):
                result = worked(
                    lambda n, all_: all_ / n, terms, value, "{1} among {0} is {2} each."
                )
                note = f"an average of {result.shown} each"
                yield Working(result, note, amount, amount.value.end, tie)


def tallies(question: Question, value: Value, operands: Sequence[Operand]) -> Iterator[Working]:
    """The margin of a vote or a score such as "7-4", or the two sides added up."""
    for first in operands:
        tally = cues.TALLY.match(first.passage.text, first.value.start)
        if not (tally and first.is_in_a_tally):
            continue
        sides = [Term(int(side), (int(side),) * 2, side, (first,)) for side in tally.groups()]
        if question.word:
            result = worked(lambda a, b: abs(a - b), sides, value, "{}-{} is a margin of {}.")
            yield Working(result, f"by a margin of {result.shown}", first, tally.end(), STATED)
        elif cues.ASKS_WHO_VOTED.search(question.statement):
            result = worked(lambda a, b: a + b, sides, value, "A vote of {}-{} is {} votes in all.")
            note = f"{tally[1]} on one side and {tally[2]} on the other, so {result.shown} voted"
            yield Working(result, note, first, tally.end(), STATED)


def against_a_sum(question: Question, operands: Sequence[Operand]) -> Iterator[Working]:
    """ "More than the other two combined": the figure that the claim names, against their sum."""
    amounts, (subject_words, other_words) = ties.levels(operands), question.sides
    for subject in amounts:
        alike = [one for one in _of_kind(subject.value, operands) if one is not subject]
        rivals = [one for one in alike if (other_words & one.clause_words) - subject.clause_words]
        if not (2 <= len(rivals) <= MOST_ADDED and subject_words & subject.sentence_words):
            continue
        own, rest = quoted(subject), total(rivals, subject.value)
        direction = (own.span[0] > rest.span[1]) - (own.span[1] < rest.span[0])
        if direction:
            word = "more" if direction > 0 else "less"
            step = f"{{}} is {word} than that."
            result = worked(operator.sub, (own, rest), subject.value, step)
            named = " and ".join(quoted(one).shown for one in rivals)
            note = f"{word} than the {named} combined"
            end, correction = subject.value.end, f"{own.shown} against {rest.shown}"
            yield Working(result, note, subject, end, LIKELY, direction, correction=correction)


def _of_kind(value: Value, operands: Sequence[Operand]) -> list[Operand]:
    return [one for one in ties.levels(operands) if one.value.kind == value.kind]


def _less(whole: Term, parts: Sequence[Operand], like: Value) -> Term:
    step = "{} less " + " and ".join(["{}"] * len(parts)) + " leaves {}."
    return worked(lambda first, *rest: first - sum(rest), [whole, *map(quoted, parts)], like, step)


def _the_rest(value: Value, amounts: Sequence[Operand]) -> Iterator[Working]:
    """What "the rest" comes to: a whole before it, less the figures just before it."""
    for passage in dict.fromkeys(one.passage for one in amounts):
        own = [one for one in amounts if one.passage is passage and not ties.is_a_start(one)]
        for rest in cues.THE_REST.finditer(passage.text):
            if earlier := [one for one in own if one.value.end <= rest.start()]:
                parts = ties.neighbours(earlier[-1], earlier)
                if value.kind == "share":
                    ways = [
                        (EVERYONE, taken) for taken in dict.fromkeys(map(tuple, (earlier, parts)))
                    ]
                else:
                    ways = [
                        (quoted(one), tuple(p for p in parts if p is not one)) for one in earlier
                    ]
                for whole, taken in reversed(ways):
                    if taken and (left := _less(whole, taken, value)).number > 0:
                        yield Working(left, left.shown, taken[-1], rest.end(), STATED)

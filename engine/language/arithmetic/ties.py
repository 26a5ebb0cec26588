"""Which figures of a passage belong together: old and new, part and whole, a level and a change."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from engine.language.arithmetic import cues
from engine.language.arithmetic.asked import Question
from engine.language.arithmetic.operands import Operand
from engine.language.arithmetic.workings import GUESSED, LIKELY, POSSIBLE, Term, quoted, worked
from engine.language.words import stems

# Counts below this add up to each other by chance.
SMALL_COUNT = 20
# Figures that are this many times apart seldom measure one thing.
UNLIKE_IN_SIZE = 100


def levels(operands: Sequence[Operand]) -> list[Operand]:
    """The figures that are amounts of something, and neither dates nor sizes of a change."""
    return [
        operand
        for operand in operands
        if operand.value.kind not in ("date", "day")
        and operand.value.number > 0
        and not (operand.change or operand.is_in_a_tally or operand.is_a_label)
    ]


def like_pairs(operands: Sequence[Operand]) -> Iterator[tuple[Operand, Operand]]:
    """Each two figures of one kind, in their order."""
    return (pair for pair in combinations(operands, 2) if pair[0].value.kind == pair[1].value.kind)


def neighbours(operand: Operand, operands: Sequence[Operand]) -> list[Operand]:
    """The figures of its kind in its sentence, itself among them."""
    kind = operand.value.kind
    return [one for one in operands if one.shares_a_sentence(operand) and one.value.kind == kind]


def counterpart(baseline: Operand, operands: Sequence[Operand]) -> Operand | None:
    """The figure that is set against this one, if "from", "against" or the like leads it in."""
    if not _is_a_baseline(baseline):
        return None
    near = neighbours(baseline, operands)
    at = near.index(baseline)
    following = near[at + 1 : at + 2]
    if following and is_a_start(baseline) and cues.END_POINT.search(following[0].before):
        return following[0]
    return next((one for one in reversed(near[:at]) if not _is_a_baseline(one)), None)


def is_a_start(operand: Operand) -> bool:
    """Whether something is said to have changed from this figure."""
    return cues.STARTING_POINT.search(operand.before) is not None


def _is_a_baseline(operand: Operand) -> bool:
    return is_a_start(operand) or cues.BASELINE.search(operand.before) is not None


def whole_of(part: Operand, operands: Sequence[Operand]) -> Operand | None:
    """The figure that this one is said to be a part of."""
    text, value = part.passage.text, part.value
    larger = [
        one
        for one in operands
        if one.passage is part.passage
        and one.value.kind == value.kind
        and one.value.number > value.number
    ]
    earlier = [one for one in reversed(larger) if one.value.start < value.start]
    for whole in larger:
        if cues.PART_THEN_WHOLE.fullmatch(text, value.end, max(value.end, whole.value.start)):
            return whole
    if (of_those := cues.OF_THOSE.match(part.after)) and of_those["noun"]:
        return next((one for one in earlier if stems(of_those["noun"]) & one.value.counted), None)
    if including := cues.INCLUDING.search(part.before):
        earlier = [one for one in earlier if one.value.end <= part.sentence[0] + including.start()]
    if of_those or including:
        return next((one for one in earlier if not _is_a_baseline(one)), None)
    opening = (one for one in earlier if cues.WHOLE_FIRST.search(one.before))
    return next((one for one in opening if one.shares_a_sentence(part)), None)


def loose_tie(question: Question, chosen: Sequence[Operand], operands: Sequence[Operand]) -> float:
    """How likely figures are to belong together, where no words of the passage say so."""
    numbers = [one.value.number for one in chosen]
    is_odd = max(numbers) > UNLIKE_IN_SIZE * min(numbers) or any(
        one.value.is_bound for one in chosen
    )
    tie = _by_their_words(question, chosen, operands)
    return min(tie, POSSIBLE) if is_odd else tie


def is_set_against_another(pair: Sequence[Operand], operands: Sequence[Operand]) -> bool:
    """Whether two figures are in different sentences, and one has its counterpart in its own."""
    tied = {
        one for base in operands if (other := counterpart(base, operands)) for one in (base, other)
    }
    return not pair[0].shares_a_sentence(pair[1]) and not tied.isdisjoint(pair)


def _by_their_words(
    question: Question, chosen: Sequence[Operand], operands: Sequence[Operand]
) -> float:
    first, kind = chosen[0], chosen[0].value.kind
    nouns = [one.noun for one in chosen if one.noun]
    have_one_noun = len(nouns) > 1 and bool(set.intersection(*nouns))
    if len(nouns) > 1 and not have_one_noun and not all(question.words & noun for noun in nouns):
        return POSSIBLE if _are_near(chosen) and not _are_small(chosen) else GUESSED
    are_named = all(question.names(one, chosen) for one in chosen)
    if not _are_near(chosen):
        is_one_document = len({one.passage.source.id for one in chosen}) == 1
        is_likely = are_named and (is_one_document or have_one_noun)
        is_possible = have_one_noun or (is_one_document and not _are_small(chosen))
        return LIKELY if is_likely else POSSIBLE if is_possible else GUESSED
    alike = [one for one in operands if one.value.kind == kind and one.passage is first.passage]
    are_all = set(chosen) in ({*neighbours(first, operands)}, {*alike})
    # As "Marsh has 47%" and "in June Marsh had 40%" do, where other figures are Radke's.
    shared = question.words.intersection(*(one.clause_words for one in chosen))
    have_one_subject = shared.difference(*(one.clause_words for one in alike if one not in chosen))
    if are_all or are_named or have_one_subject:
        return LIKELY + POSSIBLE * (are_all and are_named)
    return POSSIBLE if have_one_noun or shared or not _are_small(chosen) else GUESSED


def _are_near(chosen: Sequence[Operand]) -> bool:
    return all(one.passage is chosen[0].passage for one in chosen)


def _are_small(chosen: Sequence[Operand]) -> bool:
    return any(one.value.kind == "count" and one.value.number < SMALL_COUNT for one in chosen)


def changes(operands: Sequence[Operand]) -> Iterator[tuple[Operand, Operand, Term]]:
    """Each change that is given beside a level, with that level and the one at its other end."""
    amounts = levels(operands)
    for change in (operand for operand in operands if operand.change):
        if level := _level_of(change, amounts):
            sign = change.change if is_a_start(level) else -change.change
            other = _other_end(level, change, sign)
            if other.span[0] > 0:
                yield change, level, other


def _level_of(change: Operand, amounts: Sequence[Operand]) -> Operand | None:
    kind = change.value.kind
    near = [
        one
        for one in amounts
        if one.shares_a_sentence(change)
        and (kind in (one.value.kind, "share") or (kind, one.value.kind) == ("points", "share"))
    ]
    following = [one for one in near if one.value.start > change.value.start][:1]
    if following and following[0].value.start < change.clause_end + len(", leaving just "):
        lead = following[0].before
        if cues.END_POINT.search(lead) or is_a_start(following[0]):
            return following[0]
    return next((one for one in reversed(near) if one.value.start < change.value.start), None)


def _other_end(level: Operand, change: Operand, sign: int) -> Term:
    terms, noun = (quoted(level), quoted(change)), "rise" if change.change > 0 else "fall"
    if is_a_start(level):
        step = f"{{0}} after a {noun} of {{1}} is {{2}}."
    else:
        step = f"Before a {noun} of {{1}} to {{0}}, it was {{2}}."
    if change.value.kind != "share" or level.value.kind == "share":
        return worked(lambda known, by: known + sign * by, terms, level.value, step)
    power = 1 if is_a_start(level) else -1

    def scaled(known: float, percent: float) -> float:
        factor = 1 + change.change * percent / 100
        return known * factor**power if factor > 0 else 0.0

    return worked(scaled, terms, level.value, step)

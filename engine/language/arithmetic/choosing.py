"""Lists the workings that a claim may be about, the likeliest first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from engine.domain.documents import Passage
from engine.language.arithmetic import amounts, comparisons, cues, periods
from engine.language.arithmetic.asked import Question
from engine.language.arithmetic.operands import Operand
from engine.language.arithmetic.workings import LIKELY, POSSIBLE, STATED, Working
from engine.language.sentences import sentence_spans
from engine.language.words import name_stems, stems

# Only the figures that have most of the claim's words around them are combined.
MOST_OPERANDS = 14
# A word counts for less in a figure's sentence than in its own clause, and so does a subject.
IN_THE_SENTENCE, OF_THE_SUBJECT = 0.6, 0.5
# A result that is the claim's very figure is seldom so by chance. One within a bound often is.
SAME_FIGURE, WITHIN_A_BOUND, CLOSE = 2.0, 0.3, 0.04
# A result that is this many times the claim's figure is likelier to be of other figures.
FURTHEST_OFF = 8
# Figures that nothing ties together need this share of the claim's words that the best figure has.
FIT_OF_A_LOOSE_TIE, FIT_OF_THE_VERY_FIGURE = 0.8, 0.5


@dataclass(frozen=True)
class Choice:
    """A working, whether it bears the claim out, and how well it fits the claim's words."""

    working: Working
    agrees: bool | None
    score: float
    is_the_very_figure: bool


class WordFit:
    """How many of a claim's words stand around some figures, the rare ones counting most."""

    def __init__(self, question: Question, operands: Sequence[Operand]) -> None:
        sentences = {(one.passage, one.sentence): one.sentence_words for one in operands}
        counts = Counter(word for words in sentences.values() for word in words & question.words)
        # A report's subject is named at its start, and is as much the subject of its later figures.
        openings = " ".join(map(_opening, {one.passage for one in operands}))
        subject = name_stems(question.statement) & stems(openings)
        self._weights = {
            word: (OF_THE_SUBJECT if word in subject else 1.0) / count**0.5
            for word, count in counts.items()
        }

    def of(self, used: Iterable[Operand]) -> float:
        """The weight of the words that any of the figures has."""
        return sum(near * self._weights[word] for word, near in self._nearness(used).items())

    def names(self, used: Iterable[Operand]) -> bool:
        """Whether they have a word of the claim's, and not only a year or a number."""
        return any(word.isalpha() for word in self._nearness(used))

    def _nearness(self, used: Iterable[Operand]) -> dict[str, float]:
        nearness = dict[str, float]()
        for one in used:
            for word in one.sentence_words & self._weights.keys():
                near = 1.0 if word in one.clause_words else IN_THE_SENTENCE
                nearness[word] = max(near, nearness.get(word, 0.0))
        return nearness


def choices(question: Question, operands: Sequence[Operand]) -> list[Choice]:
    """The workings that the claim may be about."""
    fit = WordFit(question, operands)
    ranked = sorted(operands, key=lambda one: -fit.of([one]))
    best, best_fit = set(ranked[:MOST_OPERANDS]), fit.of(ranked[:1])
    named, unnamed = list[Choice](), list[Choice]()
    for working in _workings(question, [one for one in operands if one in best]):
        used, is_stated = working.result.operands, working.tie >= STATED
        if not (choice := _as_a_choice(question, working, fit.of(used))):
            continue
        least = FIT_OF_THE_VERY_FIGURE if choice.is_the_very_figure else FIT_OF_A_LOOSE_TIE
        if fit.names(used) and is_stated:
            # These figures are in no doubt, so the model is asked about their result.
            named.append(replace(choice, working=replace(working, figures="")))
        elif fit.names(used) and fit.of(used) >= least * best_fit:
            named.append(choice)
        elif is_stated and question.words & stems(working.noted.passage.headed_text):
            unnamed.append(choice)
    # A claim may use none of a sentence's words. Then its figure must point to it, or nothing else.
    is_alone = len(named + unnamed) == 1
    named += [
        one for one in unnamed if one.is_the_very_figure or (is_alone and one.working.direction)
    ]
    return sorted(named, key=lambda choice: -choice.score)


def _opening(passage: Passage) -> str:
    return f"{passage.heading} {passage.text[: next(sentence_spans(passage.text))[1]]}"


def _as_a_choice(question: Question, working: Working, fit: float) -> Choice | None:
    agrees = question.judge(working)
    is_very = bool(agrees) and _is_close(question, working)
    if working.tie < (POSSIBLE if is_very else LIKELY) or (
        not agrees and _is_far_off(question, working)
    ):
        return None
    luck = SAME_FIGURE if is_very else WITHIN_A_BOUND if agrees else 0.0
    return Choice(working, agrees, fit + working.tie + luck, is_very)


def _is_close(question: Question, working: Working) -> bool:
    value, result = question.value, working.measured or working.result
    if not value or value.is_bound:
        return False
    return not value.hedge or abs(result.number - value.number) <= CLOSE * abs(value.number)


def _is_far_off(question: Question, working: Working) -> bool:
    if not question.value:
        return False
    claimed, result = abs(question.value.number), abs((working.measured or working.result).number)
    return max(claimed, result) > FURTHEST_OFF * min(claimed, result)


def _workings(question: Question, operands: Sequence[Operand]) -> Iterator[Working]:
    value = question.value
    if not value:
        is_combined = cues.COMBINED.search(question.statement)
        yield from (amounts.against_a_sum if is_combined else periods.orders)(question, operands)
        return
    if question.word or value.kind == "times":
        yield from comparisons.gaps(question, value, operands)
    if value.kind in ("count", "points"):
        yield from amounts.tallies(question, value, operands)
    if _is_an_age(question):
        yield from periods.ages(value, operands)
    elif value.kind == "time" and cues.ASKS_A_SPAN.search(question.statement):
        yield from periods.durations(question, value, operands)
    is_only_a_gap = cues.BEFORE_A_GAP.search(question.before) or cues.AFTER_A_GAP.match(
        question.after
    )
    if value.kind == "times" or (question.word and is_only_a_gap):
        return
    if value.kind == "share":
        yield from comparisons.shares(question, value, operands)
    yield from amounts.sums(question, value, operands)
    yield from amounts.remainders(question, value, operands)
    if not value.is_bound:
        yield from amounts.other_ends(value, operands)
    yield from amounts.products(question, value, operands)


def _is_an_age(question: Question) -> bool:
    kind = question.value.kind if question.value else ""
    if kind == "time":
        return cues.AFTER_AN_AGE.match(question.after) is not None
    return kind == "count" and cues.BEFORE_AN_AGE.search(question.before) is not None

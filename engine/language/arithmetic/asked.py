"""What a claim asks to have worked out, and whether a working bears it out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from engine.language.arithmetic import cues
from engine.language.arithmetic.operands import Operand, direction_of, gap_word
from engine.language.arithmetic.workings import Working
from engine.language.multiples import find_multiples, is_a_verb
from engine.language.quantities import blanked, find_values
from engine.language.value import Value
from engine.language.words import is_negated, stems


@dataclass(frozen=True)
class Question:
    """A statement, and the one figure in it that no passage gives.

    `word` is the word that says which way a change or a comparison goes, with its offset. A
    comparison may have that and no figure.
    """

    statement: str
    value: Value | None
    word: tuple[str, int] | None = None

    @property
    def span(self) -> tuple[int, int]:
        """Where its figure is, or else its word."""
        if self.value:
            return self.value.start, self.value.end
        word, at = self.word or ("", 0)
        return at, at + len(word)

    @property
    def before(self) -> str:
        """The statement up to its figure."""
        return self.statement[: self.span[0]]

    @property
    def after(self) -> str:
        """The statement from its figure on."""
        return self.statement[self.span[1] :]

    @property
    def direction(self) -> int:
        """1 if it says that something rose or is more, -1 for the opposite, and otherwise 0."""
        word = self.word[0].lower() if self.word else ""
        return cues.ORDER_DIRECTIONS.get(word) or direction_of(word)

    @cached_property
    def words(self) -> set[str]:
        """The stems that say what it is about."""
        return stems(f"{self.before} {self.after}")

    @cached_property
    def sides(self) -> tuple[set[str], set[str]]:
        """The stems of its subject, and those of what that is compared with."""
        turn = cues.TURN.search(self.after)
        cut = turn.end() if turn else 0
        subject, other = stems(f"{self.before} {self.after[:cut]}"), stems(self.after[cut:])
        return subject - other, other - subject

    def names(self, operand: Operand, others: Iterable[Operand]) -> bool:
        """Whether it has a word of the operand's clause that the others' clauses lack."""
        shared = [other.clause_words for other in others if other is not operand]
        return bool((self.words & operand.clause_words).difference(*shared))

    def side_words(self, subject: Operand, other: Operand) -> tuple[set[str], set[str]]:
        """The words of each of its sides that only that side's figure has in its clause."""
        own, others = subject.clause_words, other.clause_words
        return self.sides[0] & (own - others), self.sides[1] & (others - own)

    @property
    def is_over_time(self) -> bool:
        """Whether it tells of a change in one thing, and not of a gap between two."""
        is_a_change = self.direction and self.word and not cues.COMPARATIVE.fullmatch(self.word[0])
        return bool(is_a_change) or self.is_a_multiplying

    def judge(self, working: Working) -> bool | None:
        """Whether the working bears the statement out. None where rounding leaves it open."""
        if self.is_reversed_by(working):
            return False
        if not self.value:
            return True
        result = working.measured or working.result
        if all(self._is_as_precise(one.value) for one in result.operands):
            return self.value.admits(result.number)
        outcomes = {self.value.admits(end) for end in (result.number, *result.span)}
        if self.value.admits(result.number) and not (self.value.is_bound and False in outcomes):
            return True
        low, high = self.value.tolerates
        return False if result.span[1] < low or result.span[0] > high else None

    def _is_as_precise(self, source: Value) -> bool:
        """Whether a source's rounding is no coarser than the claim's, and so can be passed over."""
        if not self.value or source.hedge or source.kind != self.value.kind:
            return False
        low, high = self.value.tolerates
        return not self.value.is_bound and source.means[1] - source.means[0] <= 1.01 * (high - low)

    def is_reversed_by(self, working: Working) -> bool:
        """Whether the working goes the other way from the statement."""
        return self.direction * working.direction < 0

    @property
    def is_a_multiplying(self) -> bool:
        """Whether it says that something doubled, halved or grew so many fold."""
        value = self.value
        if not value or value.kind != "times":
            return False
        is_comparison = cues.TURN.search(self.after) or self.after.startswith(" the ")
        is_verb = is_a_verb(value) and not (value.text.endswith("e") and is_comparison)
        return is_verb or (value.text.endswith("fold") and not is_comparison)


def find_question(statement: str, is_stated: Callable[[Value], bool]) -> Question | None:
    """What there is to work out. With two unstated figures, neither can settle the statement."""
    multiples = find_multiples(statement)
    values = [*multiples, *find_values(blanked(statement, multiples))]
    figures = [value for value in values if value.kind not in ("date", "day")]
    unstated = [
        value for value in figures if not (is_stated(value) or _is_taken_as_known(statement, value))
    ]
    if len(unstated) > 1:
        unstated = [value for value in unstated if not _says_when(statement, value)]
    if len(unstated) == 1:
        return _about(statement, unstated[0])
    if unstated or is_negated(statement):
        return None
    found = cues.COMBINED.search(statement) or cues.ORDER.search(statement)
    return Question(statement, None, (found[1], found.start(1))) if found else None


def _about(statement: str, value: Value) -> Question:
    before, after = statement[: value.start], statement[value.end :]
    word = None if value.kind == "times" else gap_word(before, after)
    if word and word[1] >= value.start:
        word = word[0], word[1] + len(value.text)
    if value.kind == "time" and before.lower().endswith("within ") and not value.hedge:
        limit, start = (0.0, value.number), value.start - len("within ")
        value = replace(value, start=start, means=limit, tolerates=limit, is_bound=True)
    return Question(statement, value, word)


def _is_taken_as_known(statement: str, value: Value) -> bool:
    """As the two of "the plant's two fines" is, and the age of "a 14-year-old"."""
    if value.kind == "time":
        return statement.startswith("-", value.end)
    before = statement[: value.start]
    return value.kind == "count" and cues.BEFORE_A_KNOWN_COUNT.search(before) is not None


def _says_when(statement: str, value: Value) -> bool:
    """As "in three years" does."""
    return value.kind == "time" and bool(cues.BEFORE_A_PERIOD.search(statement[: value.start]))

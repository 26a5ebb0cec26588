"""A passage's figures, each with the words around it that say what it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import zip_longest

from engine.domain.documents import Passage
from engine.language.arithmetic import cues
from engine.language.limits import is_limit
from engine.language.multiples import find_multiples
from engine.language.numerals import unit_of
from engine.language.quantities import blanked, find_numbers, find_values
from engine.language.sentences import Span, sentence_spans
from engine.language.value import Value
from engine.language.vocabulary import SCALES
from engine.language.words import stems, words

# A figure takes the unsaid unit of the one before it only if their sizes are this close.
LIKE_IN_SIZE = 5


@dataclass(frozen=True, eq=False)
class Operand:
    """A figure or date at its place in a passage."""

    value: Value
    passage: Passage
    sentence: Span

    @property
    def before(self) -> str:
        """Its sentence up to it."""
        return self.passage.text[self.sentence[0] : self.value.start]

    @property
    def after(self) -> str:
        """The rest of its sentence."""
        return self.passage.text[self.value.end : self.sentence[1]]

    @property
    def place(self) -> tuple[str, int]:
        """Its document, and its offset there."""
        return self.passage.source.id, self.passage.start + self.value.start

    @cached_property
    def clause_end(self) -> int:
        """Where its clause ends in the passage."""
        end = cues.CLAUSE_BREAK.search(self.after)
        return self.value.end + (end.start() if end else len(self.after.rstrip('.?!"”')))

    @cached_property
    def clause(self) -> str:
        """Its own part of the sentence."""
        opening = cues.CLAUSE_BREAK.split(self.before.rstrip(":( "))[-1]
        return f"{opening} {self.passage.text[self.value.start : self.clause_end]}"

    @cached_property
    def clause_words(self) -> set[str]:
        """The stems of its clause."""
        return stems(self.clause)

    @cached_property
    def sentence_words(self) -> set[str]:
        """The stems of its sentence."""
        return stems(self.passage.text[slice(*self.sentence)])

    @cached_property
    def change(self) -> int:
        """1 if it is the size of a rise, -1 if of a fall, and 0 if it is a level."""
        if self.value.kind in ("date", "day") or cues.END_POINT.search(self.before):
            return 0
        is_compared = cues.BASELINE.search(self.before) or cues.HAS_A_BASELINE.match(self.after)
        if is_compared and not cues.BEFORE_A_GAP.search(self.before):
            return 0
        return direction_of(word[0]) if (word := gap_word(self.before, self.after)) else 0

    @cached_property
    def noun(self) -> set[str]:
        """The stems of what it counts, if it is a count and says so."""
        is_unsaid = cues.NO_NOUN.match(self.after) or cues.NO_UNIT.match(self.after)
        return set() if is_unsaid or self.value.kind != "count" else set(self.value.counted)

    @property
    def is_a_label(self) -> bool:
        """Whether it names something, or says whom a rule covers, and measures nothing."""
        is_named = cues.BEFORE_A_LABEL.search(self.before) and self.value.text.isdecimal()
        is_named = is_named and not cues.BEFORE_A_SECOND_AMOUNT.search(self.before)
        is_a_range = self.value.is_bound and not self.value.hedge
        return bool(is_named or cues.AFTER_A_LABEL.match(self.after)) or (
            is_a_range or is_limit(self.passage.text, self.value)
        )

    @cached_property
    def is_in_a_tally(self) -> bool:
        """Whether it is one side of a vote or a score, such as "7-4"."""
        tallies = cues.TALLY.finditer(self.passage.text, *self.sentence)
        is_inside = any(tally.start() <= self.value.start < tally.end() for tally in tallies)
        return is_inside and cues.CONTEST.search(self.before + self.after) is not None

    def shares_a_sentence(self, other: "Operand") -> bool:
        """Whether the two stand in one sentence."""
        return self.passage is other.passage and self.sentence == other.sentence


def direction_of(word: str) -> int:
    """1 for a word of rising or of being more, -1 for its opposite, and 0 for any other."""
    return 1 if cues.UPWARD.fullmatch(word) else -1 if cues.DOWNWARD.fullmatch(word) else 0


def gap_word(before: str, after: str) -> tuple[str, int] | None:
    """If the figure between these words is a change or a gap, the word that tells which way.

    With it comes its offset, counted as if the figure had no length. It may be empty.
    """
    is_led = cues.BEFORE_A_GAP.search(before) or cues.JUST_AFTER_A_CHANGE.search(before)
    found = list(cues.DIRECTION.finditer(before))
    if is_led and found:
        word = found[-1][0].split()[-1]
        return word, found[-1].end() - len(word)
    if (following := cues.AFTER_A_GAP.match(after)) and not cues.END_POINT.search(before):
        return following["word"], len(before) + following.start("word")
    return ("", 0) if is_led and cues.HAS_A_MARGIN.search(before) else None


@lru_cache(maxsize=256)
def find_operands(passage: Passage) -> tuple[Operand, ...]:
    """The passage's figures and dates, in order. "30 out of 120" is two figures here."""
    text = passage.text
    found = find_values(blanked(text, find_multiples(text)))
    counts = [part for value in found for part in _as_counts(text, value)]
    values = [*_with_unsaid_units(text, counts)]
    return tuple(
        Operand(value, passage, (start, end))
        for start, end in sentence_spans(text)
        for value in values
        if start <= value.start < end
    )


def _as_counts(text: str, value: Value) -> list[Value]:
    if value.kind != "share" or " out of " not in value.text:
        return [value]
    return find_numbers(" " * value.start + text[value.start : value.end])


def _with_unsaid_units(text: str, values: Sequence[Value]) -> Iterator[Value]:
    """Gives a unit to the 14 of "19 inches here and 14 there", and the 45 of "45 of 60 miles"."""
    model = None
    for value, following in zip_longest(values, values[1:]):
        if value.kind != "count":
            model = value if value.unit else model if value.kind in ("date", "day") else None
            yield value
        elif following and following.unit and _leads_to(text, value, following):
            yield _in_the_unit_of(following, value)
        elif model and cues.NO_UNIT.match(text, value.end) and _is_like_in_size(value, model):
            yield _in_the_unit_of(model, value)
        else:
            model = None
            yield value


def _leads_to(text: str, value: Value, following: Value) -> bool:
    is_linked = cues.TO_THE_NEXT.fullmatch(text, value.end, following.start)
    return bool(is_linked) and SCALES.keys().isdisjoint(words(following.text))


def _is_like_in_size(value: Value, model: Value) -> bool:
    number = _in_the_unit_of(model, value).number
    return model.number / LIKE_IN_SIZE <= number <= model.number * LIKE_IN_SIZE


def _in_the_unit_of(model: Value, value: Value) -> Value:
    size = unit_of(model.unit)[1]
    means = value.means[0] * size, value.means[1] * size
    return replace(value, kind=model.kind, number=value.number * size, means=means, unit=model.unit)

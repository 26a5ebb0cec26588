"""What a model should make of each passage, given a person's verdict on the whole claim."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.domain.documents import Passage
from engine.domain.readings import Case, Reading
from engine.domain.verdicts import SIDES, STANCES, Stance, Verdict
from engine.language.annotations import statement_of
from engine.language.passages import split_evidence
from training.data.examples import Example
from training.retraining.reviewed import ReviewedCheck

# Under this chance, a passage that a search found is not why the person decided as they did.
COULD_BE_THE_REASON = 0.05


class LabelledReading(NamedTuple):
    """A statement, the passages that are read beside it, and their right stance."""

    statement: str
    passages: Sequence[Passage]
    stance: Stance
    weight: float = 1.0


def taught_by(check: ReviewedCheck, case: Case, weight: float) -> list[LabelledReading]:
    """`case` is the check as the first weights read it. Marks outrank what the verdict implies."""
    readings = [reading for reading in case.edges if reading.kind == "text"]
    stances = {
        place: stance
        for place, reading in enumerate(readings)
        for text, stance in check.marked.items()
        if not (reading.part or reading.is_joint) and reading.passages[0].text.endswith(text)
    }
    workings = (reading for reading in case.edges if reading.kind == "computed")
    if all(working.stance is Stance.NEUTRAL for working in workings):
        stances = dict(_implied(check, readings, stances)) | stances
    return [
        LabelledReading(case.statements[reading.part], reading.passages, stances[place], weight)
        for place, reading in enumerate(readings)
        if place in stances
    ]


def rehearsed(example: Example) -> LabelledReading:
    """A claim beside the whole of its short document."""
    (document,), (stance, *_) = example.claim.evidence, (*SIDES[example.label], Stance.NEUTRAL)
    return LabelledReading(statement_of(example.claim), split_evidence(document), stance)


def _implied(
    check: ReviewedCheck, readings: Sequence[Reading], marked: dict[int, Stance]
) -> Iterator[tuple[int, Stance]]:
    """No passage takes a side that the verdict does not, and the likeliest takes one that it does.

    The verdict says nothing of the others. Only "supported" says anything of the claim's parts.
    """
    sides = SIDES[check.label]
    parts = {reading.part for reading in readings} if check.label is Verdict.SUPPORTED else {0}
    for part in parts:
        free = {n: item for n, item in enumerate(readings) if item.part == part and n not in marked}
        for place, reading in free.items():
            is_to_stay_neutral = not sides and reading.context.is_verified
            if is_to_stay_neutral or reading.stance not in (*sides, Stance.NEUTRAL):
                yield place, Stance.NEUTRAL
        if len(sides) > 1:
            free = {place: reading for place, reading in free.items() if not reading.is_joint}
        for side in sides:
            if part or side not in marked.values():
                yield from ((place, side) for place in _reasons(check, free, side))


def _reasons(check: ReviewedCheck, readings: dict[int, Reading], side: Stance) -> set[int]:
    """The readings that the verdict rests on: of an added passage, or else the likeliest."""

    def chance(place: int) -> float:
        return float(readings[place].chances[STANCES.index(side)])

    def is_added(passage: Passage) -> bool:
        return any(passage.text in text for text in check.added)

    places = [n for n, reading in readings.items() if all(map(is_added, reading.passages))]
    if not places or check.label is Verdict.CONFLICTING:
        least = COULD_BE_THE_REASON if check.result.searched_library else 0
        places = [place for place in readings if chance(place) >= least]
    if not places:
        return set()
    return {max(places, key=chance), *(n for n, reading in readings.items() if reading.is_joint)}

"""The arithmetic verifier: code works out a claim's figure from those in running text.

The model is asked only whether a working is the one that the claim is about. Code decides the side.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.domain.computed import Computed
from engine.domain.documents import Passage
from engine.domain.evidence import RetrievedEvidence
from engine.domain.protocols import Encoder, Entailment
from engine.domain.readings import DECIDES, Context, Reading
from engine.domain.verdicts import Stance
from engine.language.arithmetic.asked import find_question
from engine.language.arithmetic.choosing import Choice, choices
from engine.language.arithmetic.operands import find_operands
from engine.language.arithmetic.restating import pair_for
from engine.language.arithmetic.workings import STATED
from engine.language.hearsay import may_settle
from engine.language.multiples import find_multiples
from engine.language.quantities import find_values
from engine.language.value import Value

# Tuned on the train split of news-prose and on training/written.
MOST_PASSAGES, MOST_ASKED, GREATEST_GAP = 4, 3, 2.0
# Of the chance that a working is not the one meant, this share is of the other side.
OTHER_SIDE = 0.25
MODEL_WEIGHT, SUREST, SUREST_OF_A_LOOSE_TIE = 4, 0.95, 0.85
# The model half believes two figures that do not belong together. This maps its chance to ours.
DOUBT_OF_FIGURES = (0.0, 0.5, 0.75, 0.9, 1.0), (0.0, 0.1, 0.55, 0.9, 1.0)


@dataclass(frozen=True)
class ArithmeticVerifier:
    """Works out sums, differences, shares, changes, durations and ages. It reads after the text."""

    verifier: Encoder

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """A reading for each statement whose figure can be worked out, and is not just stated."""
        readings = (self._read(evidence, part, earlier) for part in range(len(evidence.kept)))
        return [reading for reading in readings if reading]

    def _read(
        self, evidence: RetrievedEvidence, part: int, earlier: Sequence[Reading]
    ) -> Reading | None:
        statement = evidence.statements[part]
        texts = [one for one in earlier if one.kind == "text" and one.part == part]
        question = find_question(statement, lambda value: _is_stated(value, texts))
        if not question:
            return None
        passages = _passages(evidence, part, texts)
        found = choices(question, [one for passage in passages for one in find_operands(passage)])
        asked = [one for one in found[:MOST_ASKED] if found[0].score - one.score <= GREATEST_GAP]
        if part and len({choice.agrees for choice in asked}) == 1:
            asked = asked[:1]
        if all(choice.agrees is None for choice in asked):
            return None
        read = self.verifier.read([pair_for(question, choice.working) for choice in asked])
        best, chance = _likeliest(asked, [*map(_meant, asked, read)])
        if best.agrees is None or chance < DECIDES:
            return None
        sides = [chance, OTHER_SIDE * (1 - chance)]
        chances = np.array([*(sides if best.agrees else sides[::-1]), 1 - sum(sides)], np.float32)
        passage, context = _computed(best), Context(is_verified=True, is_arithmetic=True)
        return Reading(
            kind="computed", part=part, passages=(passage,), chances=chances, context=context
        )


def _passages(evidence: RetrievedEvidence, part: int, texts: Sequence[Reading]) -> list[Passage]:
    """The best passages that may settle the claim, in their order. Rows are left to their table."""
    counted = {passage for text in texts if text.counted for passage in text.passages}
    kept = [*evidence.kept[part], *([] if part else evidence.together)]
    usable = [
        passage
        for passage in dict.fromkeys(ranked.passage for ranked in kept)
        if passage in counted
        and not passage.location.range
        and not any(table.holds(passage) for table in evidence.tables)
        and may_settle(passage, evidence.statements[0])
    ]
    return sorted(usable[:MOST_PASSAGES], key=lambda passage: (passage.source.id, passage.start))


def _is_stated(value: Value, texts: Sequence[Reading]) -> bool:
    """Whether a passage gives the figure. One that only comes near it must support the claim."""
    supporting = {one for text in texts if text.stance is Stance.SUPPORTS for one in text.passages}
    return any(
        found.number == value.number or (passage in supporting and value.judge(found))
        for passage in {one for text in texts for one in text.passages}
        for found in (*find_values(passage.headed_text), *find_multiples(passage.text))
        if found.kind == value.kind
    )


def _meant(choice: Choice, read: Entailment) -> float:
    """The chance that the claim is about this working."""
    entailed = float(read.chances[0])
    if choice.working.figures:
        entailed = float(np.interp(entailed, *DOUBT_OF_FIGURES))
    is_sure = choice.working.tie >= STATED or choice.is_the_very_figure
    return min(entailed, SUREST if is_sure else SUREST_OF_A_LOOSE_TIE)


def _likeliest(asked: Sequence[Choice], meant: Sequence[float]) -> tuple[Choice, float]:
    """The working that is likeliest to be meant, and the chance that its side is the right one."""
    scores = np.array([choice.score for choice in asked])
    weights = np.exp(scores - scores.max()) * np.array(meant) ** MODEL_WEIGHT
    best = int(weights.argmax())
    is_alike = np.array([choice.agrees == asked[best].agrees for choice in asked])
    chance = meant[best] * weights[is_alike].sum() / weights.sum()
    if not asked[best].agrees:
        # A claim is not called wrong while another way of working it out may bear it out.
        agreeing = [one for one, choice in zip(meant, asked, strict=True) if choice.agrees]
        chance *= (1 - max(agreeing, default=0.0)) ** 2
    return asked[best], float(chance)


def _computed(choice: Choice) -> Computed:
    working, inputs = choice.working, choice.working.inputs
    return Computed(
        source=inputs[0].source,
        start=inputs[0].start,
        text=" ".join(working.result.steps),
        inputs=inputs,
        correction="" if choice.agrees else working.correction or working.result.shown,
    )

"""A draft's sentence that names nothing may fit several things in its sources."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.domain.computed import Computed
from engine.domain.evidence import RetrievedEvidence
from engine.domain.readings import Context, Reading
from engine.language.references import is_vague

PLAIN = 0.8
NO_SIDE = np.array([0, 0, 1], np.float32)
EITHER = (
    "One passage bears this out and another does not. Correct its reading to say what is meant."
)


class AmbiguityVerifier:
    """Takes both sides out where "the vote" is borne out by one vote and refuted by another."""

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """A gap on the first such statement, and on the whole claim."""
        if not evidence.claim.draft or any(map(_is_a_plain_working, earlier)):
            return []
        for part, statement in enumerate(evidence.statements):
            own = [r for r in earlier if (r.kind, r.part) == ("text", part) and r.counted]
            backing, against = (
                [
                    item.passages[0]
                    for item in own
                    if not item.is_joint and item.chances[side] >= PLAIN
                ]
                for side in (0, 1)
            )
            if backing and against and is_vague(statement):
                gap = Reading(
                    kind="computed",
                    part=0,
                    passages=(Computed(backing[0].source, backing[0].start, EITHER, is_gap=True),),
                    chances=NO_SIDE,
                    context=Context(is_verified=True, is_arithmetic=True, is_gap=True),
                    supersedes=frozenset((*backing, *against)),
                )
                return [replace(gap, part=place) for place in sorted({0, part})]
        return []


def _is_a_plain_working(reading: Reading) -> bool:
    return reading.kind == "computed" and reading.decides >= PLAIN

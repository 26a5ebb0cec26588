"""The verifier of dates on pictures: a copy that is older than the claimed event counts against."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.domain.documents import Passage, Source
from engine.domain.evidence import RetrievedEvidence
from engine.domain.readings import Reading
from engine.language.document_dates import spelled_period
from engine.language.scenes import ABOUT_THE_PICTURE
from engine.pictures.examining import older_copy

# How often an older copy means that the claim is false: where the claim speaks of the picture,
# and where the picture may only illustrate it. These are judgements, and were not fitted.
MISCAPTIONED, ILLUSTRATING = 0.95, 0.7


class OlderCopyVerifier:
    """Compares the date of a picture's copy in the library with that of the claimed event."""

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """A reading for the whole claim, and for each part that has the date."""
        whole, date = evidence.statements[0], evidence.claim.date
        return [
            older_copy_reading(*older, whole, part)
            for picture in evidence.pictures
            if (older := older_copy(picture, whole, date))
            for part, statement in enumerate(evidence.statements)
            if older_copy(picture, statement, date)
        ]


def older_copy_reading(copy: Source, event: str, claim: str, part: int = 0) -> Reading:
    """The arithmetic on dates in a sentence, for the reasoner to weigh with the rest."""
    caption = f", captioned “{copy.title}”," if copy.title else ""
    text = f"The library's copy of this picture{caption} is dated {spelled_period(copy.period)}, "
    text += f"before the claimed event ({event})."
    chance = MISCAPTIONED if ABOUT_THE_PICTURE.search(claim) else ILLUSTRATING
    passage = Passage(replace(copy, kind="picture_copy", title=""), 0, text)
    chances = np.array([0, chance, 1 - chance], np.float32)
    return Reading(kind="computed", part=part, passages=(passage,), chances=chances)

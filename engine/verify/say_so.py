"""A speaker's word on their own acts counts only while nobody disputes it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.domain.readings import DECIDES, Reading
from engine.language.hearsay import Standing, standing_of
from engine.language.speakers import speaker_of

# Another's words dispute it only if they plainly take the other side.
PLAINLY = 0.7


def without_disputed(readings: Sequence[Reading], claim: str) -> list[Reading]:
    """The readings, with each on a speaker's own act not counted if another's words oppose it."""
    plain = [other for other in readings if other.decides >= PLAINLY and not other.is_joint]

    def is_disputed(reading: Reading) -> bool:
        speakers = {
            speaker_of(passage)
            for passage in reading.passages
            if standing_of(passage, claim) is Standing.OWN_ACT
        }
        return (
            bool(speakers)
            and reading.decides >= DECIDES
            and any(
                other.part == reading.part
                and other.stance is not reading.stance
                and speaker_of(other.passages[0]) not in speakers
                for other in plain
            )
        )

    return [replace(item, counted=False) if is_disputed(item) else item for item in readings]

"""A document that may be a copy of the draft can refute its sentences, and cannot support them."""

from collections.abc import Sequence
from dataclasses import replace

from engine.domain.readings import DECIDES, Reading
from engine.domain.verdicts import Stance


def only_against(readings: Sequence[Reading]) -> list[Reading]:
    """The readings of lookalikes that refute, and those that support, which are not counted.

    Where one passage has the draft's own words, another's disagreement is about something else.
    """
    sided = [item for item in readings if item.kind != "figures" and item.decides >= DECIDES]
    backing = [item for item in sided if item.stance is Stance.SUPPORTS]
    backed = {reading.part for reading in backing}
    against = [
        reading
        for reading in sided
        if reading.stance is Stance.REFUTES and not (reading.is_joint or backed & {0, reading.part})
    ]
    edges = {(reading.part, reading.passages) for reading in against}
    figures = [r for r in readings if r.kind == "figures" and (r.part, r.passages) in edges]
    return [*against, *figures, *(replace(reading, counted=False) for reading in backing)]

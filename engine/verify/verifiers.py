"""The verifiers of a check, in the order in which they read."""

from collections.abc import Sequence

from engine.domain.computed import Computed, quoted_in
from engine.domain.evidence import RetrievedEvidence
from engine.domain.protocols import Encoder, Verifier
from engine.domain.readings import DECIDES, Reading
from engine.verify.ambiguity import AmbiguityVerifier
from engine.verify.arithmetic import ArithmeticVerifier
from engine.verify.figures import FigureVerifier
from engine.verify.older_copies import OlderCopyVerifier
from engine.verify.photos import PhotoVerifier
from engine.verify.tables import TableVerifier
from engine.verify.text import TextVerifier
from engine.verify.wording import WordingVerifier

# Arithmetic that is this sure outweighs a model's own guess at the same figures.
OUTWEIGHS = 0.6


def build_verifiers(
    encoder: Encoder, verifier: Encoder, photos: PhotoVerifier, tables: TableVerifier
) -> tuple[Verifier, ...]:
    """Every verifier. A new one needs its file, and a line here."""
    return (
        OlderCopyVerifier(),
        photos,
        tables,
        TextVerifier(encoder, verifier),
        ArithmeticVerifier(verifier),
        WordingVerifier(verifier),
        AmbiguityVerifier(),
        FigureVerifier(),
    )


def verify(verifiers: Sequence[Verifier], evidence: RetrievedEvidence) -> list[Reading]:
    """The readings of all the verifiers, less those on evidence that the claim rules out."""
    readings: list[Reading] = []
    for verifier in verifiers:
        for reading in verifier.read(evidence, tuple(readings)):
            read = (
                quote for passage in reading.passages for quote in (passage, *quoted_in(passage))
            )
            if all(map(evidence.claim.admits, read)):
                readings = [other for other in readings if not _outweighs(reading, other)]
                readings.append(reading)
    return readings


def _outweighs(working: Reading, other: Reading) -> bool:
    computed, read = working.passages[0], set(other.passages)
    if not isinstance(computed, Computed) or other.part != working.part:
        return False
    return not read.isdisjoint(working.supersedes) or (
        working.decides >= OUTWEIGHS
        and other.kind == "text"
        and other.stance is not working.stance
        and not read.isdisjoint(computed.inputs)
    )


def with_second_reading(first: Sequence[Reading], second: Sequence[Reading]) -> list[Reading]:
    """The first readings, with a second joint reading in place of theirs if it takes a side."""
    if any(reading.kind == "text" and reading.decides >= DECIDES for reading in second):
        return [*(reading for reading in first if not reading.is_joint), *second]
    return list(first)

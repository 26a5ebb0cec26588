"""The verifiers of a check, in the order in which they read."""

from collections.abc import Sequence

from engine.domain.evidence import RetrievedEvidence
from engine.domain.protocols import Encoder, Verifier
from engine.domain.readings import DECIDES, Reading
from engine.models.photo_reader import PhotoReader
from engine.pictures.analyzer import PictureAnalyzer
from engine.verify.figures import FigureVerifier
from engine.verify.older_copies import OlderCopyVerifier
from engine.verify.photos import PhotoVerifier
from engine.verify.text import TextVerifier


def build_verifiers(
    encoder: Encoder, verifier: Encoder, analyzer: PictureAnalyzer, photo_reader: PhotoReader
) -> tuple[Verifier, ...]:
    """Every verifier. A new one needs its file, and a line here."""
    return (
        OlderCopyVerifier(),
        PhotoVerifier(analyzer, encoder, photo_reader),
        TextVerifier(encoder, verifier),
        FigureVerifier(),
    )


def verify(verifiers: Sequence[Verifier], evidence: RetrievedEvidence) -> list[Reading]:
    """The readings of all the verifiers, less those on evidence that the claim rules out."""
    readings: list[Reading] = []
    for verifier in verifiers:
        for reading in verifier.read(evidence, tuple(readings)):
            if all(map(evidence.claim.admits, reading.passages)):
                readings.append(reading)
    return readings


def with_second_reading(first: Sequence[Reading], second: Sequence[Reading]) -> list[Reading]:
    """The first readings, with a second joint reading in place of theirs if it takes a side."""
    if any(reading.kind == "text" and reading.decides >= DECIDES for reading in second):
        return [*(reading for reading in first if not reading.is_joint), *second]
    return list(first)

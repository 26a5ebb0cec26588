"""The photo verifier: how far what a photo shows bears out a description of a scene."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from engine.domain.documents import Passage, Source
from engine.domain.evidence import RetrievedEvidence
from engine.domain.protocols import Encoder
from engine.domain.readings import Reading
from engine.domain.vectors import Matrix, chances_of
from engine.language.words import content_words
from engine.models.photo_reader import PhotoReader
from engine.pictures.analyzer import PictureAnalyzer
from engine.pictures.phrases import prompt


@dataclass(frozen=True)
class PhotoVerifier:
    """Reads each photo beside each statement, where the claim says only what can be seen."""

    analyzer: PictureAnalyzer
    encoder: Encoder
    reader: PhotoReader

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """A reading for each photo and statement."""
        readings = []
        for photo in (picture for picture in evidence.pictures if picture.can_judge):
            pairs = [(photo.analysis.vector, statement) for statement in evidence.statements]
            readings += self.readings(photo.source("picture_content"), self.features(pairs))
        return readings

    def features(self, pairs: Sequence[tuple[Matrix, str]]) -> Matrix:
        """A row for each photo's vector and statement, with each cosine less the mean photo's.

        It holds cosines, the encoder's reading of the statement beside a rough description of the
        photo, and the product of the two ViT vectors.
        """
        vit, phrases, usual = self.analyzer.vit, self.analyzer.phrases, self.reader.usual.numpy()
        read = self.encoder.read([(phrases.describe(photo), text) for photo, text in pairs])
        rows = []
        for (photo, text), (logits, token) in zip(pairs, read, strict=True):
            said = vit.embed([text, *map(prompt, content_words(text) or [text])])
            cosine, gains = float(said[0] @ photo), said @ (photo - usual)
            each = gains[1:]
            measures = [cosine - 0.22, cosine - phrases.best_likeness(photo), gains[0]]
            measures += [each.min(), each.max(), each.mean(), np.median(each)]
            product = 100 * said[0] * (photo - usual)
            rows.append(np.hstack([25 * np.array(measures), logits / 2, token, product]))
        return np.array(rows, np.float32)

    @torch.no_grad()
    def readings(self, source: Source, features: Matrix) -> list[Reading]:
        """One photo's reading of each part, from a row of features for each."""
        passage = Passage(source, 0, f"What {source.name} looks like, beside the claim's words.")
        return [
            Reading(
                kind="photo",
                part=part,
                passages=(passage,),
                chances=chances_of(row[:3]),
                token=row[3:],
            )
            for part, row in enumerate(self.reader(torch.from_numpy(features)).numpy())
        ]

"""Small stand-ins for the models, for the tests of storage, services and parsers.

They go by shared words, so a test can tell what they will answer. They load no model library.
"""

import zlib
from types import SimpleNamespace

import numpy as np

from engine.check import Checker
from engine.decompose.decomposer import Decomposer
from engine.domain.pictures import PictureAnalysis
from engine.domain.protocols import Entailment
from engine.domain.readings import Backing, Decision, Ruling
from engine.domain.verdicts import STANCES, VERDICTS, Stance, Verdict
from engine.language.words import coverage, is_negated, stems
from engine.loading import Models
from engine.pictures.analyzer import PictureAnalyzer
from engine.pictures.opening import opened, preview, upright
from engine.pictures.origin import read_origin
from engine.retrieve.retriever import Retriever
from engine.verify.figures import FigureVerifier
from engine.verify.text import TextVerifier

WIDTH = 384
VERDICT_OF_SIDES = {
    frozenset(): Verdict.NOT_ENOUGH_EVIDENCE,
    frozenset([Stance.SUPPORTS]): Verdict.SUPPORTED,
    frozenset([Stance.REFUTES]): Verdict.REFUTED,
    frozenset([Stance.SUPPORTS, Stance.REFUTES]): Verdict.CONFLICTING,
}


def unit(vector):
    return (vector / np.linalg.norm(vector)).astype(np.float32)


class WordEmbedder:
    """Texts that share words are near. As with E5, even unrelated ones have a cosine near 0.75."""

    def embed(self, texts):
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for stem in stems(text.partition(": ")[2]) or {""}:
                vector[1 + zlib.crc32(stem.encode()) % (WIDTH - 1)] += 1
            vector *= 0.5 / np.linalg.norm(vector)
            vector[0] = 0.75**0.5
        return vectors


class WordEncoder:
    """A premise with all of a statement's words supports it, or with one "not" refutes it."""

    def read(self, pairs):
        return [self._read(*pair) for pair in pairs]

    def _read(self, premise, statement):
        side = int(is_negated(premise) != is_negated(statement))
        logits = np.zeros(3, np.float32)
        logits[side if coverage(statement.replace(" not ", " "), premise) >= 0.99 else 2] = 5
        return Entailment(logits, np.zeros(8, np.float32))


class SilentWriter:
    """Splits no claim and writes no question."""

    def write(self, prompts, most_tokens):
        return [""] * len(prompts)


class CountingReasoner:
    """Gives the verdict of the sides that the readings take."""

    def judge(self, case, choice, *, has_pictures):
        backing = {
            case.nodes.index(reading.passages): Backing(
                STANCES[reading.chances.argmax()], float(reading.chances.max())
            )
            for reading in case.edges
            if not reading.is_joint
        }
        sides = frozenset(one.stance for one in backing.values()) - {Stance.NEUTRAL}
        verdict = VERDICT_OF_SIDES[sides]
        chances = {other: 0.97 if other is verdict else 0.01 for other in VERDICTS}
        return Decision(verdict, chances, [Ruling(0, verdict, backing)], reasoner=choice.value)


class ThumbnailAnalyzer(PictureAnalyzer):
    """Takes every picture for a photo without text, whose vector is its thumbnail."""

    vit = SimpleNamespace(
        embed=lambda texts: np.zeros((len(texts), 512), np.float32), is_name=lambda word: False
    )

    def load(self, *, reads_text):
        pass

    def read_page(self, page, number):
        return []

    def _analyze(self, picture):
        with opened(picture) as original:
            origin, image = read_origin(original, picture.data), upright(original)
        vector = unit(np.asarray(image.convert("L").resize((32, 16)), np.float32).ravel() - 127.5)
        return PictureAnalysis(picture.digest, "photo", (), origin, 1, vector, preview(image))


class StandInModels(Models):
    """Takes the place of `Models` wherever that is passed in."""

    def __init__(self, settings, name="words"):
        super().__init__(settings)
        self.analyzer, self.name = ThumbnailAnalyzer(None, None), name

    def embedder(self):
        return WordEmbedder()

    def embedder_name(self):
        return self.name

    def checker(self, weights, version):
        return Checker(
            self.analyzer,
            Decomposer(SilentWriter(), WordEncoder()),
            Retriever(WordEmbedder(), self.analyzer),
            (TextVerifier(WordEncoder(), WordEncoder()), FigureVerifier()),
            CountingReasoner(),
            version,
        )

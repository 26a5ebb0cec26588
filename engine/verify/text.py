"""The text verifier: an NLI model reads each statement beside its passages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.domain.evidence import RankedPassage, RetrievedEvidence
from engine.domain.protocols import Encoder
from engine.domain.readings import Reading
from engine.language.pairs import make_pair
from engine.language.words import coverage, is_negated, name_stems, stems

Group = tuple[int, Sequence[RankedPassage]]
"""A part, and the passages that are read as one beside it."""

# Tuned on the train splits of check-covid, fever and fool-me-twice.
READ_FIRST, RIVAL_GAP = 2, 0.03
# A rival has this share of the claim's words, and of those that the settling passage has. It cannot
# have them all, since it disagrees.
RIVAL_WORDS, RIVAL_SHARE = 0.5, 0.6


@dataclass(frozen=True)
class TextVerifier:
    """Reads text, and stops early once a reading's chance reaches `settled`."""

    encoder: Encoder
    settled: float = 0.85

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """Reads each part beside each of its passages, and the claim beside its best ones together.

        All that the journalist gave is read. Of what a search found, the best are read first, and
        once one of them settles the claim, only its close rivals are, in case they disagree.
        """
        first, waiting = list[Group](), list[Group]()
        for part, kept in enumerate(evidence.kept):
            later = [ranked for ranked in kept if not ranked.is_given][READ_FIRST:]
            first += [(part, [ranked]) for ranked in kept if ranked not in later]
            waiting += [(part, [ranked]) for ranked in later]
        waiting += [(0, evidence.together)] if evidence.together else []
        if any(ranked.is_given for ranked in evidence.kept[0]):
            readings = self._read(evidence, first + waiting)
        else:
            readings = self._read(evidence, first)
            readings += self._read(evidence, self._still_open(evidence, readings, waiting))
        unreliable = self._read(evidence, [(0, [ranked]) for ranked in evidence.unreliable])
        return readings + [replace(reading, counted=False) for reading in unreliable]

    def _still_open(
        self, evidence: RetrievedEvidence, readings: Sequence[Reading], waiting: list[Group]
    ) -> list[Group]:
        claim = evidence.statements[0]
        covered = [
            coverage(claim, reading.passages[0].headed_text)
            for reading in readings
            if reading.part == 0 and reading.decides >= self.settled
        ]
        if not covered:
            return waiting
        least = max(RIVAL_WORDS, RIVAL_SHARE * min(covered))
        return [
            (part, [ranked])
            for part, (ranked, *others) in waiting
            if part == 0
            and not others
            and ranked.score_gap >= -RIVAL_GAP
            and coverage(claim, ranked.passage.headed_text) >= least
        ]

    def _read(self, evidence: RetrievedEvidence, groups: Sequence[Group]) -> list[Reading]:
        if not groups:
            return []
        pairs = [
            make_pair(evidence.statements[part], [ranked.passage for ranked in group])
            for part, group in groups
        ]
        read = self.encoder.read([(pair.premise, pair.statement) for pair in pairs])
        return [
            Reading(
                kind="text",
                part=part,
                passages=tuple(ranked.passage for ranked in group),
                chances=entailment.chances,
                features=_features(evidence.statements[part], group, len(evidence.kept[part])),
                token=entailment.token,
            )
            for (part, group), entailment in zip(groups, read, strict=True)
        ]


class TextFeatures(NamedTuple):
    """What the reasoner knows of a text reading besides its chances."""

    is_joint: float
    sees_all: float
    likeness: float
    score_gap: float
    coverage: float
    missing_names: float
    missing_words: float
    differs_in_negation: float


def _features(statement: str, group: Sequence[RankedPassage], kept: int) -> TextFeatures:
    text, named = " ".join(ranked.passage.headed_text for ranked in group), name_stems(statement)
    return TextFeatures(
        is_joint=len(group) > 1,
        sees_all=len(group) >= kept,
        likeness=(max(ranked.likeness for ranked in group) - 0.85) * 15,
        score_gap=max(-3.0, max(ranked.score_gap for ranked in group) * 15),
        coverage=coverage(statement, text),
        missing_names=len(named - stems(text)) / max(1, len(named)),
        missing_words=min(3, len(stems(statement) - stems(text)) / 4),
        differs_in_negation=is_negated(statement) != is_negated(text),
    )

"""The text verifier: NLI models read each statement beside its passages.

A small model makes a first pass over every pair. The large one then reads those that could decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.domain.documents import Passage
from engine.domain.evidence import RankedPassage, RetrievedEvidence
from engine.domain.protocols import Encoder, Entailment
from engine.domain.readings import Reading
from engine.language.hearsay import may_settle
from engine.language.pairs import make_pair
from engine.language.premises import full_premise
from engine.language.words import coverage, is_negated, name_stems, stems
from engine.verify.say_so import without_disputed

Group = tuple[int, Sequence[RankedPassage]]
"""A part, and the passages that are read as one beside it."""

# Tuned on the train splits of check-covid, fever and fool-me-twice.
READ_FIRST, RIVAL_GAP = 2, 0.03
# A rival has this share of the claim's words, and of those that the settling passage has. It cannot
# have them all, since it disagrees.
RIVAL_WORDS, RIVAL_SHARE = 0.5, 0.6
# The large model reads the claim's best passages, each part's best, and any on which the first pass
# leans this far. Its logits then have this share of the reading, tuned on newsroom-train and the
# held-out folds of news-prose and the public sets.
BEST_VERIFIED, LEANING, VERIFIER_SHARE = 3, 0.4, 0.75


@dataclass(frozen=True)
class TextVerifier:
    """Reads text, and stops early once a reading's chance reaches `settled`."""

    first_pass: Encoder
    verifier: Encoder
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
        return without_disputed(readings, evidence.statements[0]) + [
            replace(reading, counted=False) for reading in unreliable
        ]

    def _still_open(
        self, evidence: RetrievedEvidence, readings: Sequence[Reading], waiting: list[Group]
    ) -> list[Group]:
        claim = evidence.statements[0]
        covered = [
            coverage(claim, reading.passages[0].headed_text)
            for reading in readings
            if reading.part == 0 and reading.counted and reading.decides >= self.settled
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
        claim = evidence.statements[0]
        asked = [
            (evidence.statements[part], tuple(ranked.passage for ranked in group))
            for part, group in groups
        ]
        counted = [all(may_settle(passage, claim) for passage in pair[1]) for pair in asked]
        # Say-so is read once, as bare words: that tells what was said, and not whether it is so.
        pairs = [
            make_pair(statement, passages if counts else [*map(_bare, passages)])
            for (statement, passages), counts in zip(asked, counted, strict=True)
        ]
        read = self.first_pass.read([(pair.premise, pair.statement) for pair in pairs])
        chosen = [
            n
            for n, group in enumerate(groups)
            if counted[n] and _could_decide(evidence, group, read[n])
        ]
        again = [(full_premise(*asked[n]), pairs[n].statement) for n in chosen]
        for n, verified in zip(chosen, self.verifier.read(again) if again else (), strict=True):
            logits = VERIFIER_SHARE * verified.logits + (1 - VERIFIER_SHARE) * read[n].logits
            read[n] = read[n]._replace(logits=logits)
        return [
            Reading(
                kind="text",
                part=part,
                passages=asked[n][1],
                chances=read[n].chances,
                features=_features(evidence.statements[part], group, len(evidence.kept[part])),
                token=read[n].token,
                counted=counted[n],
            )
            for n, (part, group) in enumerate(groups)
        ]


def _bare(passage: Passage) -> Passage:
    return replace(passage, speaker="", source=replace(passage.source, speaker=""))


def _could_decide(evidence: RetrievedEvidence, group: Group, first_pass: Entailment) -> bool:
    part, (ranked, *others) = group
    is_read_together = ranked.is_given and ranked in evidence.together
    best = [] if is_read_together else evidence.kept[part][: 1 if part else BEST_VERIFIED]
    return bool(others) or ranked in best or first_pass.chances[:2].max() >= LEANING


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

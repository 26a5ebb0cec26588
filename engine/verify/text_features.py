"""What the reasoner knows of a text reading besides its chances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.domain.evidence import RankedPassage, RetrievedEvidence
from engine.domain.readings import Context
from engine.domain.vectors import Matrix
from engine.language.words import coverage, is_negated, name_stems, stems


class TextFeatures(NamedTuple):
    """How well the passages match the statement."""

    is_joint: float
    sees_all: float
    likeness: float
    score_gap: float
    coverage: float
    missing_names: float
    missing_words: float
    differs_in_negation: float


def text_features(
    evidence: RetrievedEvidence, part: int, group: Sequence[RankedPassage]
) -> TextFeatures:
    """The match between a part and the passages that were read as one beside it."""
    statement = evidence.statements[part]
    text, named = " ".join(ranked.passage.headed_text for ranked in group), name_stems(statement)
    return TextFeatures(
        is_joint=len(group) > 1,
        sees_all=len(group) >= len(evidence.kept[part]),
        likeness=(max(ranked.likeness for ranked in group) - 0.85) * 15,
        score_gap=max(-3.0, max(ranked.score_gap for ranked in group) * 15),
        coverage=coverage(statement, text),
        missing_names=len(named - stems(text)) / max(1, len(named)),
        missing_words=min(3, len(stems(statement) - stems(text)) / 4),
        differs_in_negation=is_negated(statement) != is_negated(text),
    )


def context_features(
    evidence: RetrievedEvidence,
    part: int,
    group: Sequence[RankedPassage],
    first_pass: Matrix,
    verified: Matrix | None,
) -> Context:
    """Each model's own view, and what sort of passages these are."""
    passages = [ranked.passage for ranked in group]
    around = " ".join(
        " ".join([item.before, item.headed_text, item.after, item.said_by, *item.headings])
        for item in passages
    )
    odds = np.log(first_pass[:2] + 1e-3) - np.log(first_pass[2] + 1e-3)
    return Context(
        is_verified=verified is not None,
        first_supports=odds[0] / 4,
        first_refutes=odds[1] / 4,
        models_agree=0.0 if verified is None else float(first_pass @ verified),
        is_given=group[0].is_given,
        is_row=any(table.holds(passages[0]) for table in evidence.tables),
        is_speech=any(passage.said_by for passage in passages),
        coverage_around=coverage(evidence.statements[part], around),
    )

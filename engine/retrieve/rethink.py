"""The rethinking rerank: which of a part's candidates are worth reading."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.domain.documents import Passage, Trust
from engine.domain.evidence import Candidate, Query, RankedPassage
from engine.domain.vectors import Matrix
from engine.language.passages import lead_in
from engine.language.words import stems, words
from engine.retrieve.parameters import RetrievalParameters


def passage_score(
    candidate: Candidate, query: Query, claim: Matrix, parameters: RetrievalParameters
) -> float:
    """a1 · relevance to the query + a2 · utility for the whole claim."""
    relevance = candidate.vector @ query.vector + parameters.keyword * candidate.keyword
    relevance += parameters.coverage * candidate.coverage
    return float(parameters.relevance * relevance + parameters.utility * (candidate.vector @ claim))


def rethink(
    candidates: Sequence[Candidate],
    query: Query,
    claim: Matrix,
    count: int,
    parameters: RetrievalParameters,
) -> list[RankedPassage]:
    """Takes the best s(d) = a1 · relevance + a2 · utility + a3 · (1 − redundancy) in turn.

    Redundancy is the highest cosine to what is already kept. It only lowers a score, because a
    passage and its negation look alike to an embedder.
    """
    groups = _copies(candidates, query.text)
    if not groups:
        return []
    vectors = np.stack([group[0].vector for group in groups])
    scores = np.array([passage_score(group[0], query, claim, parameters) for group in groups])
    redundancy, chosen = np.zeros(len(groups)), list[int]()
    for _ in range(min(count, len(groups))):
        with_novelty = scores + parameters.novelty * (1 - redundancy)
        with_novelty[chosen] = -np.inf
        chosen.append(best := int(with_novelty.argmax()))
        redundancy = np.maximum(redundancy, vectors @ vectors[best])
    return [
        RankedPassage(
            passage=groups[place][0].passage,
            likeness=float(vectors[place] @ query.vector),
            score_gap=float(scores[place] - scores.max()),
            copies=len(groups[place]) - 1,
        )
        for place in chosen
    ]


def _copies(candidates: Sequence[Candidate], asked: str) -> list[list[Candidate]]:
    """Copies of one text, a primary or the latest first, whatever order they came in.

    The same words are no copies if two people said them, or two titles say whom they are about.
    """

    def order(candidate: Candidate) -> tuple[bool, int, str]:
        source = candidate.passage.source
        date = source.date or dt.date.min
        return source.trust is not Trust.PRIMARY, -date.toordinal(), candidate.passage.headed_text

    groups: dict[tuple[object, ...], list[Candidate]] = {}
    ordered = sorted(candidates, key=order)
    wordings = [" ".join(words(candidate.passage.text)) for candidate in ordered]
    uses = Counter(wordings)
    for candidate, wording in zip(ordered, wordings, strict=True):
        differences = _beyond_words(candidate.passage, asked) if uses[wording] > 1 else ()
        groups.setdefault((wording, *differences), []).append(candidate)
    return list(groups.values())


def _beyond_words(passage: Passage, asked: str) -> tuple[object, ...]:
    about = frozenset(stems(passage.source.title) & stems(asked) - stems(passage.text))
    signs = "".join(sign for sign in passage.text if sign in "?%$€£<>−-")
    return signs, passage.source.question, about, passage.said_by, lead_in(passage), passage.caveat

"""The rethinking rerank: which of a part's candidates are worth reading."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.method import Method
from engine.ports import Candidate, Matrix, Query
from engine.text.words import stems, words
from engine.types import Passage, Trust


@dataclass(frozen=True)
class Kept:
    """`likeness` is the cosine to the query, and `lag` the score less the best candidate's."""

    passage: Passage
    likeness: float
    lag: float
    copies: int
    is_given: bool = False


def merit(candidate: Candidate, query: Query, claim: Matrix, method: Method) -> float:
    relevance = candidate.vector @ query.vector + method.keyword * candidate.keyword
    return float(method.relevance * relevance + method.utility * (candidate.vector @ claim))


def rethink(
    candidates: Sequence[Candidate], query: Query, claim: Matrix, count: int, method: Method
) -> list[Kept]:
    """Takes the best s(d) = a1 · relevance + a2 · utility + a3 · (1 − redundancy) in turn.

    Redundancy is the highest cosine to what is already kept. It only lowers a score, because a
    passage and its negation look alike to an embedder.
    """
    groups = _copies(candidates, query.text)
    if not groups:
        return []
    vectors = np.stack([group[0].vector for group in groups])
    merits = np.array([merit(group[0], query, claim, method) for group in groups])
    redundancy, chosen = np.zeros(len(groups)), list[int]()
    for _ in range(min(count, len(groups))):
        scores = merits + method.novelty * (1 - redundancy)
        scores[chosen] = -np.inf
        chosen.append(best := int(scores.argmax()))
        redundancy = np.maximum(redundancy, vectors @ vectors[best])
    return [
        Kept(
            passage=groups[place][0].passage,
            likeness=float(vectors[place] @ query.vector),
            lag=float(merits[place] - merits.max()),
            copies=len(groups[place]) - 1,
        )
        for place in chosen
    ]


def _copies(candidates: Sequence[Candidate], asked: str) -> list[list[Candidate]]:
    """Copies of one text, a primary or the latest first, whatever order they came in.

    The same words under two titles are no copies if the titles say whom they are about.
    """

    def order(candidate: Candidate) -> tuple[bool, int, str]:
        source = candidate.passage.document
        date = source.date or dt.date.min
        return source.trust is not Trust.PRIMARY, -date.toordinal(), candidate.passage.headed_text

    groups: dict[tuple[object, ...], list[Candidate]] = {}
    ordered = sorted(candidates, key=order)
    wordings = [" ".join(words(one.passage.text)) for one in ordered]
    uses = Counter(wordings)
    for candidate, wording in zip(ordered, wordings, strict=True):
        key = (
            (wording, *_beyond_words(candidate.passage, asked)) if uses[wording] > 1 else (wording,)
        )
        groups.setdefault(key, []).append(candidate)
    return list(groups.values())


def _beyond_words(passage: Passage, asked: str) -> tuple[object, ...]:
    about = frozenset(stems(passage.document.title) & stems(asked) - stems(passage.text))
    signs = "".join(sign for sign in passage.text if sign in "?%$€£<>−-")
    return signs, passage.document.question, about

"""Finds and keeps the passages for each part, in the given evidence and in the library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.method import Method
from engine.ports import Candidate, Embedder, Library, Matrix, Query
from engine.retrieval.rethink import Kept, merit, rethink
from engine.text.passages import split_evidence
from engine.text.words import coverage
from engine.types import Claim, Document, Part, Passage

LEAST_DOCUMENTS = 5
# Beside a passage's merit. Fitted on check-covid's train split.
UNTITLED, DOCUMENT, DOCUMENT_KEYWORD = 0.32, 0.38, 0.018
OPENING_CHARACTERS = 4000  # More than the embedder reads.


@dataclass(frozen=True)
class Found:
    """`merits` scores the library's candidates, and `further` names documents beyond them.

    `standing` is what each candidate document adds to its best passage's merit.
    """

    kept: Sequence[Sequence[Kept]]
    merits: Mapping[Passage, float]
    further: Sequence[str]
    standing: Mapping[str, float]


def embed_passages(passages: Sequence[Passage], embedder: Embedder) -> Matrix:
    return embedder.embed([f"passage: {passage.headed_text}" for passage in passages])


def embed_for_library(passages: Sequence[Passage], embedder: Embedder) -> Matrix:
    """[passages, 2, width]: each with its title and without."""
    titled = embed_passages(passages, embedder)
    if not passages[0].heading:
        return np.stack([titled, titled], axis=1)
    return np.stack([titled, embedder.embed([f"passage: {one.text}" for one in passages])], axis=1)


def embed_document(document: Document, embedder: Embedder) -> Matrix:
    return embed_passages([Passage(document, 0, document.text[:OPENING_CHARACTERS])], embedder)


def find_evidence(
    claim: Claim, parts: Sequence[Part], embedder: Embedder, library: Library | None, method: Method
) -> Found:
    statements = embedder.embed([f"query: {part.statement}" for part in parts])
    plain = [Query(vector, part.statement) for vector, part in zip(statements, parts, strict=True)]
    queries, whole = (
        _with_questions(plain, parts, embedder, method) if library else plain,
        statements[0],
    )
    texts = [document for document in claim.evidence if document.kind == "text"]
    given = [passage for document in texts for passage in split_evidence(document)]
    vectors = embed_passages(given, embedder) if given else np.zeros((0, 0), np.float32)
    kept, merits = [], dict[Passage, float]()
    standing: dict[str, float] = {}
    for number, query in enumerate(queries):
        candidates = [
            Candidate(passage, vector, coverage(plain[number].text, passage.headed_text))
            for passage, vector in zip(given, vectors, strict=True)
        ]
        count = method.kept_for_a_part if number else method.kept_of_given
        own = rethink(candidates, plain[number], whole, count, method)
        if library:
            candidates = library.search(query, method.candidates)
            for one in candidates:
                # A document is ranked for the whole claim, so a part's keywords do not count.
                ranked = one if number == 0 else Candidate(one.passage, one.vector, 0.0)
                merits.setdefault(one.passage, merit(ranked, queries[0], whole, method))
                doc_id, wider = one.passage.document.id, _standing(one, whole, number == 0)
                standing[doc_id] = max(standing.get(doc_id, 0.0), wider)
            evidence = [one for one in candidates if one.passage.document.kind == "text"]
            count = method.kept_for_a_part if number else method.kept
            best = rethink(evidence, query, whole, count, method)
            own += [one for one in best if one.lag >= -method.greatest_lag]
        kept.append(own)
    known = {passage.document.id for passage in merits}
    further = library.widen(queries[0], known, LEAST_DOCUMENTS - len(known)) if library else []
    return Found(kept, merits, further, standing)


def _standing(candidate: Candidate, claim: Matrix, with_keywords: bool) -> float:
    if not (wider := candidate.wider):
        return 0.0
    likeness = (UNTITLED * wider.untitled + DOCUMENT * wider.document) @ claim
    return float(likeness) + with_keywords * DOCUMENT_KEYWORD * wider.document_keyword


def _with_questions(
    plain: Sequence[Query], parts: Sequence[Part], embedder: Embedder, method: Method
) -> list[Query]:
    """A part searches the library with a blend of its question and its statement."""
    questions = embedder.embed([f"query: {part.question}" for part in parts])
    statements = np.stack([query.vector for query in plain])
    blends = method.question_share * questions + (1 - method.question_share) * statements
    blends /= np.linalg.norm(blends, axis=1, keepdims=True)
    return [
        Query(blend, part.question if method.question_share == 1 else part.statement)
        for blend, part in zip(blends, parts, strict=True)
    ]

"""Ranks the library's documents for a claim, and picks out the earlier fact-checks among them."""

from collections.abc import Iterable, Sequence

from engine.method import Method
from engine.ports import Candidate, Library, Matrix, Query
from engine.result import EarlierCheck
from engine.retrieval.rethink import merit
from engine.types import Document

LEAST_DOCUMENTS, MOST_DOCUMENTS = 5, 10
EARLIER_CHECKS, EARLIER_CHECK_MERIT = 3, 0.86
# Beside a passage's merit. Fitted on check-covid's train split.
UNTITLED, DOCUMENT, DOCUMENT_KEYWORD = 0.32, 0.38, 0.018


def rank_documents(
    candidates: Sequence[Candidate], query: Query, claim: Matrix, library: Library, method: Method
) -> list[str]:
    """By each document's best passage, with its title and without, and by its whole text."""
    merits, standing = dict[str, float](), dict[str, float]()
    for one in candidates:
        doc_id = one.passage.document.id
        merits[doc_id] = max(merits.get(doc_id, 0.0), merit(one, query, claim, method))
        standing[doc_id] = max(standing.get(doc_id, 0.0), _standing(one, claim))
    ranked = sorted(merits, key=lambda doc_id: -merits[doc_id] - standing[doc_id])
    return [*ranked, *library.widen(query, ranked, LEAST_DOCUMENTS - len(ranked))][:MOST_DOCUMENTS]


def _standing(candidate: Candidate, claim: Matrix) -> float:
    if not (wider := candidate.wider):
        return 0.0
    likeness = (UNTITLED * wider.untitled + DOCUMENT * wider.document) @ claim
    return float(likeness) + DOCUMENT_KEYWORD * wider.document_keyword


def earlier_checks(
    candidates: Sequence[Candidate], fetched: Iterable[Document], claim: Query, method: Method
) -> tuple[EarlierCheck, ...]:
    """Claims like this one that someone has checked. They are shown, and are never evidence."""
    merits = {
        one.passage: merit(one, claim, claim.vector, method)
        for one in candidates
        if one.passage.document.kind == "fact_check"
    }
    near = {
        passage.document: passage.text
        for passage in sorted(merits, key=lambda one: -merits[one])[:EARLIER_CHECKS]
        if merits[passage] >= EARLIER_CHECK_MERIT
    }
    near |= {one: one.text[:500] for one in fetched if one.kind == "fact_check"}
    return tuple(
        EarlierCheck(
            doc_id=source.id,
            title=source.title,
            text=text,
            url=source.url,
            source=source.publisher,
            rating=source.rating,
            date=source.date,
        )
        for source, text in near.items()
    )

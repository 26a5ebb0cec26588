"""Ranks the library's documents for a claim, and picks out the earlier fact-checks among them."""

from collections.abc import Iterable, Sequence

from engine.domain.documents import Document
from engine.domain.evidence import Candidate, Query
from engine.domain.protocols import Library
from engine.domain.result import EarlierCheck, LibraryPicture
from engine.domain.vectors import Matrix
from engine.pictures.analyzer import PictureAnalyzer
from engine.retrieve.parameters import RetrievalParameters
from engine.retrieve.rethink import passage_score

LEAST_DOCUMENTS, MOST_DOCUMENTS = 5, 10
EARLIER_CHECKS, EARLIER_CHECK_SCORE = 3, 0.86
# CLIP's cosine between a photo and its own description is about 0.3, and another's about 0.15.
RELATED_PICTURES, RELATED = 3, 0.26
# Beside a passage's score. Fitted on check-covid's train split.
UNTITLED, DOCUMENT, DOCUMENT_KEYWORD = 0.32, 0.38, 0.018


def rank_documents(
    candidates: Sequence[Candidate],
    pictures: Sequence[LibraryPicture],
    claim: Query,
    library: Library | None,
    parameters: RetrievalParameters,
) -> tuple[str, ...]:
    """The ids of the best documents, by best passage with and without title, and whole text."""
    if not library:
        return ()
    scores, wider_scores = dict[str, float](), dict[str, float]()
    for candidate in candidates:
        doc_id = candidate.passage.source.id
        score = passage_score(candidate, claim, claim.vector, parameters)
        scores[doc_id] = max(scores.get(doc_id, 0.0), score)
        wider_scores[doc_id] = max(
            wider_scores.get(doc_id, 0.0), _document_score(candidate, claim.vector)
        )
    ranked = sorted(scores, key=lambda doc_id: -scores[doc_id] - wider_scores[doc_id])
    ranked += library.widen(claim, ranked, LEAST_DOCUMENTS - len(ranked))
    merged = [*ranked[:2], *(picture.doc_id for picture in pictures), *ranked[2:]]
    return tuple(dict.fromkeys(merged))[:MOST_DOCUMENTS]


def related_pictures(
    claim: Query, library: Library | None, analyzer: PictureAnalyzer
) -> tuple[LibraryPicture, ...]:
    """Library pictures that look like the claim's words. They are shown, and decide nothing."""
    if not (library and library.has_pictures()):
        return ()
    (vector,) = analyzer.vit.embed([claim.text])
    near = library.pictures_like(vector, RELATED_PICTURES, claim.collection)
    return tuple(LibraryPicture.of(found.source) for found in near if found.likeness >= RELATED)


def _document_score(candidate: Candidate, claim: Matrix) -> float:
    if not (wider := candidate.wider):
        return 0.0
    likeness = (UNTITLED * wider.untitled + DOCUMENT * wider.document) @ claim
    return float(likeness) + DOCUMENT_KEYWORD * wider.document_keyword


def earlier_checks(
    candidates: Sequence[Candidate],
    fetched: Iterable[Document],
    claim: Query,
    parameters: RetrievalParameters,
) -> tuple[EarlierCheck, ...]:
    """Claims like this one that someone has checked. They are shown, and are never evidence."""
    scores = {
        candidate.passage: passage_score(candidate, claim, claim.vector, parameters)
        for candidate in candidates
        if candidate.passage.source.kind == "fact_check"
    }
    near = {
        passage.source: passage.text
        for passage in sorted(scores, key=lambda passage: -scores[passage])[:EARLIER_CHECKS]
        if scores[passage] >= EARLIER_CHECK_SCORE
    }
    near |= {page.source: page.text[:500] for page in fetched if page.kind == "fact_check"}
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

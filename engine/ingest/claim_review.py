"""Earlier fact-checks, from schema.org ClaimReview markup."""

import hashlib
import json
from typing import Any

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.language.written_dates import stated_date


def reviews_in(json_ld: str, url: str = "") -> list[Document]:
    """The fact-checks in JSON-LD: alone, in a list, under "@graph", or as items of a feed."""
    try:
        waiting, reviews = [json.loads(json_ld, strict=False)], []
    except (ValueError, RecursionError):
        return []
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict) and _text(node, "claimReviewed"):
            reviews.append(_document(node, url))
        elif isinstance(node, dict | list):
            waiting += reversed(node.values() if isinstance(node, dict) else node)
    return list({review.id: review for review in reviews}.values())


def _text(node: Any, *path: str) -> str:
    for key in (*path, ""):
        node = node[0] if isinstance(node, list) and node else node
        node = node.get(key) if key and isinstance(node, dict) else node
    return clean_text(node).strip() if isinstance(node, str) else ""


def _document(review: dict[str, Any], page: str) -> Document:
    claim, url = _text(review, "claimReviewed"), _text(review, "url") or page
    return Document.plain(
        claim,
        id=f"review-{hashlib.sha256((url + claim).encode()).hexdigest()[:12]}",
        kind="fact_check",
        title=_text(review, "name") or _text(review, "headline"),
        url=url,
        publisher=_text(review, "author", "name") or _text(review, "publisher", "name"),
        rating=_text(review, "reviewRating", "alternateName"),
        date=stated_date(_text(review, "datePublished")),
    )


def read_reviews(file: File, _: OcrContext) -> Content:
    """Parses a JSON file of ClaimReviews, each into a document of its own."""
    if not (reviews := reviews_in(file.text())):
        raise FactdeskError(f"{file.name} holds no ClaimReview: give a corpus as .jsonl.")
    return Content(documents=reviews)

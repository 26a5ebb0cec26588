"""Earlier fact-checks, from schema.org ClaimReview markup."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.language.document_dates import precision_among
from engine.language.written_dates import published_date


def json_objects(json_ld: str) -> Iterator[dict[str, Any]]:
    """Each object in JSON-LD: alone, in a list, under "@graph", or inside another."""
    try:
        waiting = [json.loads(json_ld, strict=False)]
    except (ValueError, RecursionError):
        return
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
        if isinstance(node, dict | list):
            waiting += reversed(node.values() if isinstance(node, dict) else node)


def reviews_in(json_ld: str, url: str = "") -> list[Document]:
    """The fact-checks in JSON-LD, each once."""
    nodes = (node for node in json_objects(json_ld) if json_text(node, "claimReviewed"))
    return list({review.id: review for review in (_document(node, url) for node in nodes)}.values())


def json_text(node: Any, *path: str) -> str:
    """The text at a path of keys, or "". Of a list, the first item is taken."""
    for key in (*path, ""):
        node = node[0] if isinstance(node, list) and node else node
        node = node.get(key) if key and isinstance(node, dict) else node
    return clean_text(node).strip() if isinstance(node, str) else ""


def _document(review: dict[str, Any], page: str) -> Document:
    claim, url = json_text(review, "claimReviewed"), json_text(review, "url") or page
    date = published_date(stated := json_text(review, "datePublished"))
    return Document.plain(
        claim,
        id=f"review-{hashlib.sha256((url + claim).encode()).hexdigest()[:12]}",
        kind="fact_check",
        title=json_text(review, "name") or json_text(review, "headline"),
        url=url,
        publisher=json_text(review, "author", "name") or json_text(review, "publisher", "name"),
        rating=json_text(review, "reviewRating", "alternateName"),
        date=date,
        date_precision=precision_among(date, [stated]),
    )


def read_reviews(file: File, _: OcrContext) -> Content:
    """Parses a JSON file of ClaimReviews, each into a document of its own."""
    if not (reviews := reviews_in(file.text())):
        raise FactdeskError(f"{file.name} holds no ClaimReview: give a corpus as .jsonl.")
    return Content(documents=reviews)

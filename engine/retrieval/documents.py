"""Ranks the library's documents for a claim."""

from engine.result import EarlierCheck
from engine.retrieval.search import Found

MOST_DOCUMENTS = 10
EARLIER_CHECKS, EARLIER_CHECK_MERIT = 3, 0.86


def rank_documents(found: Found) -> list[str]:
    """By each document's best passage and its whole text."""
    scores = {one: merit + found.standing[one.document.id] for one, merit in found.merits.items()}
    ranked = [passage.document.id for passage in sorted(scores, key=lambda one: -scores[one])]
    return [*dict.fromkeys(ranked), *found.further][:MOST_DOCUMENTS]


def earlier_checks(found: Found) -> tuple[EarlierCheck, ...]:
    """Claims like this one that someone has checked. They are shown, and are never evidence."""
    near = {
        passage.document.id: passage
        for passage in sorted(found.merits, key=lambda one: -found.merits[one])
        if passage.document.kind == "fact_check" and found.merits[passage] >= EARLIER_CHECK_MERIT
    }
    return tuple(
        EarlierCheck(doc_id=doc_id, title=one.document.title, text=one.text, url=one.document.url)
        for doc_id, one in list(near.items())[:EARLIER_CHECKS]
    )

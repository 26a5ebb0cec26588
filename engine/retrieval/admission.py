"""Which passages may stand as evidence for a claim."""

from functools import lru_cache

from engine.text.words import shingles
from engine.types import Claim, Passage, Source

# Fewer shared runs of words than this may be a quotation from a real source.
LONG_QUOTATION = 40


def admits(claim: Claim, passage: Passage) -> bool:
    return not (
        passage.document.kind == "fact_check"
        or passage.text in claim.left_out
        or (claim.only_earlier and is_later(passage.document, claim))
        or (claim.article and _is_from(claim.article, passage))
    )


def is_later(source: Source, claim: Claim) -> bool:
    return bool(source.date and claim.date and source.date > claim.date)


def _is_from(article: str, passage: Passage) -> bool:
    """The article itself, or another draft of it, is no evidence for its own claims."""
    own, around = _shingles(article), shingles(passage.before + passage.text + passage.after)
    shared = len(own & around)
    is_mostly_the_article = shared >= len(around) / 2 and shared >= min(
        LONG_QUOTATION, len(own) / 2
    )
    return is_mostly_the_article or shared >= 0.9 * len(own) > LONG_QUOTATION / 3


_shingles = lru_cache(4)(shingles)

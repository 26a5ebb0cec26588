"""Writes checks as schema.org ClaimReview, which is for the public and names no model."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from engine.domain.result import Result
from engine.domain.verdicts import Verdict
from storage.newsroom import Newsroom
from ui.views.wording import VERDICT_MEANINGS, VERDICT_WORDS, rating_of
from ui.views.workings import standing_workings

SITE = re.compile(r"\w+://[^/?#]+")
WORST, BEST = 1, 5
# What is unproven has no place between false and true.
VERDICT_VALUES = {Verdict.REFUTED: WORST, Verdict.CONFLICTING: 3, Verdict.SUPPORTED: BEST}
RATING_VALUES = {
    "false": WORST, "mostly false": 2, "misleading": 2, "half true": 3, "missing context": 3,
    "outdated": 3, "mostly true": 4, "true": BEST, "unproven": None,
}  # fmt: skip


def claim_reviews(results: Sequence[Result], newsroom: Newsroom, url: str) -> list[dict[str, Any]]:
    """One review for each check. Several that share a page each get an anchor on it."""
    results = list({result.check_id: result for result in results}.values())
    site = newsroom.url or (found[0] if (found := SITE.match(url)) else "")
    author = {"@type": "Organization", "name": newsroom.name, "url": site}
    author = {name: value for name, value in author.items() if value}

    def address(result: Result) -> str:
        if not url:
            return f"urn:factdesk:check:{result.check_id}"
        return url if len(results) == 1 else f"{url.partition('#')[0]}#check-{result.check_id}"

    return [_review(result, author, address(result)) for result in results]


def _review(result: Result, author: dict[str, str], url: str) -> dict[str, Any]:
    flag, verdict = result.flag, result.standing_verdict
    claim: dict[str, Any] = {"@type": "Claim"}
    if result.speaker:
        claim["author"] = {"@type": "Person", "name": result.speaker}
    if result.date:
        claim["datePublished"] = str(result.date)
    value = RATING_VALUES.get(rating_of(flag).lower(), VERDICT_VALUES.get(verdict))
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url,
        "claimReviewed": result.claim,
        "datePublished": str((flag.flagged_at if flag else result.checked_at).date()),
        "author": author,
        "itemReviewed": claim,
        "reviewRating": {
            "@type": "Rating",
            **({"ratingValue": value} if value else {}),
            "worstRating": WORST,
            "bestRating": BEST,
            "alternateName": rating_of(flag) or VERDICT_WORDS[verdict],
            "ratingExplanation": " ".join(_explanation(result)),
        },
    }


def _explanation(result: Result) -> Iterator[str]:
    note = result.flag.note if result.flag else ""
    yield note or VERDICT_MEANINGS[result.standing_verdict].removesuffix(" Both sides are below.")
    yield from (f"{working.text.removesuffix('.')}." for working in standing_workings(result))
    yield from (quote.left_out_note for quote in result.left_out)

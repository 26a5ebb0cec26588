"""Earlier fact-checks from Google's Fact Check Tools."""

from typing import TYPE_CHECKING

from engine.domain.documents import Document
from engine.domain.frozen import now
from engine.ingest.fields import text_field
from engine.language.written_dates import published_date
from engine.sources.source import OnlineSource

if TYPE_CHECKING:
    from engine.sources.client import SourceClient

MOST_REVIEWS = 5


async def search_fact_checks(claim: str, client: "SourceClient") -> None:
    """Adds the earlier fact-checks of a claim to the client's documents."""
    answer = await client.json(
        client.address,
        {"query": claim, "languageCode": "en", "pageSize": MOST_REVIEWS},
        words_in="query",
        # In a header, so that no address in a trail or a log holds the key.
        headers={"X-Goog-Api-Key": client.key},
    )
    for checked in answer.get("claims", []):
        for review in checked.get("claimReview", []):
            if text := text_field(checked, "text") or text_field(review, "title"):
                publisher = review.get("publisher", {})
                fact_check = Document.plain(
                    text,
                    id=text_field(review, "url") or text,
                    kind="fact_check",
                    title=text_field(review, "title"),
                    url=text_field(review, "url"),
                    publisher=text_field(publisher, "name") or text_field(publisher, "site"),
                    rating=text_field(review, "textualRating"),
                    date=published_date(text_field(review, "reviewDate")),
                    fetched_at=now(),
                )
                client.documents.append(fact_check)


SOURCE = OnlineSource(
    name="google",
    search=search_fact_checks,
    product="Google",
    title="Google's fact-check search",
    heading="Earlier fact-checks from Google",
    sends="Google is sent the claim and your key. What it finds is shown apart, and is never "
    "evidence.",
    label="Your key for the Fact Check Tools API",
    usual_address="https://factchecktools.googleapis.com/v1alpha1/claims:search",
    needs_key=True,
    is_asked_once=True,
)

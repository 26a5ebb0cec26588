"""Earlier fact-checks from Google's Fact Check Tools."""

from engine.readers.dating import stated_date
from engine.readers.fields import text_field
from engine.result import now
from engine.sources.client import SourceClient
from engine.types import Document

MOST_REVIEWS = 5


async def search_fact_checks(address: str, key: str, claim: str, client: SourceClient) -> None:
    """Adds the earlier fact-checks of a claim to the client's documents."""
    answer = await client.json(
        address,
        {"query": claim, "languageCode": "en", "pageSize": MOST_REVIEWS},
        words_in="query",
        # In a header, so that no address in a trail or a log holds the key.
        headers={"X-Goog-Api-Key": key},
    )
    for checked in answer.get("claims", []):
        for review in checked.get("claimReview", []):
            if text := text_field(checked, "text") or text_field(review, "title"):
                publisher = review.get("publisher", {})
                fact_check = Document(
                    id=text_field(review, "url") or text,
                    kind="fact_check",
                    text=text,
                    title=text_field(review, "title"),
                    url=text_field(review, "url"),
                    publisher=text_field(publisher, "name") or text_field(publisher, "site"),
                    rating=text_field(review, "textualRating"),
                    date=stated_date(text_field(review, "reviewDate")),
                    fetched_at=now(),
                )
                client.documents.append(fact_check)

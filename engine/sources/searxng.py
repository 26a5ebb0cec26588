"""Web search through the user's SearXNG. The pages that it finds are read, not their snippets."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import anyio

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.language.words import WORD
from engine.language.written_dates import published_date
from engine.sources.pages import fetched_documents
from engine.sources.source import OnlineSource

if TYPE_CHECKING:
    from engine.sources.client import SourceClient

PAGES = 4


async def search_web(claim: str, client: "SourceClient") -> None:
    """Adds the first pages that a web search finds to the client's documents."""
    hits = await _search(claim, client)
    pages: list[list[Document]] = [[] for _ in hits]
    try:
        async with anyio.create_task_group() as group:
            for hit, page in zip(hits, pages, strict=True):
                group.start_soon(_read, hit, page, client)
    finally:
        # In the search's order, and even if a slower page was given up on.
        client.documents.extend(document for page in pages for document in page)


async def _search(claim: str, client: "SourceClient") -> list[dict[str, Any]]:
    words = " ".join(WORD.findall(claim))  # A word that starts with !, : or < is an operator.
    endpoint = client.address.rstrip("/").removesuffix("/search") + "/search"
    try:
        answer = await client.json(
            endpoint, {"q": words, "format": "json", "language": "en"}, words_in="q"
        )
    except FactdeskError as error:
        advice = " List json under search.formats in its settings." if "(403)" in str(error) else ""
        raise FactdeskError(f"{error}{advice}") from None
    if answer.get("unresponsive_engines"):
        client.notes.append("Some of SearXNG's engines did not answer, so its search was partial.")
    return [hit for hit in answer.get("results", []) if hit.get("url")][:PAGES]


async def _read(hit: dict[str, Any], page: list[Document], client: "SourceClient") -> None:
    try:
        reply = await client.get(hit["url"])
        documents = await anyio.to_thread.run_sync(fetched_documents, reply, abandon_on_cancel=True)
    except FactdeskError as error:
        client.notes.append(f"A page that the web search found was not read: {error}")
        return
    date = published_date(str(hit.get("publishedDate") or ""))
    page.extend(replace(document, date=document.date or date) for document in documents)


SOURCE = OnlineSource(
    name="searxng",
    search=search_web,
    product="SearXNG",
    title="The web search",
    heading="Web search through your SearXNG",
    sends="It is sent the claim's words, and names from the pages fetched for it, and passes them "
    "on to its search engines. The pages that it finds are fetched from this computer.",
    label="Its address",
)

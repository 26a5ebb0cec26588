"""Web search through the user's SearXNG. The pages that it finds are read, not their snippets."""

from dataclasses import replace
from typing import Any

import anyio

from engine.errors import FactdeskError
from engine.readers.dating import stated_date
from engine.readers.documents import fetched_documents
from engine.sources.client import SourceClient
from engine.text.words import WORD
from engine.types import Document

PAGES = 4


async def search_web(address: str, claim: str, client: SourceClient) -> None:
    """Adds the first pages that a web search finds to the client's documents."""
    hits = await _search(address, claim, client)
    pages: list[list[Document]] = [[] for _ in hits]
    try:
        async with anyio.create_task_group() as group:
            for hit, page in zip(hits, pages, strict=True):
                group.start_soon(_read, hit, page, client)
    finally:
        # In the search's order, and even if a slower page was given up on.
        client.documents.extend(document for page in pages for document in page)


async def _search(address: str, claim: str, client: SourceClient) -> list[dict[str, Any]]:
    words = " ".join(WORD.findall(claim))  # A word that starts with !, : or < is an operator.
    endpoint = address.rstrip("/").removesuffix("/search") + "/search"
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


async def _read(hit: dict[str, Any], page: list[Document], client: SourceClient) -> None:
    try:
        reply = await client.get(hit["url"])
        documents = await anyio.to_thread.run_sync(fetched_documents, reply, abandon_on_cancel=True)
    except FactdeskError as error:
        client.notes.append(f"A page that the web search found was not read: {error}")
        return
    date = stated_date(str(hit.get("publishedDate") or ""))
    page.extend(replace(document, date=document.date or date) for document in documents)

"""Web search through the user's SearXNG. The pages that it finds are read, not their snippets."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

from engine.errors import FactdeskError
from engine.readers.dating import stated_date
from engine.readers.documents import fetched_documents
from engine.sources.errand import Errand
from engine.text.words import WORD
from engine.types import Document

PAGES = 4


def search_web(address: str, claim: str, errand: Errand) -> Iterator[Document]:
    words = " ".join(WORD.findall(claim))  # A word that starts with !, : or < is an operator.
    endpoint = address.rstrip("/").removesuffix("/search") + "/search"
    try:
        answer = errand.json(endpoint, words, None, q=words, format="json", language="en")
    except FactdeskError as error:
        advice = " List json under search.formats in its settings." if "(403)" in str(error) else ""
        raise FactdeskError(f"{error}{advice}") from None
    if answer.get("unresponsive_engines"):
        errand.notes.append("Some of SearXNG's engines did not answer, so its search was partial.")
    hits = [hit for hit in answer.get("results", []) if hit.get("url")][:PAGES]
    with ThreadPoolExecutor(PAGES) as pool:
        for documents in pool.map(partial(_read, errand), hits):
            yield from documents


def _read(errand: Errand, hit: dict[str, Any]) -> list[Document]:
    try:
        documents = fetched_documents(errand.get(hit["url"]))
    except FactdeskError as error:
        errand.notes.append(f"A page that the web search found was not read: {error}")
        return []
    date = stated_date(str(hit.get("publishedDate") or ""))
    return [replace(document, date=document.date or date) for document in documents]

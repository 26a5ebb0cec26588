"""Wikipedia, or any MediaWiki."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

import anyio

from engine.domain.documents import Document
from engine.domain.frozen import now
from engine.ingest.content import Content
from engine.ingest.html import html_blocks
from engine.language.words import FUNCTION_WORDS, content_words, coverage, names, stems
from engine.sources.source import OnlineSource

if TYPE_CHECKING:
    from engine.sources.client import SourceClient

WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
PAGES, MOST_TITLES, LONGEST_SEARCH, LONGEST_TITLE = 3, 50, 300, 6
# Wikimedia allows few requests a minute, so the looser searches run only if nothing was found.
ENOUGH_SEARCHES = 2
FURNITURE = (
    ".reference, .references, .reflist, .mw-editsection, .navbox, .sidebar, .hatnote, .toc, "
    ".ambox, .metadata, .noprint, .sortkey"
)


async def search_wiki(claim: str, client: "SourceClient") -> None:
    """Adds the wiki's pages about a claim to the client's documents."""
    for title in await _titles(claim, client):
        answer = await _ask(
            client, "page", action="parse", page=title, prop="text|revid", redirects=1
        )
        document = await anyio.to_thread.run_sync(
            _document, client.address, answer["parse"], abandon_on_cancel=True
        )
        client.documents.append(document)


async def _ask(client: "SourceClient", words_in: str, **fields: str | int) -> dict[str, Any]:
    return await client.json(
        client.address, {"format": "json", "formatversion": 2, **fields}, words_in
    )


async def _titles(claim: str, client: "SourceClient") -> list[str]:
    """Pages named in the claim first, then the best hits of searches that ask for less and less.

    A search wants all of its words on one page, so the whole sentence would often find nothing.
    """
    named = sorted(names(claim), key=len, reverse=True)
    plain = sorted(set(content_words(claim)) - set(content_words(" ".join(named))))
    longest = sorted(plain, key=len, reverse=True)
    searches = [[*named, *longest[:2]], named, *([name] for name in named[:2]), longest[:3]]
    searches += ([word] for word in longest[:2])
    asked = dict.fromkeys(" ".join(content_words(" ".join(words))) for words in searches)
    found = (await _named_pages(claim, client))[: PAGES - 1]
    votes = defaultdict[str, float](float)
    for tried, words in enumerate(filter(None, asked)):
        is_named = any(stems(title) & stems(claim) for title in (*found, *votes))
        if tried >= ENOUGH_SEARCHES and (is_named or (votes and tried >= 2 * ENOUGH_SEARCHES)):
            break
        hits = await _search(words[:LONGEST_SEARCH], client)
        for rank, title in enumerate(hits):
            votes[title] += 1 / len(hits) + 0.2 / (1 + rank)

    def relevance(title: str) -> float:
        return 2 * coverage(title, claim) + votes[title]

    return list(dict.fromkeys([*found, *sorted(votes, key=relevance, reverse=True)]))[:PAGES]


async def _search(words: str, client: "SourceClient") -> list[str]:
    fields = {"list": "search", "srsearch": words, "srwhat": "text", "srprop": ""}
    answer = await _ask(client, "srsearch", action="query", srlimit=MOST_TITLES, **fields)
    return [hit["title"] for hit in answer.get("query", {}).get("search", [])]


async def _named_pages(claim: str, client: "SourceClient") -> list[str]:
    """Runs of the claim's words that are a page's title, the longest first."""
    said = re.findall(r"[^\W_](?:[\w.&'’-]*\w)?", re.sub(r"['’]s\b", "", claim))
    runs = [
        " ".join(said[start:end])
        for start in range(len(said))
        for end in range(start + 1, min(len(said), start + LONGEST_TITLE) + 1)
        if said[start][0].isupper()
        and not said[end - 1].islower()
        and said[end - 1].lower() not in FUNCTION_WORDS
    ]
    if not (titles := "|".join(sorted(set(runs), key=lambda run: (len(run), run))[:MOST_TITLES])):
        return []
    answer = await _ask(
        client, "titles", action="query", titles=titles, redirects=1, prop="pageprops"
    )
    pages = [
        page["title"]
        for page in answer.get("query", {}).get("pages", [])
        if "pageid" in page and "disambiguation" not in page.get("pageprops", {})
    ]
    return sorted(pages, key=len, reverse=True)


def _document(api: str, page: dict[str, Any]) -> Document:
    # By its revision, so that the quote can be found again.
    url = urljoin(api, f"index.php?oldid={page['revid']}")
    blocks = html_blocks(page["text"], without=FURNITURE)
    content = Content(blocks, page["title"], publisher=urlsplit(url).hostname or "", url=url)
    return replace(content.as_document(url), fetched_at=now())


SOURCE = OnlineSource(
    name="wiki",
    search=search_wiki,
    product="MediaWiki",
    title="The wiki",
    heading="Wikipedia, or another MediaWiki",
    sends="It is sent the claim's names and key words, and names from the pages fetched for it.",
    label=f"The address of its api.php (Wikipedia's is {WIKIPEDIA})",
    usual_address=WIKIPEDIA,
)

"""Verdicts from a real MediaWiki and from a web search, on the real models."""

import json

import pytest

from benchmarks.servers import mediawiki
from engine.domain.claims import Claim
from engine.domain.documents import Document
from storage.accounts import OWNER

JSON = {"Content-Type": "application/json"}
PAGES = {
    "Quarle Dock": "'''Quarle Dock''' is a port. It has two cranes.\n\n"
    "The owner of Quarle Dock is Mia Vossberg.",
    "Mia Vossberg": "Mia Vossberg is an engineer.\n\nMia Vossberg was born in Ghent.",
    "Pear": "A pear is a fruit that ripens in autumn.",
}
CRANES = Claim("Quarle Dock has nine cranes.")


@pytest.fixture(scope="module")
def wiki(has_mediawiki):
    with mediawiki(PAGES) as api:
        yield api


def test_a_wiki_decides_and_the_trail_says_what_was_sent(desk, wiki):
    assert desk.checks.check(CRANES).sent == ()
    desk.sources.choose(OWNER, wiki=wiki)
    result = desk.checks.check(CRANES)
    assert (result.verdict, result.evidence[0].title) == ("refuted", "Quarle Dock")
    assert "oldid=" in result.evidence[0].url
    assert result.evidence[0].fetched_at
    assert {sent.outcome for sent in result.sent} == {"answered"}
    assert result.sent[-1].query == "Quarle Dock"
    assert desk.checks.check(CRANES).sent == ()
    assert desk.checks.check(Claim("pears ripen in autumn")).verdict == "supported"


def test_a_second_page_is_found_through_the_first(desk, wiki):
    desk.sources.choose(OWNER, wiki=wiki)
    result = desk.checks.check(Claim("The owner of Quarle Dock was born in Ghent."))
    assert result.verdict == "supported"
    assert {quote.title for quote in result.evidence if quote.stance == "supports"} == {
        "Quarle Dock",
        "Mia Vossberg",
    }


def test_a_name_from_the_library_is_never_sent(desk, wiki):
    desk.library.add_documents(
        [Document.plain("The owner of Ostby Pier is Mia Vossberg.", id="tip")]
    )
    desk.sources.choose(OWNER, wiki=wiki)
    result = desk.checks.check(Claim("The owner of Ostby Pier plays chess."))
    assert result.sent
    assert not any("vossberg" in sent.address.lower() for sent in result.sent)


def test_a_web_search_reads_its_pages_and_keeps_fact_checks_apart(desk, site):
    review = {"claimReviewed": CRANES.text, "reviewRating": {"alternateName": "False"}}
    hidden = site({"/": (200, {}, f"<p>{CRANES.text}</p>")})
    server = site(
        {
            "/news": (200, {}, "<title>Port news</title><p>Quarle Dock has two cranes.</p>"),
            "/review": (
                200,
                {},
                f'<script type="application/ld+json">{json.dumps(review)}</script><p>{CRANES.text}',
            ),
            "/moved": (302, {"Location": hidden.url}, ""),
        }
    )
    hits = [{"url": server.url + path, "content": CRANES.text} for path in server.routes]
    server.routes["/search"] = 200, JSON, json.dumps({"results": hits})
    desk.sources.choose(OWNER, searxng=server.url)
    result = desk.checks.check(Claim(f"!g {CRANES.text}"))
    assert (result.verdict, [quote.title for quote in result.evidence]) == (
        "refuted",
        ["Port news"],
    )
    assert [check.rating for check in result.earlier_checks] == ["False"]
    assert "%21" not in server.requests[0][0]
    assert hidden.requests == []
    assert any("not a public address" in note for note in result.notes)

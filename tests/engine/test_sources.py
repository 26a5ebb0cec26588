import json
import time

import pytest

from benchmarks.servers import free_port, mediawiki
from engine.errors import FactdeskError
from engine.readers.files import File
from engine.sources import web
from engine.sources.web import Web, is_public
from engine.types import Claim, Document
from storage.accounts import OWNER
from ui.work.batch import read_batch
from ui.work.intake import add_documents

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
    assert desk.check(CRANES).sent == ()
    desk.sources.choose(OWNER, wiki=wiki)
    result = desk.check(CRANES)
    assert (result.verdict, result.evidence[0].title) == ("refuted", "Quarle Dock")
    assert "oldid=" in result.evidence[0].url
    assert result.evidence[0].fetched_at
    assert {one.outcome for one in result.sent} == {"answered"}
    assert result.sent[-1].query == "Quarle Dock"
    assert desk.check(CRANES).sent == ()
    assert desk.check(Claim("pears ripen in autumn")).verdict == "supported"


def test_a_second_page_is_found_through_the_first(desk, wiki):
    desk.sources.choose(OWNER, wiki=wiki)
    result = desk.check(Claim("The owner of Quarle Dock was born in Ghent."))
    assert result.verdict == "supported"
    assert {one.title for one in result.evidence if one.stance == "supports"} == {
        "Quarle Dock",
        "Mia Vossberg",
    }


def test_a_name_from_the_library_is_never_sent(desk, wiki):
    add_documents(desk, [Document(id="tip", text="The owner of Ostby Pier is Mia Vossberg.")])
    desk.sources.choose(OWNER, wiki=wiki)
    result = desk.check(Claim("The owner of Ostby Pier plays chess."))
    assert result.sent
    assert not any("vossberg" in one.address.lower() for one in result.sent)


def test_a_whole_check_ends_when_its_wiki_is_switched_off(desk, open_desk, site):
    other = open_desk().sources
    server = site({"/": lambda: other.choose(OWNER, wiki="") or (200, JSON, "{}")})
    desk.sources.choose(OWNER, wiki=server.url)
    result = desk.check(CRANES)
    assert "switched off" in result.notes[-1]
    assert len(result.sent) == len(server.requests) == 1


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
    result = desk.check(Claim(f"!g {CRANES.text}"))
    assert (result.verdict, [one.title for one in result.evidence]) == ("refuted", ["Port news"])
    assert [one.rating for one in result.earlier_checks] == ["False"]
    assert "%21" not in server.requests[0][0]
    assert hidden.requests == []
    assert any("not a public address" in note for note in result.notes)


def test_googles_key_stays_out_of_the_trail(desk, site):
    review = {
        "publisher": {"name": "Checkers"},
        "textualRating": "False",
        "url": "https://c.example",
    }
    answer = {"claims": [{"text": CRANES.text, "claimReview": [review, {}]}, {}]}
    server = site({"/": (200, JSON, json.dumps(answer))})
    desk.sources.choose(OWNER, google=server.url, google_key="SECRET")
    result = desk.check(CRANES)
    assert (result.verdict, result.earlier_checks[0].source) == ("not_enough_evidence", "Checkers")
    assert server.requests[0][1]["X-Goog-Api-Key"] == "SECRET"
    assert "SECRET" not in json.dumps(result.as_json())


@pytest.mark.parametrize(
    ("route", "said"),
    [
        ((429, {"Retry-After": "600"}, "<h1>Slow down"), "limiting requests"),
        (
            (200, JSON | {"Retry-After": "600"}, '{"error": {"code": "maxlag"}}'),
            "limiting requests",
        ),
        ((200, JSON, '{"error": {}}'), "answered with an error"),
        ((200, {}, "<p>Hello"), "other than JSON"),
        ((200, JSON, '{"query": 7}'), "not in the form"),
        (lambda: time.sleep(1) or (200, JSON, "{}"), "did not answer"),
        (None, "could not be reached"),
    ],
)
def test_a_source_that_fails_becomes_a_note(desk, site, monkeypatch, route, said):
    monkeypatch.setattr(web, "SECONDS", 0.5)
    desk.sources.choose(
        OWNER, wiki=site({"/": route}).url if route else f"http://127.0.0.1:{free_port()}"
    )
    result = desk.check(CRANES)
    assert result.verdict == "not_enough_evidence"
    assert said in result.notes[-1]


def test_a_passing_fault_is_tried_again(site):
    replies = iter([(503, {}, ""), (200, {}, "Back")])
    server = site({"/": lambda: next(replies)})
    assert Web([server.host]).get(server.url).body == b"Back"


def test_only_public_or_configured_addresses_are_fetched(site, monkeypatch):
    server = site(
        {"/": (200, {}, "x" * 100), "/file": (302, {"Location": "file:///etc/hosts"}, "")}
    )
    with pytest.raises(FactdeskError, match="not a public address"):
        Web().get(server.url)
    assert server.requests == []
    with pytest.raises(FactdeskError, match="not an http"):
        Web([server.host]).get(f"{server.url}/file")
    monkeypatch.setattr(web, "MAX_BYTES", 50)
    with pytest.raises(FactdeskError, match="over the limit"):
        Web([server.host]).get(server.url)


def test_which_numbers_are_public():
    """Arithmetic alone: nothing is sent."""
    private = ["10.0.0.1", "100.64.0.1", "224.0.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1"]
    assert [is_public(number) for number in ("93.184.215.14", *private)] == [True, *[False] * 6]


def test_a_sheets_row_with_a_remark_for_evidence_is_not_sent(desk, site):
    desk.sources.choose(OWNER, wiki=(server := site({})).url)
    sheet = File("a.csv", f"Claim,Evidence\n{CRANES.text},ask the press office".encode())
    (claim,) = read_batch(sheet).claims()
    assert (desk.check(claim).searched_library, server.requests) == (True, [])

"""What a whole check makes of a source that answers, fails or is switched off."""

import json
import socket
import time

import pytest

from engine.domain.claims import Claim
from engine.ingest.files import File
from engine.sources import web
from storage.accounts import OWNER
from ui.services.batches import read_batch

JSON = {"Content-Type": "application/json"}
CRANES = Claim("Quarle Dock has nine cranes.")


def test_a_whole_check_ends_when_its_wiki_is_switched_off(desk, open_desk, site):
    other = open_desk().sources
    server = site({"/": lambda: other.choose(OWNER, wiki="") or (200, JSON, "{}")})
    desk.sources.choose(OWNER, wiki=server.url)
    result = desk.checks.check(CRANES)
    assert "switched off" in result.notes[-1]
    assert len(result.sent) == len(server.requests) == 1


def test_googles_key_stays_out_of_the_trail(desk, site):
    review = {
        "publisher": {"name": "Checkers"},
        "textualRating": "False",
        "url": "https://c.example",
    }
    answer = {"claims": [{"text": CRANES.text, "claimReview": [review, {}]}, {}]}
    server = site({"/": (200, JSON, json.dumps(answer))})
    desk.sources.choose(OWNER, google=server.url, google_key="SECRET")
    result = desk.checks.check(CRANES)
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
    monkeypatch.setattr(web, "RETRY_PAUSE", 0.01)
    with socket.socket() as deaf:  # Bound but not listening, so it refuses.
        deaf.bind(("127.0.0.1", 0))
        address = site({"/": route}).url if route else f"http://127.0.0.1:{deaf.getsockname()[1]}"
        desk.sources.choose(OWNER, wiki=address)
        result = desk.checks.check(CRANES)
    assert result.verdict == "not_enough_evidence"
    assert said in result.notes[-1]


def test_a_sheets_row_with_a_remark_for_evidence_is_not_sent(desk, site):
    desk.sources.choose(OWNER, wiki=(server := site({})).url)
    sheet = File("a.csv", f"Claim,Evidence\n{CRANES.text},ask the press office".encode())
    claim = desk.checks.claim_of(read_batch(sheet).request(0))
    assert (desk.checks.check(claim).searched_library, server.requests) == (True, [])

"""Switching online sources on and off from the command line."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.domain.claims import Claim
from engine.sources.choices import WIKIPEDIA
from storage.accounts import OWNER

CLAIM = "Quarle Dock has nine cranes."


def test_off_from_the_command_line_stops_only_that_source(desk, site, factdesk):
    asked, released = threading.Event(), threading.Event()
    review = {"text": CLAIM, "claimReview": [{"textualRating": "False"}]}

    def slow():
        asked.set()
        released.wait(16)
        return 200, {}, "{}"

    wiki, google = site({"/": slow}), site({"/": (200, {}, json.dumps({"claims": [review]}))})
    desk.sources.choose(OWNER, wiki=f"{wiki.url}/", google=f"{google.url}/", google_key="SECRET")
    search = desk.sources.search_for(Claim(CLAIM))
    with ThreadPoolExecutor(1) as pool:
        check = pool.submit(search.ask, CLAIM)
        assert asked.wait(8)
        assert "wiki: off" in factdesk("sources", "off", "wiki").stdout
        released.set()
        check.result()
    seen = [server.url + path for server in (wiki, google) for path, _ in server.requests]
    assert sorted(sent.address for sent in search.sent) == sorted(seen)
    assert len(wiki.requests) == 1
    assert [document.kind for document in search.documents] == ["fact_check"]


@pytest.mark.parametrize("name", ["wiki", "searxng"])
def test_on_goes_back_to_the_newsrooms_own_address(desk, site, factdesk, name):
    server = site({})
    # As the first release stored it.
    stored = {"wiki": "", "searxng": "", "google_key": "", "contact": "", name: server.url}
    desk.database.set_value("sources", json.dumps(stored))
    assert desk.sources.choices().switched_on == {name: server.url}
    desk.sources.choose(OWNER, **{name: ""})
    assert desk.sources.choices().switched_on == {}
    for _ in range(2):
        assert factdesk("sources", "on", name).returncode == 0
        assert desk.sources.choices().switched_on == {name: server.url}


def test_wikipedia_is_used_only_by_name_or_for_want_of_an_own_wiki(desk, site, factdesk):
    """Only the choices are stored: nothing is asked."""
    server = site({})
    assert WIKIPEDIA in factdesk("sources", "on", "wiki").stdout
    assert "--url" in factdesk("sources", "on", "searxng").stderr
    desk.sources.choose(OWNER, wiki=server.url)
    assert WIKIPEDIA in factdesk("sources", "on", "wikipedia").stdout
    desk.sources.choose(OWNER, wiki="")
    assert server.url in factdesk("sources", "on", "wiki").stdout

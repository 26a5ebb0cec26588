"""What leaves the computer, and when, for all three sources."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.sources import online, web
from engine.sources.registry import SOURCES
from storage.accounts import OWNER
from ui.views.render import render

CLAIM = "Quarle Dock has nine cranes."
FIELDS = {"wiki": "wiki", "searxng": "searxng", "google": "google_key"}
# Long enough for a busy machine. A test that waits this long has failed.
PATIENCE = 8
each_source = pytest.mark.parametrize("name", FIELDS)


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    monkeypatch.setattr(web, "RETRY_PAUSE", 0.01)


@pytest.fixture
def server(site):
    """Answers as all three sources at once: each reads only its own fields."""
    server = site({"/news": (200, {}, "<p>Quarle Dock has two cranes.</p>")})
    answer = {
        "query": {"search": [{"title": "Quarle Dock"}]},
        "parse": {"title": "Quarle Dock", "revid": 1, "text": "<p>It has two cranes.</p>"},
        "results": [{"url": f"{server.url}/news"}],
        "claims": [{"text": CLAIM, "claimReview": [{"textualRating": "False"}]}],
    }
    server.answer = 200, {}, json.dumps(answer)
    server.routes["/search"] = server.answer
    return server


class SlowRoute:
    """A route that answers only when it is released."""

    def __init__(self, answer):
        self.answer, self.asked, self.released = answer, threading.Event(), threading.Event()

    def __call__(self):
        self.asked.set()
        self.released.wait(2 * PATIENCE)
        return self.answer


@pytest.fixture
def slow(server):
    yield (route := SlowRoute(server.answer))
    route.released.set()


def switch_on(desk, name, server):
    key = {"google_key": "SECRET"} if name == "google" else {}
    desk.sources.choose(OWNER, **{name: f"{server.url}/search"}, **key)


def ask(desk, claim=CLAIM):
    search = desk.sources.search_for(Claim(claim))
    search.ask(claim)
    return search


def seen(server):
    return [server.url + path for path, _ in server.requests]


def trail(search):
    return [sent.address for sent in search.sent]


def first(reply, then):
    replies = iter([reply])
    return lambda: next(replies, then)


def assert_nothing_follows(server, slow, search):
    """The trail holds what the server saw, and the late answer leads to no further request."""
    listed = trail(search)
    slow.released.set()
    time.sleep(0.3)
    assert seen(server) == listed
    assert search.sent[-1].outcome == "not answered"


@each_source
def test_the_trail_lists_what_the_server_saw_with_the_words(desk, server, name):
    switch_on(desk, name, server)
    search = ask(desk)
    assert (len(search.documents), search.notes) == (1, [])
    assert trail(search) == seen(server)
    assert [sent.query for sent in search.sent] == {
        "wiki": [
            "Dock|Quarle|Quarle Dock",
            "quarle dock cranes nine",
            "quarle dock",
            "Quarle Dock",
        ],
        "searxng": ["Quarle Dock has nine cranes", "/news"],
        "google": [CLAIM],
    }[name]


@each_source
def test_an_answer_from_memory_is_not_listed_as_sent(desk, server, name):
    switch_on(desk, name, server)
    listed, again = trail(ask(desk)), ask(desk)
    assert (len(again.documents), again.sent, seen(server)) == (1, [], listed)


@each_source
def test_retries_and_redirects_are_listed(desk, server, name):
    server.routes["/search"] = first((503, {}, ""), (302, {"Location": "/moved%20here"}, ""))
    server.routes["/moved%20here"] = server.answer
    switch_on(desk, name, server)
    search = ask(desk)
    assert trail(search) == seen(server)
    refused, redirected, moved = search.sent[:3]
    assert [refused.outcome, redirected.outcome, moved.outcome] == [
        "refused (503)",
        "redirected",
        "answered",
    ]
    assert "Quarle" in redirected.query
    assert moved.query == "/moved here"
    assert "X-Goog-Api-Key" not in server.requests[2][1]


def test_a_request_that_never_left_is_not_listed(desk, server, site):
    private = site({})
    server.routes["/search"] = 200, {}, json.dumps({"results": [{"url": private.url}]})
    switch_on(desk, "searxng", server)
    assert trail(ask(desk)) == seen(server)
    assert private.requests == []


@each_source
@pytest.mark.parametrize(("limit", "said"), [(online, "took over"), (web, "did not answer")])
def test_a_slow_source_is_given_up_on(desk, server, slow, monkeypatch, name, limit, said):
    server.routes["/search"] = slow
    switch_on(desk, name, server)
    monkeypatch.setattr(limit, "SECONDS", 1.0)
    search = ask(desk)
    assert said in search.notes[-1]
    assert_nothing_follows(server, slow, search)


def test_a_slow_page_does_not_lose_the_others(desk, server, slow, monkeypatch):
    hits = [{"url": f"{server.url}/slow"}, {"url": f"{server.url}/news"}]
    server.routes |= {"/search": (200, {}, json.dumps({"results": hits})), "/slow": slow}
    switch_on(desk, "searxng", server)
    monkeypatch.setattr(online, "SECONDS", 2.0)
    search = ask(desk)
    assert [document.url for document in search.documents] == [f"{server.url}/news"]
    assert sorted(trail(search)) == sorted(seen(server))


@pytest.mark.parametrize(
    ("name", "path"), [*((name, "/search") for name in FIELDS), ("searxng", "/news")]
)
def test_off_ends_the_wait_for_an_answer(desk, open_desk, server, slow, name, path):
    server.routes[path] = slow
    switch_on(desk, name, server)
    with ThreadPoolExecutor(1) as pool:
        check = pool.submit(ask, desk)
        assert slow.asked.wait(PATIENCE)
        open_desk().sources.choose(OWNER, **{FIELDS[name]: ""})
        search = check.result()
    assert "switched off" in search.notes[-1]
    assert_nothing_follows(server, slow, search)


@each_source
@pytest.mark.parametrize("reply", [(503, {}, ""), (302, {"Location": "/news"}, "")])
def test_no_retry_or_redirect_follows_off(desk, open_desk, server, name, reply):
    switch_on(desk, name, server)
    other = open_desk().sources
    server.routes["/search"] = lambda: other.choose(OWNER, **{FIELDS[name]: ""}) or reply
    assert trail(ask(desk)) == seen(server)
    assert len(server.requests) == 1


@each_source
def test_off_during_a_look_up_of_the_host_sends_nothing(desk, server, monkeypatch, name):
    switch_on(desk, name, server)
    look_up = socket.getaddrinfo

    def switch_off_and_look_up(*arguments, **options):
        desk.sources.choose(OWNER, **{FIELDS[name]: ""})
        return look_up(*arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", switch_off_and_look_up)
    assert (ask(desk).sent, server.requests) == ([], [])


def test_a_withdrawn_contact_is_not_sent_again(desk, server):
    switch_on(desk, "wiki", server)
    desk.sources.choose(OWNER, contact="desk@paper.example")
    server.routes["/search"] = lambda: desk.sources.choose(OWNER, contact="") or server.answer
    ask(desk)
    assert ["desk@paper" in headers["User-Agent"] for _, headers in server.requests] == [True]


@each_source
@pytest.mark.parametrize("form", ["seconds", "date"])
def test_retry_after_holds_across_claims_and_runs(desk, open_desk, server, tmp_path, name, form):
    wait = "600" if form == "seconds" else formatdate(time.time() + 600, usegmt=True)
    server.routes["/search"] = first((429, {"Retry-After": wait}, ""), server.answer)
    switch_on(desk, name, server)
    assert len(ask(desk).sent) == 1
    desk.sources.choose(OWNER, **{FIELDS[name]: ""})
    switch_on(desk, name, server)
    desk.sources.forget()
    for later in (desk, open_desk()):
        search = ask(later, "Ostby Pier is closed.")
        assert search.sent == []
        assert "limiting requests" in search.notes[-1]
    with pytest.raises(FactdeskError, match="limiting requests"):
        desk.sources.web().get(f"{server.url}/news")
    assert len(server.requests) == 1
    stored = b"".join(path.read_bytes() for path in (tmp_path / "home").iterdir()).lower()
    assert b"quarle" not in stored


def test_a_short_retry_after_is_waited_out(desk, server):
    times = []
    route = first((429, {"Retry-After": "1"}, ""), server.answer)
    server.routes["/search"] = lambda: times.append(time.time()) or route()
    switch_on(desk, "google", server)
    assert len(ask(desk).documents) == 1
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize("wait", ["0", "-5", "nan", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"])
def test_a_past_or_unreadable_retry_after_holds_nothing(desk, server, wait):
    server.routes["/search"] = 200, {"Retry-After": wait}, server.answer[2]
    switch_on(desk, "wiki", server)
    assert len(ask(desk).documents) == 1


def test_a_host_is_asked_again_when_its_wait_is_over(desk, server, monkeypatch):
    server.routes["/search"] = first((429, {"Retry-After": "9" * 400}, ""), server.answer)
    switch_on(desk, "google", server)
    assert ask(desk).documents == []
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 25 * 3600)
    assert len(ask(desk).documents) == 1


def test_the_page_offers_the_own_addresses_again(desk, server):
    desk.sources.choose(OWNER, wiki=f"{server.url}/api.php", searxng=server.url)
    desk.sources.choose(OWNER, wiki="", searxng="")
    shown = {"choices": desk.sources.choices(), "newsroom": desk.exports.newsroom()}
    page = render("sources", sources=SOURCES.values(), person=OWNER, **shown)
    assert f'value="{server.url}/api.php"' in page
    assert f'value="{server.url}"' in page

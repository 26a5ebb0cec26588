import json
import subprocess
import sys

import pytest

from engine.domain.documents import Document
from engine.sources.choices import Choices
from engine.sources.online import OnlineSearcher
from engine.sources.registry import SOURCES
from engine.sources.source import OnlineSource
from engine.sources.web import Web


async def search_archive(words, client):
    answer = await client.json(client.address, {"q": words}, "q", {"X-Key": client.key})
    client.documents.append(Document.plain(answer["text"], id=words))


def test_the_choices_are_stored_under_the_names_of_earlier_releases():
    assert json.loads(Choices().model_dump_json()) == {
        "wiki": "",
        "searxng": "",
        "google_key": "",
        "google": "https://factchecktools.googleapis.com/v1alpha1/claims:search",
        "contact": "",
        "own_addresses": {},
    }


@pytest.mark.parametrize("needs_key", [False, True])
def test_a_source_needs_only_to_be_registered(site, monkeypatch, needs_key):
    server = site({"/": (200, {}, json.dumps({"text": "Dues rose."}))})
    source = OnlineSource(
        name="archive",
        search=search_archive,
        product="Archive",
        title="The archive",
        heading="The paper's archive",
        sends="It is sent the claim.",
        label="Its address or key",
        usual_address=server.url,
        needs_key=needs_key,
        is_asked_once=True,
    )
    before = Choices().model_dump_json()
    monkeypatch.setitem(SOURCES, "archive", source)
    off = Choices.model_validate_json(before)
    assert (off.switched_on, off.address_for("archive")) == ({}, server.url)

    changed = off.changed(**{source.switch: "KEY" if needs_key else server.url})
    on = Choices.model_validate_json(changed.model_dump_json())
    search = OnlineSearcher(on, lambda: on, Web([server.host]))
    assert [document.text for document in search.ask("dues")] == ["Dues rose."]
    assert search.ask("fares", again=True) == []
    assert [(sent.source, sent.query) for sent in search.sent] == [("archive", "dues")]
    assert server.requests[0][1]["X-Key"] == ("KEY" if needs_key else "")

    stopped = OnlineSearcher(on, lambda: off, Web([server.host]))
    assert (stopped.ask("dues"), stopped.sent) == ([], [])
    assert stopped.notes[0].startswith("The archive could not be used in full: It was switched off")


def test_reading_the_choices_loads_no_http_library():
    code = "import sys, engine.sources.choices; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

import pytest

from engine.domain.errors import FactdeskError
from engine.sources import web
from engine.sources.web import Web, is_public
from tests.making import write


def test_a_passing_fault_is_tried_again(site):
    replies = iter([(503, {}, ""), (200, {}, "Back")])
    server = site({"/": lambda: next(replies)})
    assert Web([server.host]).get(server.url).body == b"Back"


def test_only_public_or_configured_addresses_are_fetched(site, monkeypatch, tmp_path):
    file = write(tmp_path / "private.txt", "Private").as_uri()
    server = site({"/": (200, {}, "x" * 100), "/file": (302, {"Location": file}, "")})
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

"""A folder that the first release made, with its edits, flags and faults."""

import json

import pytest

from engine.domain.claims import Claim
from storage.history.quotes import still_quoted
from storage.library.details import details_of
from tests.making import holders_of
from tests.storage.folders import (
    FORMATS,
    old_folder,
)

pytestmark = pytest.mark.usefixtures("without_chroma")

STORED = json.loads((FORMATS / "0001-newsroom.json").read_bytes())


IDS = {document["name"]: document["id"] for document in STORED["documents"]}


MINUTES = b"The board sold the pier for 900 pounds."


def add_again(stores, name, data):
    return stores.upload(name, data, origin=f"/newsroom/{name}")


@pytest.fixture
def old(open_stores, tmp_path):
    old_folder(tmp_path / "old", "0001-newsroom")
    return open_stores("old")


def is_within(part, whole):
    if isinstance(part, dict):
        return all(is_within(value, whole[name]) for name, value in part.items())
    if isinstance(part, list):
        return len(part) <= len(whole) and all(map(is_within, part, whole))
    return part == whole


def test_every_check_document_and_account_is_there(old):
    assert is_within(STORED["checks"], [result.as_json() for result in old.history.search()])
    for stored in map(dict, STORED["documents"]):
        trust = "unreliable" if stored["name"] == "ferry.txt" else stored["trust"]
        listed = json.loads(json.dumps(old.documents.record(stored["id"]).as_json(), default=str))
        assert stored.pop("about") == ""  # No stored document could have one.
        assert is_within(stored | {"trust": trust}, listed)
    assert old.accounts.sign_in("maria", "a long test password")


def test_its_flags_become_a_history_and_what_was_left_out_shows(old):
    left_out, flagged, _ = old.history.search()
    assert [(step.action, step.made_by) for step in flagged.decisions] == [
        ("flagged", "maria"),
        ("withdrawn", ""),
        ("flagged", "maria"),
        ("flagged", "tom"),
    ]
    assert left_out.notes[-1] == left_out.left_out[0].left_out_note


@pytest.mark.parametrize("is_added_unchanged_first", [False, True])
def test_a_changed_file_is_a_version_with_the_details_that_were_set(old, is_added_unchanged_first):
    before = details_of(old.documents.get(IDS["minutes.txt"]))
    if is_added_unchanged_first:
        assert add_again(old, "minutes.txt", MINUTES).unchanged == 1
        assert old.documents.original(IDS["minutes.txt"]) == ("minutes.txt", MINUTES)
    assert add_again(old, "minutes.txt", b"The board kept the pier.").replaced == 1
    assert details_of(old.documents.get(IDS["minutes.txt"])) == before


def test_a_corpus_is_known_by_a_line_in_common(old):
    assert add_again(old, "other.jsonl", b'{"id": 1, "text": "Figs."}').new == 1
    lines = b'{"id": 1, "text": "The orchard grows pears."}\n{"id": 2, "text": "It shut."}'
    added = add_again(old, "corpus.jsonl", lines)
    assert (added.unchanged, added.replaced, old.documents.get("2").trust) == (1, 1, "primary")


def test_a_mail_gets_the_attachment_that_was_dropped(old):
    add_again(old, "ferry.eml", (FORMATS / "ferry.eml").read_bytes())
    result = old.check(Claim("The ferry was built in 1999."))
    assert [quote.trust for quote in result.evidence if "1999" in quote.text] == ["unreliable"]


def test_the_quotes_of_a_document_that_it_removed_can_be_erased(old):
    (tip,) = still_quoted(old.database)
    old.remove([tip.id], everywhere=True)
    assert holders_of(old.home, "zanzibar") == []

"""Every stored format opens whole, on each back end."""

import json
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.language.passages import split_document
from storage.database import Database, known_formats
from storage.newsroom import read_newsroom
from storage.sheet_runs import SheetRuns
from storage.stories.store import StoryStore
from storage.tables import metadata
from tests.making import holders_of
from tests.storage.folders import FORMATS, old_folder

pytestmark = pytest.mark.usefixtures("without_chroma")


def test_data_from_a_newer_release_is_refused_untouched(tmp_path):
    (database := Database(tmp_path)).close()
    (connection := sqlite3.connect(database.path)).executescript(
        "UPDATE alembic_version SET version_num = '9999'"
    )
    connection.close()
    before = database.path.read_bytes()
    with pytest.raises(FactdeskError, match="newer factdesk"):
        Database(tmp_path)
    assert database.path.read_bytes() == before


def test_the_migrations_build_the_tables_that_the_code_uses(any_stores):
    options = {"include_name": lambda name, *_: not (name or "").startswith("keywords")}
    with any_stores.database.transaction() as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )


def with_keys_of(old, new):
    """The new JSON without the keys that have been added since the old was written."""
    if isinstance(old, dict):
        return {name: with_keys_of(value, new[name]) for name, value in old.items()}
    if isinstance(old, list):
        return [with_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def cited(passages):
    """As the first release stored them."""
    return [
        [passage.start, passage.text, str(passage.location), [*map(list, passage.location.boxes)]]
        for passage in passages
    ]


@pytest.mark.parametrize("stored_format", known_formats())
def test_a_folder_of_each_stored_format_opens_whole(open_old, stored_format):
    old, expected = open_old(stored_format)
    result = old.history.get(expected["check_id"])
    assert with_keys_of(expected, result.as_json()) == expected
    assert old.history.asked(result.check_id).pictures[0].digest == result.pictures[0].digest
    old.vectors.bring_up_to_date()
    quotes = old.check(Claim("The Quarle dock has nine cranes.")).evidence
    assert any("nine cranes" in quote.text and quote.stance == "supports" for quote in quotes)


def test_a_story_a_sheet_run_and_the_newsroom_open_as_they_were_left(open_old):
    old, _ = open_old("0006")
    expected = json.loads((FORMATS / "0006-story.json").read_bytes())
    (story,), (run,) = StoryStore(old.database).latest(), (runs := SheetRuns(old.database)).latest()
    assert with_keys_of(expected["story"], story.model_dump(mode="json")) == expected["story"]
    assert [list(row) for row in runs.rows(run.id)] == expected["rows"]
    assert len(old.history.among([claim.check_id for claim in story.claims[:2]])) == 2
    assert read_newsroom(old.database).name == "Quarle Post"


def test_pages_rows_times_and_boxes_of_the_first_release_become_locations(open_old):
    old, expected = open_old("0001-places")
    rows = old.library.rows
    stored = [row.passage for row in rows.passages(rows.ids("text")).values()]
    for doc_id, was in expected["documents"].items():
        document = old.documents.get(doc_id)
        if document.picture:  # Its text began with the file's name, which is no caption.
            cut = len(f"{document.name}\n\n")
            moved = [[start - cut, *rest] for start, *rest in was["passages"][1:]]
            was = {"text": was["text"][cut:], "passages": moved}
        assert document.text == was["text"]
        assert (
            cited(passage for passage in stored if passage.source.id == doc_id) == was["passages"]
        )
        assert cited(split_document(document)) == was["passages"]
    assert {passage.location.sheet for passage in stored} == {"", "Zanzibar, row 2"}


def test_the_first_releases_checks_get_the_locations_of_their_evidence(open_old):
    old, expected = open_old("0001-places")
    results = old.history.search()
    for was, result in zip(expected["checks"], results, strict=True):
        assert with_keys_of(was, result.as_json()) == was
    quotes = [quote for result in results for quote in result.evidence]
    assert any(quote.place for quote in quotes) and any(quote.boxes for quote in quotes)
    for quote in quotes:
        assert (str(quote.location), quote.location.boxes) == (quote.place, quote.boxes)
    sheet, pasted = old.history.asked(results[0].check_id).evidence
    (was,) = (was for doc_id, was in expected["documents"].items() if doc_id.startswith("fines"))
    assert cited(split_document(sheet)) == was["passages"]
    assert pasted == Document.plain("It rained.\n\nIt was May.", id="given-2")


def test_erasing_a_migrated_sheet_leaves_none_of_its_places(open_stores, tmp_path):
    old_folder(tmp_path / "old", "0001-places")
    old = open_stores("old")
    old.remove(old.documents.ids(name="fines.xlsx"), everywhere=True)
    assert holders_of(old.home, "zanzibar") == []

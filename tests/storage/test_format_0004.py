"""What format 0004 changes in older data: tables' headers, and pictures without a caption."""

import pytest

from engine.domain.claims import Claim
from engine.language.passages import split_document
from storage.backup import back_up, restore
from storage.library import adding
from storage.library.details import Details
from tests.storage.folders import old_folder

pytestmark = pytest.mark.usefixtures("without_chroma")


def headers(document):
    return [block.table.headers for block in document.blocks if block.table]


def assert_headers_are_stacked(stores):
    (doc_id,), (result,) = stores.documents.ids(name="fines.csv"), stores.history.search()
    standing, (earlier,) = (
        stores.documents.get(doc_id),
        stores.documents.replaced_version(doc_id, 1),
    )
    (given,) = stores.history.asked(result.check_id).evidence
    for document in (standing, earlier.document, given):
        assert headers(document) == [(("Town",), ("Fines",))]


def test_headers_are_stacked_in_documents_versions_and_checks(open_old):
    old, _ = open_old("0003-tables")
    assert_headers_are_stacked(old)
    assert {
        (record.source.speaker, record.notes, record.provenance.parser_version)
        for record in old.documents.records()
    } == {("", (), 0)}


def test_a_backup_of_format_0003_is_restored_whole(any_stores, tmp_path):
    back_up(old_folder(tmp_path / "old", "0003-tables"), backup := tmp_path / "old.backup")
    restore(backup, any_stores.home, any_stores.database.url, replace=True)
    assert_headers_are_stacked(any_stores)


def test_a_stored_photos_name_stops_being_its_words(open_old):
    old, _ = open_old("0003-tables")
    (photo,), (pier,) = (
        old.documents.ids(name=f"{n}.png") for n in ("mayor takes a bribe", "pier")
    )
    assert (old.documents.get(photo).blocks, old.documents.get(pier).text) == (
        (),
        "The pier at dusk",
    )
    adding.bring_back(old.documents, photo, 1, old.vectors.indexer())
    result = old.check(Claim("The mayor takes a bribe."))
    assert photo not in [quote.doc_id for quote in result.evidence]
    assert len(old.library.rows.ids("pictures")) == 2
    assert [listing.record.id for listing in old.documents.listings("bribe")] == [photo]


def test_the_text_of_a_stored_screenshot_loses_the_name_before_it(open_old):
    old, _ = open_old("0001-places")
    (post,), rows = old.documents.ids(name="post.png"), old.library.rows
    stored = [row.passage for row in rows.passages(rows.ids("text")).values()]
    own = [(passage.text, passage.before) for passage in stored if passage.source.id == post]
    assert own[0] == ("Quarle Transit\n@quarletransit", "")
    assert own == [(cut.text, cut.before) for cut in split_document(old.documents.get(post))]


def test_a_caption_comes_and_goes_without_the_text_that_was_read(open_old):
    old, _ = open_old("0001-places")
    (post,) = old.documents.ids(name="post.png")
    read = old.documents.get(post).text
    for caption, text in (("Fares", f"Fares\n\n{read}"), ("Buses", f"Buses\n\n{read}"), ("", read)):
        old.edit(post, Details(title=caption))
        assert old.documents.get(post).text == text

"""Blocks, tables and locations come back as they went in, and go when they are erased."""

import datetime as dt
from dataclasses import replace

import pytest
from sqlalchemy import select

from engine.domain.blocks import Block
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.locations import Line, Location
from engine.domain.tables import Cell, Row, Table
from engine.language.passages import split_document
from storage.backup import back_up, restore
from storage.library import adding
from storage.library.details import Details
from storage.tables import metadata
from tests.making import holders_of

pytestmark = pytest.mark.usefixtures("without_chroma")

CELLS = (
    Cell("Quarle"),
    Cell("4", 4.0, "£", "million"),
    Cell("2024-05-02", dt.date(2024, 5, 2)),
    Cell("Zanzibar's"),
)
TABLE = Table(
    (("Town",), ("2024", "Fines"), ("Day",), ()),
    (Row(Location(sheet="Zanzibar", table=1, range="3:3"), CELLS, "Zanzibar's row"),),
    caption="Zanzibar's fines",
    notes=("Zanzibar counted them.",),
)
CUES = [
    Line("The ferry carries", Location(start_s=0.0, end_s=2.5), " "),
    Line("80 cars.", Location(start_s=2.5, end_s=4.0), " "),
]
REPORT = Document(
    id="report",
    title="Report",
    speaker="Mia Voss",
    notes=("Page 3 could not be read.",),
    blocks=(
        Block("Zanzibar’s 🚢 report", kind="heading"),
        Block(
            "The pier was sold.\n\nIt was May.", ((0, Location(page=2, boxes=((0, 0, 1, 0.5),))),)
        ),
        Block.of_table(TABLE),
        replace(Block.of_lines(CUES, "turn"), speaker="Ali Zanzibar"),
    ),
)
CLAIM = Claim("The ferry carries 80 cars.")


@pytest.fixture
def filled(any_stores):
    """The report in the library, as a replaced version, and in two checks."""
    any_stores.add_documents([replace(REPORT, blocks=REPORT.blocks[:3])])
    any_stores.add_documents([REPORT])
    any_stores.check(CLAIM)
    any_stores.check(replace(CLAIM, evidence=(replace(REPORT, id="given-1"),)))
    return any_stores


def assert_whole(stores):
    assert stores.documents.get("report") == replace(REPORT, versions=(1,))
    assert stores.documents.replaced_version("report", 1)[0].document.blocks == REPORT.blocks[:3]
    rows = stores.library.rows.passages(stores.library.rows.ids("text"))
    assert [row.passage for row in rows.values()] == split_document(REPORT)
    given, searched = stores.history.search()
    assert stores.history.asked(given.check_id).evidence[0].blocks == REPORT.blocks
    for quote in (given.evidence[0], searched.evidence[0]):
        assert (quote.speaker, quote.location) == ("Ali Zanzibar", Location(start_s=0, end_s=4))


def test_they_are_stored_and_loaded_whole(filled):
    assert_whole(filled)


def test_a_backup_carries_them(filled, open_stores, tmp_path):
    back_up(filled.home, backup := tmp_path / "desk.backup", filled.database.url)
    for target in (filled, open_stores("elsewhere")):
        restore(backup, target.home, target.database.url, replace=True)
        assert_whole(target)


def test_they_outlast_a_new_title_and_a_version_that_is_brought_back(filled):
    filled.edit("report", Details(title="Audit"))
    assert filled.documents.get("report").blocks == REPORT.blocks
    adding.bring_back(filled.documents, "report", 1, filled.vectors.indexer())
    assert filled.documents.get("report").blocks == REPORT.blocks[:3]


def test_a_number_too_large_for_a_float_is_stored(any_stores):
    (added,) = any_stores.upload("keys.csv", f"Name,Key\nQuarle,{'9' * 400}\n").documents
    assert "9" * 400 in any_stores.documents.get(added.id).text


def test_erasing_leaves_no_cell_heading_sheet_or_speaker(filled):
    def tables_with_the_name():
        with filled.database.transaction() as connection:
            return {
                name
                for name, table in metadata.tables.items()
                if "Zanzibar" in str([*map(tuple, connection.execute(select(table)))])
            }

    assert tables_with_the_name() == {"documents", "replaced", "passages", "frames", "trails"}
    filled.remove(["report"], everywhere=True)
    assert (tables_with_the_name(), holders_of(filled.home, "zanzibar")) == (set(), [])


def test_erasing_takes_the_title_of_a_document_that_was_only_passed_over(any_stores):
    faint = Block(CLAIM.text, caveat="the scan is faint")
    any_stores.add_documents([Document(id="scan", title="Zanzibar file", blocks=(faint,))])
    assert "Zanzibar" in any_stores.check(CLAIM).notes[0]
    any_stores.remove(["scan"], everywhere=True)
    assert holders_of(any_stores.home, "zanzibar") == []

"""The library finds its tables, big ones too, and never gives one that is out of date."""

import subprocess
import sys
from concurrent.futures import Future
from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from engine.domain.claims import Claim
from engine.domain.documents import Trust
from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest, build_claim
from engine.language.written_dates import parse_date
from engine.tables.frames import frames_of
from storage.backup import back_up, restore
from storage.library import adding, framing
from storage.library.details import Details
from storage.tables import frames
from tests.making import holders_of

pytestmark = pytest.mark.usefixtures("without_chroma")

FINES = "Town,Fines\nQuarle,90\nTarn,12\n"
CLAIM = Claim("Quarle had the most fines.")
PAYMENTS = "Supplier,Town,Paid\n" + "".join(
    f"{'Zanzibar Tiles' if n == 777 else f'Firm {n}'},{('Quarle', 'Tarn')[n % 2]},{n + 0.5}\n"
    for n in range(1500)
)
RARE_ROW = "Supplier: Zanzibar Tiles; Town: Tarn; Paid: 777.5"
PAID = Claim("Zanzibar Tiles was paid 777.5.")


def retrieved(stores, claim=CLAIM):
    (statements := Future()).set_result([claim.text])
    retriever = stores.models.checker(None, "").retriever
    return retriever.retrieve(claim, statements, [], stores.library, None)


def names(stores, claim=CLAIM):
    return [frame.source.name for frame in retrieved(stores, claim).tables]


def added(stores, name, text, details=None, **options):
    return stores.upload(name, text, details or Details(), **options).documents[0].id


def test_a_stored_frame_is_that_of_its_document(any_stores):
    doc_id = added(any_stores, "fines.csv", FINES)
    (stored,), (made,) = retrieved(any_stores).tables, frames_of(any_stores.documents.get(doc_id))
    assert stored.rows.equals(made.rows) and stored.rows.schema == made.rows.schema
    assert (stored.source, stored.outline, stored.end) == (made.source, made.outline, made.end)
    assert stored.quote(1, [1]) == made.quote(1, [1])


def test_a_table_is_found_though_another_has_all_the_hits(stores):
    rows = "".join(f"Quarle,most,{n}\n" for n in range(300))
    added(stores, "crowd.csv", f"Town,Fines,Count\n{rows}")
    for number in range(6):
        added(stores, f"other{number}.csv", f"Ship,Tons\nAda,{number}\nBea,7\n")
    added(stores, "fines.csv", "Town,Fines\nAshby,90\nTarn,12\n")
    found = names(stores)
    assert (found[:2], len(found)) == (["crowd.csv", "fines.csv"], 5)


def test_only_tables_that_may_count_are_found(stores):
    for name, details in {
        "unreliable": Details(trust=Trust.UNRELIABLE),
        "later": Details(date="2025-01-01"),
        "courts": Details(collection="Courts"),
    }.items():
        added(stores, f"{name}.csv", FINES + f"{name},1\n", details)
    table = "| Town | Fines |\n|-|-|\n| Quarle | 90 |\n| Tarn | 12 |\n"
    added(stores, "check.md", f"---\ntitle: 'Fact check: Quarle'\n---\n{table}")
    assert sorted(names(stores)) == ["courts.csv", "later.csv"]
    assert names(stores, replace(CLAIM, collection="Courts")) == ["courts.csv"]
    earlier = replace(CLAIM, date=parse_date("2024-01-01"), only_earlier=True)
    assert names(stores, earlier) == ["courts.csv"]


def test_a_frame_stays_the_same_until_another_process_changes_its_table(
    any_stores, open_stores, back_end
):
    other = open_stores(**back_end)
    doc_id = added(other, "fines.csv", FINES)
    (first,) = retrieved(any_stores).tables
    added(other, "note.txt", "It rained.")
    assert retrieved(any_stores).tables[0] is first
    other.edit(doc_id, Details(publisher="The court"))
    assert retrieved(any_stores).tables[0].quote(0, [1])[0].source.publisher == "The court"
    other.edit(doc_id, Details(title="Penalties"))
    assert retrieved(any_stores).tables[0].source.title == "Penalties"
    added(other, "fines.csv", FINES.replace("90", "95"), replaces=doc_id)
    assert [frame.rows["amount_1"][0] for frame in retrieved(any_stores).tables] == [95]
    adding.bring_back(other.documents, doc_id, 1, other.vectors.indexer())
    assert [frame.rows["amount_1"][0] for frame in retrieved(any_stores).tables] == [90]
    other.remove([doc_id])
    assert names(any_stores) == []


def test_a_check_without_tables_does_not_load_polars(tmp_path):
    script = (
        "import sys, pathlib, pytest\n"
        "from tests.storage.stores import Stores, use_no_chroma\n"
        "from engine.domain.claims import Claim\n"
        "from engine.domain.settings import Settings\n"
        "use_no_chroma(pytest.MonkeyPatch())\n"
        "stores = Stores(Settings(home=pathlib.Path(sys.argv[1])))\n"
        "stores.upload('dock.txt', 'The dock has nine cranes.')\n"
        "print(len(stores.check(Claim('The dock has cranes.')).evidence), 'polars' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout == "1 False\n", done.stderr


def test_every_row_of_a_big_table_is_found_though_few_are_embedded(any_stores):
    added(any_stores, "payments.csv", PAYMENTS)
    (listing,) = any_stores.documents.listings("zanzibar")
    assert listing.passages < 50 and "Zanzibar Tiles" in listing.excerpt.text
    evidence = retrieved(any_stores, PAID)
    best, (frame,) = evidence.kept[0][0].passage, evidence.tables
    assert (best.text, str(best.location), frame.rows.height) == (RARE_ROW, "row 779", 1500)
    assert evidence.documents == (listing.record.id,)
    assert retrieved(any_stores, replace(PAID, collection="Other")).passages == []


def test_a_big_table_outlasts_a_title_a_backup_and_a_repair(any_stores, open_stores, tmp_path):
    doc_id = added(any_stores, "payments.csv", PAYMENTS)
    any_stores.edit(doc_id, Details(title="Spending"))
    back_up(any_stores.home, backup := tmp_path / "desk.backup", any_stores.database.url)
    restore(backup, (other := open_stores("elsewhere")).home, replace=True)
    with any_stores.database.transaction(writes=True) as connection:
        any_stores.documents.keywords.rebuild(connection)
        framing.clear(connection)
    any_stores.vectors.bring_up_to_date()
    (read,) = build_claim(CheckRequest("Paid.", files=[File("a.csv", PAYMENTS.encode())])).evidence
    for stores in (any_stores, other):
        assert stores.documents.get(doc_id).blocks == read.blocks
        best = retrieved(stores, PAID).kept[0][0].passage
        assert (best.text, best.source.title) == (RARE_ROW, "Spending")


def test_erasing_a_big_table_leaves_nothing_of_it(any_stores):
    doc_id = added(any_stores, "payments.csv", PAYMENTS)
    any_stores.check(Claim("A firm that sells tiles was paid."))
    any_stores.remove([doc_id], everywhere=True)
    assert any_stores.database.scalar(select(func.count()).select_from(frames)) == 0
    assert holders_of(any_stores.home, "zanzibar") == []


def test_a_garbled_frame_names_its_repair(stores):
    added(stores, "fines.csv", FINES)
    stores.database.write(update(frames).values(rows=b"garbage" * 9))
    with pytest.raises(FactdeskError, match=r"fines\.csv.*doctor --repair"):
        retrieved(stores)


def test_a_claims_own_big_table_is_searched_kept_and_read_once(stores, monkeypatch):
    monkeypatch.setattr("engine.domain.claims.MAX_EVIDENCE_CHARACTERS", 1000)
    first, second = (
        build_claim(CheckRequest(PAID.text, files=[File("a.csv", PAYMENTS.encode())]))
        for _ in range(2)
    )
    evidence = retrieved(stores, first)
    assert evidence.kept[0][0].passage.text == RARE_ROW
    assert evidence.tables[0] is retrieved(stores, second).tables[0]
    assert stores.history.asked(stores.check(first).check_id).evidence == first.evidence


@pytest.mark.parametrize("fixture", ["0001-places", "0003-tables", "0004", "0005"])
def test_the_tables_of_each_earlier_format_get_their_frames(open_old, fixture):
    old, _ = open_old(fixture)
    old.vectors.bring_up_to_date()
    frame = next(f for f in retrieved(old).tables if f.source.name.startswith("fines"))
    (quote,) = frame.quote(0, [1])
    assert (frame.outline.headers[1], frame.rows["text_0"][0]) == (("Fines",), "Quarle")
    assert f"Fines: {frame.rows['amount_1'][0]:g}" in quote.text
    assert old.documents.get(quote.source.id).text[quote.start :].startswith(quote.text)


def test_the_big_table_of_format_0005_opens_whole(open_old):
    old, _ = open_old("0005")
    document = old.documents.get(*old.documents.ids(name="tolls.csv"))
    assert (len(document.blocks[0].table.rows), str(document.period)) == (1001, "2019-06")
    best = retrieved(old, Claim("Span 777 has tolls.")).kept[0][0].passage
    assert best.text == "Bridge: Span 777; Tolls: 0"

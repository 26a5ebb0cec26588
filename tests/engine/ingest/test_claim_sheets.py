"""What is made of each cell in a sheet of claims."""

import csv
import datetime as dt
import io

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine.domain.claims import Claim
from engine.ingest.claim_cells import request_from_cells
from engine.ingest.claim_sheets import read_claim_sheet
from engine.ingest.files import File
from engine.ingest.requests import build_claim
from tests.workbooks import CLAIM, as_text, png


def claim_with(header, cell, folder=None, claim=CLAIM):
    text = as_text([["Claim", header], [claim, cell]])
    sheet = read_claim_sheet(File("a.csv", text.encode()))
    (cells,) = sheet.fields
    return build_claim(request_from_cells(cells, sheet.headers, folder))


def assert_not_used(read, header, cell):
    assert isinstance(read, Claim), read
    assert read == Claim(CLAIM, unread=read.unread, stays_offline=header != "When")
    (note,) = read.unread
    assert f"“{cell}” in the column “{header}” was not used." in note


@pytest.mark.parametrize("cell", ["last week", "TBC", "at the debate", "45", "03/04/2024"])
def test_a_date_that_is_none_or_unclear_is_named_and_not_used(cell):
    assert_not_used(claim_with("When", cell), "When", cell)


@pytest.mark.parametrize("cell", ["https://lido.example/a.jpg", "none", "ask Tom", "notes.txt"])
@pytest.mark.parametrize("is_uploaded", [False, True])
def test_a_picture_that_is_none_is_named_and_not_used(cell, is_uploaded, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a picture.")
    assert_not_used(claim_with("Picture", cell, None if is_uploaded else tmp_path), "Picture", cell)


def test_real_dates_and_pictures_are_used(tmp_path):
    (tmp_path / "lido.png").write_bytes(png())
    read = claim_with("Picture", "lido.png; ask Tom", tmp_path)
    assert ([picture.name for picture in read.pictures], len(read.unread)) == (["lido.png"], 1)
    for cell in ("2024-03-14", "14 March 2024", "14/03/2024", "14 Mar 24"):
        assert claim_with("When", cell) == Claim(CLAIM, date=dt.date(2024, 3, 14))


@pytest.mark.parametrize(
    "cell",
    [
        "https://lido.example/the-lido-has-12-lanes",
        "lido lanes final.pdf",
        "see minutes p.4",
        "Lido annual report 2023",
        "TBC",
        "none yet",
        "ask the press office",
        "Jo to ring the lido",
        "Need to confirm the lido has 12 lanes.",
        "The lido has 12 lanes - needs checking",
        "Does the lido have 12 lanes?",
        "Tom says this is true",
        "Tom says the lido claim is true.",
        "Tom confirmed the 12 lanes.",
        "Spot on.",
        "To check: the lido has 12 lanes",
        "Lido lanes",
    ],
)
def test_a_pointer_or_a_remark_is_named_and_is_not_evidence(cell):
    assert_not_used(claim_with("Evidence", cell), "Evidence", cell)


@pytest.mark.parametrize(
    ("claim", "cell", "is_alone"),
    [
        ("It rained.", "It rained.", True),
        ("It rained.", "The report says it rained.", True),
        (CLAIM, "six lanes", True),
        (CLAIM, "See minutes p.4: the pool has six lanes", True),
        (CLAIM, "The lido has six lanes. https://lido.example/", True),
        ("Call centres closed.", "Call centres stayed open.", True),
        ("It rained.", "It was dry all day.", False),
        ("Unemployment fell.", "Joblessness rose to 6%.", False),
    ],
)
def test_real_evidence_is_used_and_the_library_joins_it_when_in_doubt(claim, cell, is_alone):
    read = claim_with("Evidence", cell, claim=claim)
    assert [document.text for document in read.evidence] == [cell]
    assert read.searches_library == bool(read.unread) == (not is_alone)


claims = st.lists(
    st.from_regex(r'[A-Z][a-z]+[a-z ,;|"é]{1,20}\.', fullmatch=True), min_size=1, max_size=4
)


@seed(1)
@given(claims, st.sampled_from(",;\t"), st.sampled_from(["", "Claims\n\n"]), st.booleans())
def test_a_sheets_claims_come_back_as_they_were_typed(texts, separator, title, has_ids):
    rows = [["ID", " CLAIM "], *enumerate(texts)] if has_ids else [["Claim"], *zip(texts)]
    csv.writer(written := io.StringIO(), delimiter=separator).writerows(rows)
    sheet = read_claim_sheet(File("a.csv", (title + written.getvalue()).encode("utf-8-sig")))
    assert [row["claim"] for row in sheet.fields] == [" ".join(text.split()) for text in texts]


def test_a_date_is_read_as_the_others_in_its_column_are():
    text = as_text([["Claim", "Date"], [CLAIM, "03/04/2024"], [CLAIM, "14/04/2024"]])
    fields = read_claim_sheet(File("a.csv", text.encode())).fields
    assert [row["date"] for row in fields] == ["2024-04-03", "2024-04-14"]

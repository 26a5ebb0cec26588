"""A document's date may be a month or a year, and is not taken for its first day."""

import datetime as dt

import pytest

from engine.domain.claims import Claim
from engine.language.premises import full_premise
from storage.library.details import Details, details_of

pytestmark = pytest.mark.usefixtures("without_chroma")

TEXT = "The dock has nine cranes."


def only_record(stores):
    (record,) = stores.documents.records()
    return record


@pytest.mark.parametrize(
    ("typed", "kept", "read"),
    [
        ("June 2019", "2019-06", "June 2019"),
        ("2019-01", "2019-01", "January 2019"),
        ("2019", "2019", "2019"),
        ("1 June 2019", "2019-06-01", "1 June 2019"),
        ("2019-01-01", "2019-01-01", "1 January 2019"),
    ],
)
def test_a_typed_date_keeps_its_precision(stores, typed, kept, read):
    stores.upload("dock.txt", TEXT, Details(date=typed))
    assert details_of(only_record(stores).source)["date"] == kept
    (stored,) = stores.library.rows.passages(stores.library.rows.ids("text")).values()
    assert full_premise(TEXT, [stored.passage]) == f"dock ({read}). {TEXT}"


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("a.md", f"---\ndate: June 2019\n---\n{TEXT}", "2019-06"),
        ("a.txt", f"Published June 2019\n\n{TEXT}", "2019-06"),
        ("a.txt", f"Published 1 June 2019\n\n{TEXT}", "2019-06-01"),
        ("a.html", f'<meta name="citation_date" content="2019"><p>{TEXT}</p>', "2019"),
        ("a.jsonl", f'{{"text": "{TEXT}", "date": "2019-06"}}', "2019-06"),
    ],
)
def test_a_files_own_date_keeps_its_precision(stores, name, text, kept):
    stores.upload(name, text)
    assert str(only_record(stores).source.period) == kept


def test_a_month_is_listed_edited_and_passed_to_the_next_version(any_stores):
    (added,) = any_stores.upload("dock.txt", TEXT, Details(date="June 2019")).documents
    any_stores.upload("dock.txt", "The dock has ten cranes.", replaces=added.id)
    listed = only_record(any_stores).as_json()
    assert (listed["date"], listed["date_precision"]) == (dt.date(2019, 6, 1), "month")
    any_stores.edit(added.id, Details(date="2019-06-01"), seen={"date": str(listed["date"])})
    assert only_record(any_stores).source.date_precision == "day"


@pytest.mark.parametrize(
    ("claimed", "is_later", "is_admitted"),
    [
        (dt.date(2019, 5, 31), True, False),
        (dt.date(2019, 6, 10), False, False),
        (dt.date(2019, 6, 30), False, True),
    ],
)
def test_a_month_is_later_or_earlier_only_if_all_of_it_is(stores, claimed, is_later, is_admitted):
    stores.upload("dock.txt", TEXT, Details(date="June 2019"))
    claim = Claim(TEXT, date=claimed, only_earlier=True)
    assert claim.precedes(only_record(stores).source) == is_later
    assert bool(stores.check(claim).evidence) == is_admitted

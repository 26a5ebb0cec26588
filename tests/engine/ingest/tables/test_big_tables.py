"""Tables with many rows: their limits, and the sample of rows that become passages."""

from itertools import pairwise

import pytest

from engine.domain.errors import FactdeskError
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.passages import split_document


def sheet(rows):
    lines = "".join(f"Firm {number},{number % 9}\n" for number in range(rows))
    return read_file(File("a.csv", f"Firm,Fines\n{lines}".encode()), "doc").text


def test_a_table_of_a_thousand_rows_is_not_sampled():
    assert len(split_document(sheet(1000), sampled=True)) == 1000


def test_a_bigger_one_gives_an_even_spread_of_its_own_passages():
    document = sheet(1201)
    every, sampled = split_document(document), split_document(document, sampled=True)
    places = [every.index(passage) for passage in sampled]
    assert (places[0], places[-1], {b - a for a, b in pairwise(places)}) == (0, 1200, {30})


@pytest.mark.parametrize(
    ("row", "count", "limit"),
    [(b"a,1\n", 1_001_000, "a million rows"), (b"1," * 999 + b"1\n", 10_100, "10 million cells")],
    ids=["rows", "cells"],
)
def test_a_csv_file_past_a_limit_is_refused(row, count, limit):
    with pytest.raises(FactdeskError, match=f"a.csv is over the limit of {limit}: split it up"):
        read_file(File("a.csv", row * count), "doc")

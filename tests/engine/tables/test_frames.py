"""A document's tables by columns, and the quotes of their rows."""

import datetime as dt
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.locations import Location
from engine.domain.tables import Cell, Row, Table
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.passages import split_document
from engine.tables.frames import frames_of


def read(name, text):
    return read_file(File(name, text.encode()), "doc").text


def frames_in(name, text):
    return list(frames_of(read(name, text)))


def html_table(*rows):
    cells = "".join(f"<tr><td>{town}</td><td>{fines}</td></tr>" for town, fines in rows)
    return f"<table><tr><th>Town</th><th>Fines</th></tr>{cells}</table>"


def test_cells_keep_their_types():
    (frame,) = frames_in(
        "a.csv", "Town,Year,Day,Paid (£m)\nQuarle,2019,2024-05-02,4\nTotal,2020,2024-05-03,5\n"
    )
    row = frame.rows.row(0, named=True)
    assert (row["text_0"], row["year_1"], row["date_2"]) == ("Quarle", 2019, dt.date(2024, 5, 2))
    assert (row["amount_3"], row["unit_3"], row["scale_3"]) == (4e6, "£", "million")
    assert frame.rows["is_total"].to_list() == [False, True]


@pytest.mark.parametrize(
    ("text", "columns", "cells"),
    [
        ("Town,Fines,Paid\nQuarle,90,3\nTarn,12,4\n", [1], "B3"),
        ("Town,Fines,Paid\nQuarle,90,3\nTarn,12,4\n", [2, 1], "B3:C3"),
        ("Town,Fines,Paid\nQuarle,90,3\nTarn,12,4\n", [], "A3:C3"),
        (",,,,\n,Town,,Fines,Paid\n,Quarle,,90,3\n,Tarn,,12,4\n", [1], "D4"),
        ("Quarle,90,3\nTarn,12,4\nAshby,7,1\n", [1], "C2"),
    ],
)
def test_a_quote_is_located_at_its_cells(text, columns, cells):
    (frame,) = frames_in("a.csv", text)
    (quote,) = frame.quote(1, columns)
    assert ("Tarn" in quote.text, quote.location.range) == (True, cells)


def test_of_a_wide_row_only_the_lines_with_the_cells_are_quoted():
    years = range(1950, 2020)
    rows = (f"{town},{','.join(['500.5'] * len(years))}" for town in ("Quarle", "Tarn"))
    (frame,) = frames_in("a.csv", "\n".join([f"Town,{','.join(map(str, years))}", *rows]))
    (last,) = frame.quote(1, [0, 70])
    assert last.text.startswith("Town: Tarn") and last.text.endswith("2019: 500.5")
    assert [quote.location.range for quote in frame.quote(1, [1, 70])] == ["B3", "BS3"]


@given(st.lists(st.text("abé🚢 ", min_size=1, max_size=200).filter(str.strip), min_size=1))
def test_quotes_are_the_documents_own_passages(texts):
    rows = tuple(
        Row(Location(page=page), (Cell(text.strip()), Cell("9", 9.0)))
        for page, text in enumerate(texts)
    )
    table = Block.of_table(Table((("Name",), ("Fines",)), rows))
    titles = Block("Courts", kind="heading", level=1), Block("Fines", kind="heading", level=2)
    blocks = (
        *titles,
        Block("These were paid."),
        replace(table, speaker="Ann"),
        Block("End. " * 90),
    )
    document = Document(id="doc", blocks=blocks)
    (frame,) = frames_of(document)
    quotes = [quote for row in range(len(rows)) for quote in frame.quote(row, [1])]
    assert quotes == [passage for passage in split_document(document) if frame.holds(passage)]
    assert (frame.headings, frame.lead) == (("Courts", "Fines"), "These were paid.")


FIRST, REST = html_table(("Quarle", 90), ("Tarn", 12)), html_table(("Ashby", 7), ("Ulver", 300))


@pytest.mark.parametrize(
    ("rest", "heights"),
    [
        (REST, [4]),
        (f"<h2>Fines</h2>{REST}", [4]),
        (f"<h2>Fines (continued)</h2>{FIRST}", [4]),
        (f"<p>Continued from page 1</p>{REST}", [4]),
        (FIRST, [2, 2]),
        (f"<h2>Last year</h2>{REST}", [2, 2]),
        (f"<h2>Continued growth</h2>{REST}", [2, 2]),
        (f"<p>And in the south:</p>{REST}", [2, 2]),
        (REST.replace("Fines", "Fees"), [2, 2]),
    ],
)
def test_a_continued_table_is_one_frame(rest, heights):
    document = read("a.html", f"<h1>Courts</h1><h2>Fines</h2>{FIRST}{rest}")
    frames = list(frames_of(document))
    assert [frame.rows.height for frame in frames] == heights
    (quote,) = frames[-1].quote(heights[-1] - 2, [1])
    assert (quote.location.table, quote.location.range) == (2, "B2")
    assert document.text[: quote.start].endswith(quote.before)
    assert document.text[quote.start :] == quote.text + quote.after


def test_a_table_with_a_caveat_has_no_frame():
    document = read("a.csv", "Town,Fines\nQuarle,90\nTarn,12\n")
    faint = replace(document.blocks[0], caveat="the scan is faint")
    assert list(frames_of(replace(document, blocks=(faint,)))) == []


@pytest.mark.parametrize(
    ("words", "town"),
    [
        ("The town of Malmo was fined.", "Malmö"),
        ("Some town paid 3,299.4 in fines.", "Quarle"),
        ("A fine for littering in February 2020", "Tarn"),
        ("Fines for bakeries", "Ashby"),
    ],
)
def test_rows_are_found_by_their_rarer_words(words, town):
    (frame,) = frames_in(
        "a.csv",
        "Town,Cause,Day,Fines\nQuarle,Litter,2020-01-31,3299.4\nTarn,Litter,2020-02-03,12\n"
        "Malmö,Noise,2020-01-05,7\nAshby,Bakery,2020-01-09,8\n",
    )
    assert frame.search(words, 1)[0].text.startswith(f"Town: {town};")
    assert frame.search("The fines of a town", 5) == []

import random

import pytest

from tests.engine.ingest.pdf.sheets import BOLD, Sheets, cells

XS = [60, 200, 270, 340, 410]
HEADER = "Town|Visits|Fines|Appeals"
HEADERS = (("Town",), ("Visits",), ("Fines",), ("Appeals",))


@pytest.mark.parametrize("seed", range(8))
def test_every_cell_keeps_its_row_and_column_across_pages(seed):
    chance = random.Random(seed)
    is_ruled, repeats_header, step = seed % 2, seed % 4 < 2, chance.choice((13, 16, 24))
    rows = [
        f"{chance.choice(('Quarle', 'North Ostby', 'Harn'))}|{chance.randint(3000, 99999):,}"
        f"|{chance.choice(('', chance.randint(1, 99)))}|{chance.randint(1, 9)}"
        for _ in range(2 * (680 // step) + chance.choice((1, 2, 9)))
    ]
    sheets = Sheets()
    for page, start in enumerate(range(0, len(rows), 680 // step)):
        header = [HEADER] if repeats_header or not page else []
        sheets.rows(XS, 60, [*header, *rows[start : start + 680 // step]], step, ruled=is_ruled)
        sheets.text(290, 810, str(page + 1))
        sheets.turn()
    (block,) = sheets.read().blocks
    assert (block.table.headers, cells(block.table), block.caveat) == (HEADERS, rows, "")
    assert (block.table.rows[0].location.page, block.table.rows[-1].location.page) == (1, 3)


def test_spanning_headers_sections_wrapped_labels_caption_and_notes():
    sheets = Sheets()
    sheets.text(60, 70, "Table 2. Fines by town", font=BOLD)
    sheets.rule(60, 78, 480, 78)
    for left, year in ((200, "2023"), (340, "2024")):
        sheets.text(left + 45, 90, year)
        sheets.rule(left, 94, left + 125, 94)
    xs = [*XS, 480]
    sheets.rows(xs, 106, ["Town|Issued|Paid|Issued|Paid"])
    sheets.rule(60, 110, 480, 110)
    rows = ["Coast", "   Quarle|6,102|8|51|7", "   Ostby and the", "   islands|40|3|42|5"]
    sheets.rows(xs, 124, rows)
    sheets.rule(60, 172, 480, 172)
    sheets.text(60, 184, "Source: the harbour office.", 8)
    (table,) = sheets.tables()
    assert table.headers == (
        ("Town",),
        *((year, name) for year in ("2023", "2024") for name in ("Issued", "Paid")),
    )
    assert cells(table) == ["Quarle|6,102|8|51|7", "Ostby and the islands|40|3|42|5"]
    assert [row.sections for row in table.rows] == [("Coast",), ("Coast",)]
    assert table.caption == "Table 2. Fines by town"
    assert table.notes == ("Source: the harbour office.",)


@pytest.mark.parametrize("is_ruled", [False, True])
def test_cells_of_wrapped_prose_stay_in_their_rows(is_ruled):
    rows = [
        "Harbour Trust|The wall was not inspected\nfor six years or more.|The trust will hire two\nengineers this year.",  # noqa: E501
        "Water Board|Bills were wrong for some\nof the homes.|Disputed",
        "Roads Office|No fault was found.|None was needed, as the\ncase had been closed.",
    ]
    sheets = Sheets()
    sheets.rows([60, 160, 320, 480], 66, ["Body|Finding|Response"], 34, ruled=is_ruled, font=BOLD)
    sheets.rows([60, 160, 320, 480], 100, rows, 34, ruled=is_ruled)
    (table,) = sheets.tables()
    assert table.headers == (("Body",), ("Finding",), ("Response",))
    assert cells(table) == [row.replace("\n", " ") for row in rows]


def test_a_table_beside_prose_and_within_a_sentence_leaves_it_whole():
    prose = (
        "The council met on Monday. It agreed that\nthe fines had been far too low for many\n"
        "years, and that the towns on the coast had\nnot done enough to collect the money that"
    )
    sheets = Sheets()
    sheets.text(60, 100, prose, leading=1.4)
    sheets.rows([320, 400, 460, 520], 100, ["Town|Fines|Paid", "Quarle|90|12", "Ostby|45|30"])
    sheets.text(323, 170, "they were owed by the owners of boats.")
    text, table = sheets.read().blocks
    assert text.text == prose.replace("\n", " ") + " they were owed by the owners of boats."
    assert cells(table.table) == ["Quarle|90|12", "Ostby|45|30"]


def test_labelled_lines_are_no_table():
    sheets = Sheets()
    sheets.rows([60, 140], 100, ["To:|The mayor", "From:|The clerk", "Subject:|Fines", "Ref:|12"])
    assert sheets.tables() == []


def test_a_table_whose_figures_fit_no_column_is_doubted():
    sheets = Sheets()
    sheets.rows(XS, 100, [HEADER, "Quarle|1,000,000.25|10|1", "Ostby|2,000,000.75|20|2"])
    sheets.rows([60, 200, 235, 340], 142, ["Harn|31|47|3", "Wick|52|68|4"])
    content = sheets.read()
    assert "could not be made out" in content.blocks[0].caveat
    assert content.unread == [
        "A table on page 1 of a.pdf could not be made out with confidence, and is not used."
    ]

"""Files of a few lines, which give little to tell columns, footers and tables by."""

import pytest

from tests.engine.ingest.pdf.sheets import BOLD, Sheets, cells

POOL = "The trustees voted on Friday\nto shut the outdoor pool at\nCastle Green in June."
HALL = "Across the river, the hall says\nit will hire nine stewards\nand open on Sundays."
BEFORE = "The panel sat for four days and heard from nine witnesses in all.\nIt found no sign that"
XS = [60, 160, 240, 320]


def flat(text):
    return text.replace("\n", " ")


def across(sheets, columns, leading=1.25):
    """Draws the columns line by line across the page."""
    for number, row in enumerate(zip(*(text.split("\n") for text in columns), strict=True)):
        for place, line in enumerate(row):
            sheets.text(40 + 185 * place, 120 + 10 * leading * number, line)


@pytest.mark.parametrize("leading", [1.25, 2])
@pytest.mark.parametrize(
    "columns",
    [
        (POOL, HALL, "The ferry company has agreed\nto cut its fares by a tenth\nfor all pupils."),
        (POOL.upper(), HALL.upper()),
        (
            "Police in\nthe town\narrested nine\nof the men.",
            "Rents on\nthe quay\nincreased last\nyear.",
        ),
        (
            "Spending on lamps rose to\n£1.4 million in 2023, from\n£1.1 million in 2022.",
            "Spending on bins fell by\n8% in 2023, after a cut of\n5% in 2022.",
        ),
        (
            "Councillor Eva Lund of\nEast Harn met Sir Tom\nReed on 2 May and took\n£70 from him.",
            "Councillor Ali Noor of\nWest Harn met Dame\nSue Bell on 3 May and\ntook nothing.",
        ),
    ],
)
def test_columns_drawn_across_are_read_down(columns, leading):
    sheets = Sheets()
    across(sheets, columns, leading)
    assert flat(" ".join(sheets.texts())) == flat(" ".join(columns))


def test_headings_over_columns_are_not_a_tables_header():
    sheets = Sheets()
    sheets.rows([37, 222], 102, ["Sport|Music"], font=BOLD)
    across(sheets, (POOL, HALL))
    assert sheets.texts() == ["Sport", flat(POOL), "Music", flat(HALL)]


@pytest.mark.parametrize("rest", ["Mr Voss took the money.", "the clerk took the money."])
@pytest.mark.parametrize(
    ("headers", "footers", "heights"),
    [
        (["Fund inquiry."] * 2, ["This report is private."] * 2, (90, 130, 715, 755)),
        (["", "Fund inquiry"], ["Printed by the panel.", ""], (30, 80, 730, 800)),
        (["", ""], ["Issued by the panel under section 4 of the Act", ""], (30, 80, 730, 800)),
        (["Fund inquiry"] * 2, ["The panel, all rights reserved"] * 2, (32, 46, 776, 802)),
    ],
)
def test_a_sentence_runs_past_headers_and_footers_in_its_own_type(headers, footers, heights, rest):
    header_y, top, bottom, footer_y = heights
    sheets, more = Sheets(), " No order was made for costs."
    pages = zip(headers, (BEFORE, rest + more), (bottom, top), footers, strict=True)
    for header, text, y, footer in pages:
        sheets.text(60, header_y, header)
        sheets.text(60, y, text)
        sheets.text(60, footer_y, footer)
        sheets.turn()
    assert f"{flat(BEFORE)} {rest}{more}" in sheets.texts()


@pytest.mark.parametrize("ending", ["did not believe", "doubted that Councillor"])
def test_a_short_last_line_without_a_stop_runs_on_to_the_next_page(ending):
    sheets = Sheets()
    sheets.text(60, 740, BEFORE.replace("found no sign that", ending))
    sheets.turn()
    sheets.text(60, 90, "Voss took the money.")
    (text,) = sheets.texts()
    assert text.endswith(f"It {ending} Voss took the money.")


@pytest.mark.parametrize(("rise", "mark"), [(0, "⁵"), (1, "⁵"), (7.5, "⁵"), (-2, "₅"), (-5, "₅")])
def test_small_digits_stay_apart_from_a_figure_however_far_they_are_moved(rise, mark):
    sheets = Sheets()
    end = sheets.text(sheets.text(60, 100, "The county has 26"), 100 - rise, "5", 6.5)
    sheets.text(end, 100, ", says the audit.")
    assert sheets.texts() == [f"The county has 26{mark}, says the audit."]


def test_a_short_sentence_on_its_side_is_read_whole():
    sheets = Sheets()
    sheets.text(60, 100, f"{POOL}\n{HALL}")
    sheets.canvas.translate(-400, 500)
    sheets.canvas.rotate(-90)
    sheets.text(0, 200, "It is not true that the\nmill laid off 40 men.")
    assert sheets.texts()[-1] == "It is not true that the mill laid off 40 men."


@pytest.mark.parametrize(
    ("rows", "step"),
    [
        (["Town|Fines|Appeals", "Harn||12"], 14),
        (["Town|Fines", "Harn|5"], 14),
        (["Town|Fines|Appeals", "Harn|5|12", "Ostby|8|"], 50),
    ],
)
def test_a_small_table_without_rules_keeps_its_cells(rows, step):
    sheets = Sheets()
    sheets.rows(XS, 100, rows, step)
    (table,) = sheets.tables()
    assert ["|".join(name for (name,) in table.headers), *cells(table)] == rows


def test_a_header_left_at_the_foot_of_a_page_heads_its_rows():
    sheets, rows = Sheets(), ["Harn|5|12", "Ostby|8|3"]
    sheets.rows(XS, 760, ["Town|Fines|Appeals"])
    sheets.turn()
    sheets.rows(XS, 90, rows)
    (block,) = sheets.read().blocks
    assert block.table.headers == (("Town",), ("Fines",), ("Appeals",))
    assert cells(block.table) == rows

"""What a cell's text means under its headers."""

import datetime as dt

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from pydantic import TypeAdapter

from engine.domain.tables import Table
from engine.language.measures import label_measure
from tests.engine.ingest.tables.grids import lines, table


def cell(header, text, caption=""):
    return table(f"!Town|!{header}\nUlver|{text}", caption=caption).rows[0].cells[1]


@pytest.mark.parametrize(
    ("text", "said", "amount"),
    [
        ("(4.2)", "-4.2", -4.2),
        ("4.2-", "-4.2", -4.2),
        ("−4.2", "-4.2", -4.2),
        ("$ (1,011 )", "-$1,011", -1011),
        ("-£3m", "-£3 million", -3e6),
        ("(13)%", "-13%", -13),
        ("+7", "+7", 7),
        ("1632e6", "1,632,000,000", 1632e6),
        ("1500", "1,500", 1500),
        ("12,50,000", "1,250,000", 1250000),
        ("Rs. 2.5 lakh", "₹250,000 (2.5 lakh)", 250000),
        ("1.250,5 €", "€1,250.5", 1250.5),
        ("1'250", "1,250", 1250),
        ("1.5E+06", "1,500,000", 1.5e6),
        ("48³", "48³", 48),
        ("48 [note 2]", "48 [note 2]", 48),
        ("12 km", "12 km", 12),
        (". . . . 45", "45", 45),
        ("<5", "<5", None),
        ("10⁶", "10⁶", None),
        ("007", "007", None),
        ("5G", "5G", None),
        ("16-24", "16-24", None),
        ("1e+999", "1e+999", None),
    ],
)
def test_a_figure_in_any_spelling(text, said, amount):
    found = cell("Change", text)
    assert (str(found), found.amount) == (said, amount)


@pytest.mark.parametrize("text", ["—", "..", "n/a", "†", "(X)", "[c]", "---", "#DIV/0!"])
def test_a_placeholder_is_no_value(text):
    found = cell("Sales (£m)", text)
    assert (str(found), found.value) == (text, None)


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("Sales (£m)", "£45 million"),
        ("Sales, $ billions", "$45 billion"),
        ("Sales £'000", "£45 thousand"),
        ("Sales ($1,000)", "$45 thousand"),
        ("2019 £m", "£45 million"),
        ("gdp_usd_bn", "$45 billion"),
        ("Cost (Millions of Dollars)", "$45 million"),
        ("Budget (Rs crore)", "₹450 million (45 crore)"),
        ("Budget (₹ in lakhs)", "₹4.5 million (45 lakh)"),
        ("Voters (lakh)", "4.5 million (45 lakh)"),
        ("People (000s)", "45 thousand"),
        ("Population (m)", "45 million"),
        ("Wheat (thousand tonnes)", "45 thousand tonnes"),
        ("Turnout %", "45%"),
        ("Swing (percentage points)", "45 percentage points"),
        ("Contracts over £1m (£m)", "£45 million"),
        ("Contracts worth over £1m", "45"),
        ("Homes sold for more than $1 million", "45"),
        ("Grants of half a million or more", "45"),
        ("Million-pound homes", "45"),
        ("Billion dollar disasters", "45"),
        ("Schools with over 50% absence", "45"),
        ("Deaths per thousand", "45"),
        ("Cases per 100 000 people", "45"),
        ("Sales in 2000", "45"),
        ("Length (m)", "45"),
        ("Area (km²)", "45 km²"),
        ("Day", "45"),
    ],
)
def test_a_headers_unit_and_scale_go_with_its_figures(header, said):
    assert str(cell(header, "45")) == said


@pytest.mark.parametrize(
    ("caption", "header", "text", "said"),
    [
        ("Trade [In thousands]", "Ships", "45", "45 thousand"),
        ("Trade (£ million)", "Exports", "45", "£45 million"),
        ("Trade, Rs crore", "Exports", "45", "₹450 million (45 crore)"),
        ("Trade (£ million)", "Exports", "£45m", "£45 million"),
        ("Trade (£ million)", "Exports (£bn)", "45", "£45 billion"),
        ("Trade (£ million)", "Growth", "45%", "45%"),
        ("Trade (£ million)", "% change", "45", "45%"),
        ("Trade (£ million)", "Year", "2020", "2020"),
        ("Trade (£ million)", "Number of firms", "45", "45"),
        ("Trade (£ million)", "Staff", "45", "45"),
        ("Trade (£ million)", "Exports per head", "45", "£45"),
        ("Trade (£ million)", "Price (£)", "45", "£45"),
        ("People [In thousands]", "Unemployment rate", "4.5", "4.5"),
        ("Turnout (%)", "2020", "45", "45%"),
        ("Table 2. Percentage change in rents", "Flats", "45", "45%"),
        ("Number and percentage change of flats", "2020", "45", "45"),
        ("Turnout (%)", "Voters", "45", "45"),
        ("Contracts over £1 million", "Roads", "45", "45"),
        ("Thousands lose homes", "Floods", "45", "45"),
    ],
)
def test_a_captions_unit_goes_only_to_the_figures_it_is_about(caption, header, text, said):
    assert str(cell(header, text, caption)) == said


def test_a_row_may_have_its_own_unit():
    text = """
        ($ in millions, except per share)|2024
        Sales|90
        Margin (%)|12
        Earnings per share|1.5
        Number of stores|40"""
    assert [str(row.cells[1]) for row in table(text).rows] == ["$90 million", "12%", "$1.5", "40"]
    text = "Item|Unit|2024\nSales|£m|90\nMargin|%|12"
    assert [str(row.cells[2]) for row in table(text).rows] == ["£90 million", "12%"]


def test_the_unit_of_the_labels_is_not_that_of_the_figures():
    assert lines("Age (years)|Men\n16–24|40\n25 and over|7")[0] == "Age (years): 16–24; Men: 40"
    assert lines("Group|Men\nPay ($)\nUnder 9,000|40")[0].endswith("Men: 40")


def test_a_sign_on_the_first_figure_holds_only_for_like_figures():
    assert lines("Item|2024\nPay|$40\nRent|7")[1] == "Item: Rent; 2024: $7"
    said = lines("Item|2024\nPay|$40\nGap (Gini index)|0.4\nSick days|7")
    assert [text.rpartition(" ")[2] for text in said] == ["$40", "0.4", "7"]


def test_a_note_may_give_the_scale():
    assert lines("Town|Cost\nUlver|4\nNote: all figures are in £ thousands.") == [
        "Town: Ulver; Cost: £4 thousand"
    ]


def test_signs_in_cells_of_their_own_join_their_figures():
    text = "|2024|<|<|Change|<\nSales . . . . .|$|90||4|%\nTax||(12|)|(3|)%\nRent|5|<||1|%"
    assert lines(text) == [
        "Sales; 2024: $90; Change: 4%",
        "Tax; 2024: -$12; Change: -3%",
        "Rent; 2024: $5; Change: 1%",
    ]


def test_brackets_round_a_standard_error_are_no_minus():
    assert cell("Standard error", "(0.4)").value == 0.4
    assert str(cell("(%)", "(2.4)")) == "2.4%"
    assert cell("Score", "(0.4)", "[Standard errors appear in parentheses]").value == 0.4


def test_years_codes_and_dates_are_no_quantities():
    text = "Town|Year|Staff|Case number|Start date\nUlver|2020|2020|48213|20200314"
    _, year, staff, case, start = table(text).rows[0].cells
    assert (year.value, year.year, str(year)) == (None, 2020, "2020")
    assert (staff.value, staff.year, str(staff)) == (2020, None, "2,020")
    assert (case.value, str(case)) == (None, "48213")
    assert cell("Date", "43904").value == start.value == dt.date(2020, 3, 14)


@seed(1)
@given(
    st.integers(-(10**11), 10**11),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["-{}", "−{}", "({})", "{}-"]),
)
def test_a_sum_of_money_has_its_value_however_it_is_written(pence, marks, negative):
    digits = f"{abs(pence) / 100:,.2f}".translate(str.maketrans(",.", marks))
    text = negative.format(digits) if pence < 0 else digits
    assert cell("Cost (£)", text).value == pence / 100


def test_a_table_is_the_same_after_it_is_stored():
    found = table("Town|Year|Cost (£m)|Day\nEast:\nUlver|2020|(4.2)¹|14/03/2021\nTotal||1|")
    adapter = TypeAdapter(Table)
    assert adapter.validate_json(adapter.dump_json(found, exclude_defaults=True)) == found


@pytest.mark.parametrize(
    ("written", "other", "amount"),
    [("300 CR", "5", None), ("£300 Cr", "5", None), ("300 Cr", "5 Dr", None), ("3 Cr", "5", 3e7)],
)
def test_a_credit_is_no_crore(written, other, amount):
    assert table(f"Firm|Balance\nAxel|{written}\nBolt|{other}").rows[0].cells[1].amount == amount


def test_a_squared_unit_keeps_its_power():
    assert lines("State|Area|<\n^|sq mi|km²\nIowa|56,273|145,746") == [
        "State: Iowa; Area sq mi: 56,273 sq mi; Area km²: 145,746 km²"
    ]


@pytest.mark.parametrize("label", ["TN", "MN", "mn", "Nashville, TN", "Duluth (MN)"])
def test_a_postal_code_is_no_scale(label):
    assert label_measure(label).scale == ""


def test_a_surname_among_many_is_no_currency():
    names = [f"Name{letter}{other}" for letter in "abcdefg" for other in "abcdefg"]
    rows = table("!Surname|!Age\n" + "\n".join(f"{name}|31" for name in [*names, "Sterling"])).rows
    assert {row.cells[1].unit for row in rows} == {""}

"""Which rows are a table's header, and what each column is called."""

import pytest

from tests.engine.ingest.tables.grids import lines, table

ROW = "\nUlver|11|5|17|8"
NESTED = (("Town",), ("2023", "Men"), ("2023", "Women"), ("2024", "Men"), ("2024", "Women"))


@pytest.mark.parametrize(
    "header",
    [
        "Town|2023|<|2024|<\n^|Men|Women|Men|Women",
        "Town|2023||2024|\n|Men|Women|Men|Women",
        "|2023||2024|\nTown|Men|Women|Men|Women",
        "||2023||2024\nTown|Men|Women|Men|Women",
        "Town|2023|2023|2024|2024\n|Men|Women|Men|Women",
        "Town|2023|<|2024|<\n^|Men|Women|Men|Women\n1|2|3|4|5",
        "Town|2023|<|2024|<\n^|Men|Women|Men|Women\n|(1)|(2)|(3)|(4)\n",
        "|2023|<|2024|<\nTown\n|Men|Women|Men|Women",
        "Arrests|Arrests|Arrests\nTown|2023|2023|2024|2024\nTown|Men|Women|Men|Women",
        "Arrests\n\nTown|2023||2024|\n|Men|Women|Men|Women",
    ],
)
def test_a_header_of_two_rows_however_it_is_laid_out(header):
    found = table(header + ROW)
    assert found.headers == NESTED
    assert [[cell.value for cell in row.cells] for row in found.rows] == [[None, 11, 5, 17, 8]]


def test_three_rows_left_blank_to_the_right():
    found = table(
        """
        |North||||South|||
        |Sold||Let||Sold||Let|
        Year|Flats|Houses|Flats|Houses|Flats|Houses|Flats|Houses
        2021|9|2|7|4|15|6|3|8"""
    )
    assert found.headers[4] == ("North", "Let", "Houses")
    assert found.headers[5] == ("South", "Sold", "Flats")
    assert [place.range for place in found.header_locations] == ["A1:I1", "A2:I2", "A3:I3"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Town|2020|2021\nUlver|1990|7", "Town: Ulver; 2020: 1,990; 2021: 7"),
        ("School|16|17|18\nHill|40|38|12", "School: Hill; 16: 40; 17: 38; 18: 12"),
        ("|5|25\nHill|40|38", "Hill; 5: 40; 25: 38"),
        ("*Size|*250|*1000\nOil|4|9", "Size: Oil; 250: 4; 1000: 9"),
        ("Town|1|3|All\nHill|4|3|9", "Town: Hill; 1: 4; 3: 3; All: 9"),
        ("Town|Age|<\n^|5|12\nHill|40|38", "Town: Hill; Age 5: 40; Age 12: 38"),
        ("Town|Total|\n|employed|Women\nHill|4|3", "Town: Hill; Total employed: 4; Women: 3"),
        ("||Fiscal year\n|2019|2018\nTax|4|3", "Tax; Fiscal year 2019: 4; Fiscal year 2018: 3"),
        ("At 31 March|2019|2018\nTax|4|3", "Tax; At 31 March 2019: 4; At 31 March 2018: 3"),
        ("Town|Cost|Rise\n|£m|%\nHill|4|3", "Town: Hill; Cost £m: £4 million; Rise %: 3%"),
        ("Town|Pop|Cost\n||£m\nHill|4|3", "Town: Hill; Pop: 4; Cost £m: £3 million"),
        ("Town|Cost|Day\n-|$|-\nHill|4|Mon", "Town: Hill; Cost $: $4; Day: Mon"),
        (
            "Job|2022\n|All|Sex\n||Men|Women\nCook|9|4|5",
            "Job: Cook; 2022 All: 9; 2022 Sex Men: 4; 2022 Sex Women: 5",
        ),
        ("Town|Pop\nHill|closed\nDale|4", "Town: Hill; Pop: closed"),
        ("net_pay|tax\n1|2\n3|4", "net pay: 1; tax: 2"),
        ("a|b|c\n1|2|3\n4|5|6", "a: 1; b: 2; c: 3"),
        ("Name|Party\nMia Voss|Green\nJo Lee|Labour", "Name: Mia Voss; Party: Green"),
        ("Hill|40|38\nDale|7|9", "Hill: 40; 38"),
    ],
)
def test_what_is_a_header_and_what_is_data(text, said):
    assert lines(text)[0] == said


@pytest.mark.parametrize(
    "text",
    [
        "!Owner|Mia Voss\n!Cranes|2",
        "Owner:|Mia Voss\nCranes:|2",
        "Cranes|2\nOwner|Mia Voss",
        "Name|North Dock\nOwner|Mia Voss\nFounded|1990\nCranes|2",
        "Dock|North\nOwner|Mia Voss\nTrade|Timber\nOpened|1990\nCranes|2",
    ],
)
def test_labels_and_values_have_no_header(text):
    assert table(text).headers == ()
    assert {"Owner: Mia Voss", "Cranes: 2"} <= set(lines(text))


def test_a_label_says_what_its_value_is():
    text = "!Founded|1990\n!Number of staff|1990\n!Debut|1990\n!Phone|5550100\n!Sales (£m)|4"
    assert lines(text) == [
        "Founded: 1990",
        "Number of staff: 1,990",
        "Debut: 1990",
        "Phone: 5550100",
        "Sales (£m): £4 million",
    ]


def test_columns_under_each_spanning_header_are_read_apart():
    assert lines("Town|2023|<|2024|<\n^|Men|Women|Men|Women" + ROW) == [
        "Town: Ulver; 2023 Men: 11; 2023 Women: 5",
        "Town: Ulver; 2024 Men: 17; 2024 Women: 8",
    ]


def test_each_piece_of_a_wide_row_has_its_section_and_labels():
    years = [str(year) for year in range(1900, 2020)]
    texts = lines(f"Town|Code|{'|'.join(years)}\nCoast:\nQuarle|Q{'|7' * len(years)}")
    assert len(texts) > 1
    assert all(text.startswith("Coast; Town: Quarle; Code: Q; ") for text in texts)
    assert all(" ".join(texts).count(f"{year}: 7") == 1 for year in years)

"""Titles, notes, sections, totals, and several tables in one grid."""

import random
import signal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from engine.domain.locations import NOWHERE
from engine.ingest.tables.blocks import grid_blocks
from engine.ingest.tables.grid import GridCell, GridRow
from tests.engine.ingest.tables.grids import grid, lines, table, tables


def placed(text):
    """Each row's sections and label, with "=" before a total's."""
    rows = table(text).rows
    return ["=" * row.is_total + " / ".join((*row.sections, row.cells[0].text)) for row in rows]


def test_titles_and_notes_are_blocks_and_belong_to_the_table():
    text = (
        "Port trade|<\n[In thousands]\n\nTown|Ships\nUlver|4¹\n¹ Provisional.\n\nSource: the port"
    )
    blocks = grid_blocks(grid(text), caption="Annex A", notes=["Revised in May."])
    assert [(block.kind, block.text) for block in blocks] == [
        ("heading", "Port trade"),
        ("heading", "[In thousands]"),
        ("table", "Town: Ulver; Ships: 4 thousand¹"),
        ("footnote", "¹ Provisional."),
        ("footnote", "Source: the port"),
    ]
    assert blocks[2].table.caption == "Annex A Port trade [In thousands]"
    assert blocks[2].table.notes == ("¹ Provisional.", "Source: the port", "Revised in May.")


@pytest.mark.parametrize(
    "preamble",
    [
        "Data Source|World Indicators\n\nLast Updated Date|2024-05-02\n\n",
        "Source:|The port\n",
        "Title|Ships\nBase period|100\n\n",
    ],
)
@pytest.mark.parametrize("text", ["Town|Code|2020\nUlver|U|4", "Town|2020\nUlver|4"])
def test_details_of_the_file_are_no_header(preamble, text):
    assert lines(preamble + ("\n" if text.count("|") == 2 else "") + text) == lines(text)


@pytest.mark.parametrize("between", ["\n\n", "\n", "\n\n\n\n", "\nSource: census\n\n"])
def test_a_second_table_has_its_own_header(between):
    text = f"Town|People\nUlver|520\nVarn|180{between}Town|Jobless\nUlver|21"
    assert lines(text)[1:] == ["Town: Varn; People: 180", "Town: Ulver; Jobless: 21"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Town|People\nUlver|520", "School|Pupils|Staff\nHill|90|7"),
        ("Town|People|Homes\nUlver|520|200", "Name|Party\nMia Voss|Green"),
        ("Name|Party\nMia Voss|Green\nJo Lee|Red", "Town|People\nUlver|520"),
        ("Town|2020|2021\nUlver|5|9", "School|2022|2023\nHill|90|7"),
        ("Town|People\nUlver|520", "|Men|<|Women|<\nAge|Ill|Well|Ill|Well\nOld|4|5|9|7"),
    ],
)
def test_stacked_tables_read_as_they_do_alone(first, second):
    assert lines(f"{first}\n\n{second}") == lines(first) + lines(second)


def test_tables_with_one_header_are_told_apart_by_their_titles():
    text = "Spending (£m)\n\nNorth\nItem|2024\nRoads|4\nNote: draft\n\nSouth\nItem|2024\nRoads|9"
    assert lines(text) == [
        "Spending (£m), North; Item: Roads; 2024: £4 million",
        "South; Item: Roads; 2024: £9 million",
    ]
    assert [found.notes for found in tables(text)] == [("Note: draft",), ()]


def test_tables_side_by_side_have_their_own_titles_and_ranges():
    text = "Towns|||Schools\nTown|People||School|Pupils\nUlver|520||Hill|90\n|||Dale|40"
    found = [(line.text, line.location.range) for part in tables(text) for line in part.lines()]
    assert found == [
        ("Towns; Town: Ulver; People: 520", "A3:B3"),
        ("Schools; School: Hill; Pupils: 90", "D3:E3"),
        ("Schools; School: Dale; Pupils: 40", "D4:E4"),
    ]


def test_a_list_that_is_printed_in_two_halves_is_read_half_by_half():
    said = lines("Town|People|Town|People\nUlver|520|Varn|180")
    assert said == ["Town: Ulver; People: 520", "Town: Varn; People: 180"]


def test_gaps_spacers_and_a_repeated_header_make_no_new_table():
    text = "Town|2020||2021\nUlver|5||6\n\nVarn|2000||n/a\nTown|2020||2021\nHarn|7||8"
    assert table(text).headers == (("Town",), ("2020",), ("2021",))
    assert placed(text) == ["Ulver", "Varn", "Harn"]


@pytest.mark.parametrize(
    "body",
    [
        "East\nParks|4\nRoads|5\nWest\nParks|6",
        "\nEast\nParks|4\nRoads|5\n\nWest\nParks|6",
        "East|<\nParks|4\nRoads|5\nWest|<\nParks|6",
        "East:\n> Parks|4\n> Roads|5\nWest:\n> Parks|6",
        "|East\nParks|4\nRoads|5\n|West\nParks|6",
    ],
)
def test_section_rows_qualify_the_rows_below(body):
    assert placed(f"Service|Cost\n{body}") == ["East / Parks", "East / Roads", "West / Parks"]


def test_sections_nest_and_end():
    text = "Service|Cost\n2023\nEast\nParks|4\nWest\nParks|6\n2024\nEast\nParks|7"
    assert placed(text) == ["2023 / East / Parks", "2023 / West / Parks", "2024 / East / Parks"]
    text = "Item|Cost\nPay:\n> Nurses|4\n> > Night|1\n> Porters|2\nRent|9"
    assert placed(text) == ["Pay / Nurses", "Pay / Nurses / Night", "Pay / Porters", "Rent"]


def test_a_row_without_values_is_no_section():
    assert placed("Town|Cost\nUlver|4\nVarn\nHarn|7\nOstby") == ["Ulver", "Varn", "Harn", "Ostby"]


def test_a_long_indented_list_is_not_under_the_row_before_it():
    states = "".join(f"\n.State {letter}|90" for letter in "ABCDEFGHIJKLMN")
    assert placed(f"Area|People\nEast|700\nWest|560{states}")[2] == "State A"


def test_a_label_on_two_lines_is_one():
    text = "Item|Cost\nRent|9\nRepairs to roads\nand bridges|4\nPay|3"
    assert placed(text) == ["Rent", "Repairs to roads and bridges", "Pay"]


def test_a_blank_label_repeats_the_one_above():
    assert lines("Town|Year|Cost\nUlver|2020|4\n|2021|5\nVarn|2020|6\n|2021|7\n|Total|22")[1:] == [
        "Town: Ulver; Year: 2021; Cost: 5",
        "Town: Varn; Year: 2020; Cost: 6",
        "Town: Varn; Year: 2021; Cost: 7",
        "Year: Total; Cost: 22",
    ]


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("A|4\nB|5\nTotal|9", ["A", "B", "=Total"]),
        ("All ages|9\nA|4\nB|6", ["=All ages", "A", "B"]),
        ("A|4\nB|5\n|9", ["A", "B", "="]),
        ("UK|6,000\nA|1,000\nB|2,000\nC|3,000", ["=UK", "A", "B", "C"]),
        ("A|1\nB|2\nC|3", ["A", "B", "C"]),
        ("A|4\nTotal Oil|7\nAll Saints|2\nB|1", ["A", "Total Oil", "All Saints", "B"]),
        ("East|9\n> A|4\n> B|5", ["=East", "East / A", "East / B"]),
        ("East\nA|4\nWest\nA|5\nB|1\nTotal|10", ["East / A", "West / A", "West / B", "=Total"]),
        (
            "East\nA|4\nTotal|4\nWest\nA|5\nTotal|5\nGrand total|9",
            ["East / A", "=East / Total", "West / A", "=West / Total", "=Grand total"],
        ),
        ("Costs:\nA|4\nTotal costs|4\nProfit|2", ["Costs / A", "=Costs / Total costs", "Profit"]),
    ],
)
def test_totals_are_marked(body, rows):
    assert placed(f"Item|Cost\n{body}") == rows


TEXTS = ["", "", "Town", "Total", "2020", "4", "(4.2)", "$", "%", "—", "£m", "Note: x", "1,2", "a"]
cells = st.builds(
    GridCell,
    st.sampled_from(TEXTS) | st.text("0123456789.,()$%- e", max_size=6),
    is_header=st.booleans(),
    is_bold=st.booleans(),
    indent=st.integers(0, 2),
    is_continued=st.sampled_from([False, False, False, True]),
)


@seed(1)
@settings(max_examples=300, deadline=None)
@given(st.lists(st.lists(cells, max_size=6), max_size=9))
def test_any_grid_gives_tables_whose_rows_fit_their_headers(rows):
    for block in grid_blocks([GridRow(row, NOWHERE) for row in rows]):
        if block.table and block.table.headers:
            assert {len(row.cells) for row in block.table.rows} == {len(block.table.headers)}


@pytest.mark.parametrize(
    ("below", "last"),
    [
        ("Village|Dentists\nDenby|3\nEston|4", "Village: Eston; Dentists: 4"),
        ("Hamlet|Dentists\nAlby|3\nCorn|4", "Hamlet: Corn; Dentists: 4"),
        ("Pier|Height (m)\nDenby|3\nEston|4", "Pier: Eston; Height (m): 4"),
        ("Pier|Boats\nDenby|3\nEston|4", "Pier: Eston; Boats: 4"),
        ("Denby|No returns\nEston|4", "Town: Eston; Doctors: 4"),
        ("Denby|Closed\nEston|4", "Town: Eston; Doctors: 4"),
    ],
)
def test_a_second_table_of_two_columns_may_stand_directly_under_the_first(below, last):
    assert lines(f"Town|Doctors\nAlby|12\nCorn|7\n{below}")[-1] == last


@pytest.fixture
def time_limit():
    """Ends a test that has used 20 seconds of the processor, as an endless loop would."""
    before = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("It did not end."))
    signal.setitimer(signal.ITIMER_VIRTUAL, 20)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)


def random_grid(chance):
    """Each cell of words or figures has a text that no other has, and that is quoted as it is."""
    numbers, width = iter(range(101, 999)), chance.randint(1, 5)
    shapes = ["", "", "", "Town{}x", "Town{}x", "{}", "{}", "Note: n{}", "Total t{}", "Area{}:"]

    def cell():
        text = chance.choice(shapes).format(next(numbers))
        return GridCell(text, chance.random() < 0.1, chance.random() < 0.1, chance.randint(0, 1))

    return [GridRow([cell() for _ in range(width)], NOWHERE) for _ in range(chance.randint(1, 8))]


def test_any_small_grid_is_read_to_its_end_and_loses_no_text(time_limit):
    chance = random.Random(1)
    for _ in range(1500):
        rows = random_grid(chance)
        blocks = grid_blocks(rows)
        # The header of an empty column is kept, though no row quotes it.
        read = str([(block.text, block.table and block.table.headers) for block in blocks])
        texts = [[cell.text for cell in row.cells] for row in rows]
        assert not [text for row in texts for text in row if text.rstrip(":") not in read], texts


@pytest.mark.parametrize("gap", ["", "\n"])
def test_tables_without_headers_each_have_their_own_title(gap):
    found = tables(f"Doctors\nAlby|14\nCorn|9\n{gap}Nurses\nAlby|52\nCorn|31")
    assert [each.caption for each in found] == ["Doctors", "Nurses"]


@pytest.mark.parametrize("corner", ["Depot|10|20|50", "Town|7|20|48"])
def test_a_header_may_be_numbers_that_rise_unevenly(corner):
    assert table(f"{corner}\nAlby|4|7|1\nCorn|3|9|2").headers[2] == ("20",)

"""The periods and places that labels and claims name."""

import pytest

from engine.language.periods import find_periods
from engine.language.places import find_places, places_coded, places_named
from engine.language.table_claims import read_claim


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("2019Q3", ["the third quarter of 2019"]),
        ("the last quarter of 2019", ["the fourth quarter of 2019"]),
        ("2019M03", ["March 2019"]),
        ("Jan-20", ["January 2020"]),
        ("FY26 request", ["2026"]),
        ("2020/21", ["2020-21"]),
        ("1999-2000", ["1999-00"]),
        ("2023-04", ["April 2023"]),
        ("19800410", ["10 April 1980"]),
        ("12/31/2009", ["31 December 2009"]),
        ("31/12/2009", ["31 December 2009"]),
        ("the 1990s", ["1990 to 1999"]),
        ("from April to May 2020", ["April 2020", "May 2020"]),
        ("from November to February 2021", ["November 2020", "February 2021"]),
        ("Constant 2022-23 dollars", []),
        ("It may cost $2020.", []),
    ],
)
def test_periods(text, periods):
    assert [str(found.period) for found in find_periods(text)] == periods


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Britain's grid beat the US one.", ["United Kingdom", "United States"]),
        ("Texans outnumber West Virginians.", ["Texas", "West Virginia"]),
        ("They told us that the VA served turkey.", []),
    ],
)
def test_places_in_a_claim(text, names):
    assert [found.places[0].name for found in find_places(text)] == names


def test_places_in_a_column():
    assert places_named("Korea, Rep.")[0].name == "South Korea"
    assert {place.kind for place in places_named("GEORGIA")} == {"country", "state"}
    assert places_coded("TN")[0].name == "Tennessee"


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("It was among the top three in 2020.", []),
        ("It was lower than ten years earlier.", []),
        ("The four regions sold 900 two-bedroom flats.", [900]),
        ("One resident in five rents.", [20]),
        ("They won by three to one.", [3]),
        ("No school closed in 2019.", [0]),
    ],
)
def test_only_figures_that_a_table_could_bear_out_are_tested(text, figures):
    assert [figure.number for figure in read_claim(text, None).figures] == figures

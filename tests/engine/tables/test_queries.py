"""The queries that a claim may mean, and what their arithmetic gives. No model judges them here."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.table_cues import CUE_KINDS
from engine.models import table_reader
from engine.tables.facts import facts_of
from engine.tables.features import describe
from engine.tables.frames import frames_of
from engine.tables.gaps import find_gap, lacking
from engine.tables.query_tags import TAGS
from engine.tables.search import TableSearch
from engine.tables.statements import as_claimed
from engine.tables.working import working_of

VISITS = """Entity,Code,Year,Visits
France,FRA,2018,90
France,FRA,2019,100
France,FRA,2021,150
Spain,ESP,2018,80
Spain,ESP,2019,70
Spain,ESP,2020,60
Spain,ESP,2021,50
Italy,ITA,2019,60
Italy,ITA,2021,55
Southern shores,,2019,130
World,OWID_WRL,2019,230
"""
FINES = """Firm,State,Closed,Fine ($)
Alder Mills,TN,2018-01-09,500
Birch Foods,MN,2018-07-01,1500
Cedar Print,TN,2019-03-15,250
Dune Paper,TN,2021-02-02,750
Elm Dairy,OH,2021-12-20,2000
"""
ACCOUNTS = """,2023,2022
Sales,"1,250.5","1,000.0"
Staff costs,(400.0),(320.0)
Earnings per share,1.25,1.10
"""


@pytest.fixture(scope="module")
def search(models):
    vectors = models.word_vectors()

    def search(claim, text, title=""):
        document = replace(read_file(File("t.csv", text.encode()), "t").documents[0], title=title)
        frames = list(frames_of(document))
        return TableSearch(claim, facts_of(frames[0])[0], vectors) if frames else None

    return search


@pytest.fixture(scope="module")
def result(search):
    """The candidate whose sentence ends in these words."""

    def result(claim, ending, text, title=""):
        found = {as_claimed(item): item for item in search(claim, text, title).results()}
        matching = [item for sentence, item in found.items() if sentence.endswith(ending)]
        assert matching, list(found)
        return matching[0]

    return result


def test_the_ranker_has_a_place_for_each_feature(search):
    described = describe(list(search("France had 100 visits in 2019.", VISITS).results()))
    assert len(TAGS) == described.tags.shape[1] == table_reader.TAGS
    assert 4 + len(CUE_KINDS) == described.flags.shape[1] == table_reader.WORD_FLAGS


def test_the_world_and_its_regions_are_no_countries(result):
    ending = "France had the highest Visits in 2019 of any country."
    found = result("France had the most visits in 2019.", ending, VISITS)
    assert found.outcome.agrees
    working = working_of(found)
    assert [point.label for point in working.chart.points] == ["France", "Spain", "Italy"]
    assert "France (100) is the highest of 3" in working.text


def test_a_share_is_of_the_total_row_and_not_of_a_sum_with_it(result):
    claim = "France had 43% of visits in 2019."
    found = result(claim, "was 43% of the Visits for World.", VISITS)
    assert found.outcome.value == pytest.approx(100 / 2.3)


def test_three_countries_do_not_show_the_first_in_the_world(result):
    ending = "France had the highest Visits in 2019 of any country."
    found = result("France had the most visits in the world in 2019.", ending, VISITS)
    assert found.outcome.agrees is None
    assert "only 3 countries" in lacking(found.search, found.outcome.gap, []).text


def test_a_missing_year_spoils_a_sum_and_a_trend(result):
    total = result(
        "France had 340 visits from 2018 to 2021.",
        "total Visits for France from 2018 to 2021 was 340.",
        VISITS,
    )
    longer = VISITS + "France,FRA,2017,80\n"
    claim = "French visits rose every year from 2017 to 2021."
    trend = result(claim, "rose in every year from 2017 to 2021.", longer)
    assert total.outcome.gap and trend.outcome.gap
    assert (total.outcome.agrees, trend.outcome.agrees) == (None, None)


def test_a_change_shows_its_working_and_the_right_figure(result):
    found = result(
        "Visits to France doubled from 2019 to 2021.", "doubled from 2019 to 2021.", VISITS
    )
    working = working_of(found)
    assert found.outcome.agrees is False
    assert (
        working.text
        == "Visits for France: 100 in 2019, and 150 in 2021. That is 1.5 times as much."
    )
    assert working.correction == "1.5 times as much"
    assert [quote.location.range for quote in working.inputs] == ["D3", "D4"]


def test_a_year_with_no_row_in_a_list_had_no_event(result):
    claim = "At least one firm closed in every year from 2018 to 2021."
    found = result(claim, "was at least one in every year from 2018 to 2021.", FINES)
    assert (found.outcome.agrees, found.outcome.number) == (False, 3)


def test_a_state_code_is_a_place_and_no_scale(result):
    found = result(
        "Tennessee firms paid $1,500 in fines.", "total Fine ($) for Tennessee was $1,500.", FINES
    )
    assert found.outcome.agrees
    assert "$500 + $250 + $750 = $1,500" in working_of(found).text


@pytest.mark.parametrize(
    ("claim", "ending", "agrees"),
    [
        ("Sales were $1.25 billion in 2023.", "Sales in 2023 was $1.25 billion.", True),
        ("Sales were $1.25 million in 2023.", "Sales in 2023 was $1.25 million.", False),
        ("Earnings per share were $1.25 in 2023.", "share in 2023 was $1.25.", True),
        ("Staff costs rose 25% in 2023.", "Staff costs rose by 25% from 2022 to 2023.", True),
    ],
)
def test_the_scale_of_a_title_and_costs_in_brackets(result, claim, ending, agrees):
    assert result(claim, ending, ACCOUNTS, "Income statement, in millions").outcome.agrees is agrees


def test_months_across_and_years_down(result):
    text = "Year,Jan,Feb,Mar,Apr\n2020,1.5,2.5,3.5,4.5\n2021,5.5,6.5,7.5,8.5\n"
    assert result("The rate was 7.5 in March 2021.", "in March 2021 was 7.5.", text).outcome.agrees


@pytest.mark.parametrize(
    ("claim", "named"),
    [
        ("France had 200 visits in 2024.", "has no figures for 2024. It runs over 2018 to 2021"),
        ("Portugal had 200 visits in 2019.", "has no figures for Portugal"),
    ],
)
def test_what_is_missing_is_named(search, claim, named):
    assert named in find_gap(search(claim, VISITS, "Visits by country")).text


def series(name, first, values):
    rows = (f"{year},{value}" for year, value in enumerate(values, first) if value is not None)
    return "\n".join([f"Year,{name}", *rows])


STORMS = """Storm damage (cost values are in millions of dollars)
Name,Begin Date,Cost,Deaths
Storm Arne,20170825,1600.0,89
Storm Bo,20210210,272.0,262
Storm Cai,20240112,59.0,3
Storm Dag,20240924,TBD,219
Storm Eli,20241212,20.0,3
"""
RECALLS = """Firm,Distribution,Date
Alder,Nationwide,2022-01-04
Birch,Regional,2022-05-04
Cedar,Nationwide,2022-09-09
Dune,Local,2022-12-24
"""
RATES = "Country,Rate (%)\nHungary,30\nFrance,20\nSpain,23\nKuwait,40\nJapan,5\n"


@pytest.mark.parametrize(
    ("claim", "ending", "text", "agrees"),
    [
        (
            "Sales are the highest since 2010.",
            "2013 had the highest Sales of any year since 2010.",
            series("Sales", 2010, [90, 80, 70, 60]),
            False,
        ),
        (
            "Sales hit a record high in 2011.",
            "highest Sales of any year on record.",
            series("Sales", 2010, [10, 80, 70, 90]),
            True,
        ),
        (
            "Sales fell in 2013 for the first time since 2010.",
            "fell in 2013 for the first time since 2010.",
            series("Sales", 2010, [90, 80, 85, 60]),
            False,
        ),
        (
            "Sales rose every year.",
            "rose in every year on record.",
            series("Sales", 2010, [10, 11, 12, None, None, 15, 16]),
            None,
        ),
        (
            "Growth rose by 3 points from 2010 to 2011.",
            "rose by 3 points from 2010 to 2011.",
            series("Growth (%)", 2010, [-2, -5, 4]),
            False,
        ),
        (
            "Storm Arne caused more than 1,000 deaths.",
            "Deaths for Storm Arne was more than 1,000.",
            STORMS,
            False,
        ),
        (
            "Storms cost more than $100 million in 2024.",
            "total Cost in 2024 was more than $100 million.",
            STORMS,
            None,
        ),
        (
            "There were four recalls in 2022.",
            "number of these entries in 2022 was four.",
            RECALLS,
            True,
        ),
        (
            "Three firms closed prior to 2020.",
            "with Closed from 9 January 2018 to 31 December 2019 was Three.",
            FINES,
            True,
        ),
        ("Hungary has the highest rate in Europe.", "of the countries of Europe.", RATES, True),
        (
            "Labour won the most votes.",
            "highest Votes of any party.",
            "Party,Votes\nNational,90\nLabour,70\nGreen,30",
            False,
        ),
    ],
)
def test_records_gaps_and_labels_that_only_look_like_totals(result, claim, ending, text, agrees):
    assert result(claim, ending, text).outcome.agrees is agrees


TOWNS = ["Quarle", "Brindle", "Oxmoor", "Tarn", "Velm"]


@settings(max_examples=25)
@given(
    st.lists(st.integers(11, 999), min_size=5, max_size=5, unique=True),
    st.randoms(),
    st.sampled_from(",;\t"),
)
def test_sums_and_ranks_are_right_however_the_rows_are_saved(result, fines, chooser, separator):
    rows = chooser.sample(list(zip(TOWNS, fines, strict=True)), len(TOWNS))
    lines = [("Town", "Fines"), *rows, ("Total", sum(fines))]
    text = "\n".join(f"{town}{separator}{count}" for town, count in lines)
    ranked = result("Tarn issued the most fines.", "Tarn had the highest Fines of any town.", text)
    assert ranked.outcome.number == sorted(fines, reverse=True).index(fines[3]) + 1
    summed = result("Tarn and Velm together issued 5 fines.", "for Town Tarn and Velm was 5.", text)
    assert summed.outcome.value == fines[3] + fines[4]


CELLS = st.sampled_from(
    ["", "0", "12", "-3.5", "7%", "£4", "n/a", "2019", "2020", "2020-21", "2021-03-04", "Q1", "May",
     "Total", "France", "Texas", "TX", "World", "Yes", "Quarle", "1e300", "{0}", "(", "9999-12-31"]
)  # fmt: skip
WORDS = st.sampled_from(
    ["France", "Texas", "Quarle", "total", "rose", "fell", "by", "from", "to", "12", "7%", "£4",
     "0", "in 2019", "2020", "since 1500", "May", "every year", "most", "the highest", "second",
     "half", "than", "the next two", "doubled", "average", "first", "in a row", "never",
     "99 years earlier"]
)  # fmt: skip


@settings(max_examples=120)
@given(
    st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=2, max_size=7),
    st.lists(WORDS, min_size=1, max_size=7),
)
def test_any_claim_on_any_table_can_be_run_and_shown(search, rows, words):
    text = "\n".join(",".join(row) for row in [["Name", "Year", "2019", "2020"], *rows])
    if found := search(" ".join(words), text):
        find_gap(found)
        for item in list(found.results())[:60]:
            gap = item.outcome.gap
            working = lacking(found, gap, item.query.links) if gap else working_of(item)
            assert as_claimed(item).endswith(".")
            assert "nan" not in working.text.split()

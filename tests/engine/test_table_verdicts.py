"""Verdicts on tables and on sums in prose, with the real models."""

from dataclasses import replace

import pytest

from engine.domain.claims import Claim
from engine.ingest.documents import read_file
from engine.ingest.files import File

YES, NO, UNKNOWN = "supported", "refuted", "not_enough_evidence"
POPULATION = """Entity,Code,Year,Population
United Kingdom,GBR,2000,58900000
United Kingdom,GBR,2020,67100000
Ireland,IRL,2000,3800000
Ireland,IRL,2020,5000000
Latvia,LVA,2000,2400000
Latvia,LVA,2020,1900000
Europe,,2020,746000000
World,OWID_WRL,2020,7840000000
"""
CYCLISTS = """Borough,2019,2020,2021,2022
Quarle,410,455,520,820
Brindle,300,280,310,330
Oxmoor,150,160,170,190
Tarn,90,85,80,60
All boroughs,950,980,1080,1400
"""
CLOSURES = """Pub,Town,Closed,Jobs lost
The Swan,Quarle,2022-01-14,6
The Anchor,Brindle,2022-03-02,11
The Plough,Quarle,2022-09-30,4
The Crown,Oxmoor,2023-02-11,9
The Red Lion,Quarle,2023-05-05,23
The Fox,Quarle,2023-08-19,5
The Bell,Tarn,2023-12-12,7
"""
TABLES = {
    "Population by country": POPULATION,
    "Cyclists injured, by borough": CYCLISTS,
    "Pub closures in the county": CLOSURES,
}


def table(title, text):
    return replace(read_file(File("t.csv", text.encode()), title).documents[0], title=title)


@pytest.fixture(scope="module")
def check(checker):
    documents = tuple(table(*pair) for pair in TABLES.items())
    return lambda claim, **details: checker.check(Claim(claim, documents, **details)).result


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("About 67 million people lived in Britain in 2020.", YES),
        ("Ireland's population grew by nearly a third between 2000 and 2020.", YES),
        ("Latvia had more people in 2020 than in 2000.", NO),
        ("Quarle had more injured cyclists than any other borough in 2022.", YES),
        ("Brindle had the most injured cyclists of any borough in 2021.", NO),
        ("Cyclist injuries in Quarle doubled between 2019 and 2022.", YES),
        ("Cyclist injuries in Brindle rose every year from 2019 to 2022.", NO),
        (
            "In 2022 more cyclists were injured in Quarle than in the next two boroughs combined.",
            YES,
        ),
        ("Oxmoor accounted for half of all cyclist injuries in 2022.", NO),
        ("Four pubs closed in the county in 2023.", YES),
        ("Pub closures cost the county more than 100 jobs in 2022.", NO),
        ("Quarle had 820 injured cyclists in 2024.", UNKNOWN),
        ("Quarle had 820 injured pedestrians in 2022.", UNKNOWN),
        (
            "Cyclist injuries in Quarle doubled between 2019 and 2022 because of a new road.",
            UNKNOWN,
        ),
        ("About 67 million people lived in France in 2020.", UNKNOWN),
    ],
)
def test_verdicts_on_tables(check, claim, verdict):
    assert check(claim).verdict == verdict


def test_a_working_is_computed_evidence_with_quoted_cells_and_a_chart(check):
    result = check("Brindle had the most injured cyclists of any borough in 2021.")
    working, quotes = result.evidence[0], {item.id: item for item in result.evidence}
    assert working.kind == "computed"
    assert working.correction == "Brindle (310) is the second highest of 4"
    assert [point.value for point in working.chart.points] == [520, 310, 170, 80]
    assert [quotes[name].location.range for name in working.inputs] == ["D3", "D2", "D4"]


def test_a_cell_that_holds_the_claim_in_words_is_read(checker):
    said = "Quarle issued 90 parking fines in May."
    rows = [f"Ward {n},Library,{n} loans were made in the year" for n in range(300)]
    sheet = table("Wards", "\n".join(["Place,Service,Record", *rows, f"Quarle,Parking,{said}"]))
    assert checker.check(Claim(said, (sheet,))).result.verdict == YES


def test_the_missing_year_is_named(check):
    notes = check("Quarle had 820 injured cyclists in 2024.").notes
    assert any("has no figures for 2024. It runs over 2019 to 2022" in note for note in notes)


def test_a_working_goes_with_a_row_that_is_left_out(check):
    claim = "Cyclist injuries in Quarle doubled between 2019 and 2022."
    first = check(claim)
    rows = tuple(item.text for item in first.evidence if item.id in first.evidence[0].inputs)
    assert rows and check(claim, left_out=rows).verdict == UNKNOWN


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [("The two crashes killed 346 people.", YES), ("The two crashes killed 446 people.", NO)],
)
def test_a_sum_in_prose(judge, claim, verdict):
    result = judge(claim, "The first crash killed 189 people. The second crash killed 157 people.")
    assert result.verdict == verdict
    assert any(item.kind == "computed" and "346" in item.text for item in result.evidence)

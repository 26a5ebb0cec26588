"""How a working, its inputs and a table's gaps are written into a result."""

import datetime as dt
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.claims import Claim
from engine.domain.computed import ChartPoint
from engine.domain.documents import Passage, Source
from engine.domain.locations import Location
from engine.domain.result import Result
from tests.workings import CLAIM, FINES, GAP, LACK, RISE, ROWS, TREND, WORKING, read, result_of

OPEN = "not_enough_evidence"
GAP_NOTE = f"“Parking fines”: {LACK}"
PARTS = ("Fines rose.", "Tows rose.")


def test_a_working_names_its_inputs_which_take_no_side_of_their_own():
    result = result_of("refuted", read(RISE, "refutes"))
    working, *inputs = result.as_json()["evidence"]
    assert (working["kind"], working["text"], working["stance"]) == ("computed", WORKING, "refutes")
    assert (working["inputs"], working["correction"]) == (["e2", "e3"], "a rise of 50%")
    assert working["chart"]["points"][1] == {
        "label": "2020", "value": 45, "shown": "45", "is_marked": False
    }  # fmt: skip
    assert [(item["id"], item["kind"], item["text"], item["place"]) for item in inputs] == [
        ("e2", "text", ROWS[0].text, "row 2"),
        ("e3", "text", ROWS[1].text, "row 3"),
    ]
    roles = {(item["stance"], item["counted"], item["is_input"]) for item in inputs}
    assert roles == {("neutral", False, True)}
    assert (result.parts[0].evidence, result.graph.nodes) == (("e1",), (("e1",),))


def test_a_working_has_no_speaker_place_or_picture():
    speech = replace(FINES, speaker="Ann Vale", picture="abc")
    working = replace(RISE, source=speech, location=ROWS[0].location, before="Fines")
    item = result_of("refuted", read(working, "refutes")).evidence[0]
    assert (item.speaker, item.place, item.location, item.picture, item.before) == (
        "", "", Location(), "", ""
    )  # fmt: skip


def test_an_input_that_was_read_as_text_is_listed_once_with_its_own_stance():
    in_context = replace(ROWS[1], before="Town: Quarle", headings=("Fines",))
    result = result_of("refuted", read(RISE, "refutes"), read(in_context, "refutes"))
    assert [(item.text, item.stance, item.counted) for item in result.evidence[1:]] == [
        (ROWS[1].text, "refutes", True),
        (ROWS[0].text, "neutral", False),
    ]
    assert result.evidence[0].inputs == ("e3", "e2")


def test_a_working_that_is_read_for_two_parts_is_one_item():
    readings = read(RISE, "supports", 1), read(RISE, "refutes", 2)
    parts = dict(zip(PARTS, ("supported", "refuted"), strict=True))
    result = result_of("refuted", *readings, parts=parts)
    assert [item.kind for item in result.evidence] == ["computed", "text", "text"]
    assert [(part.evidence, part.findings[0].stance) for part in result.parts] == [
        (("e1",), "supports"),
        (("e1",), "refutes"),
    ]


@pytest.mark.parametrize(
    ("verdict", "reading", "chart"),
    [
        ("supported", read(RISE, "supports"), TREND),
        (OPEN, read(RISE, "neutral"), None),
        (OPEN, read(RISE, "refutes", counted=False), None),
    ],
)
def test_only_a_working_that_refutes_and_counts_has_a_correction(verdict, reading, chart):
    working = result_of(verdict, reading).evidence[0]
    assert (working.text, working.correction, working.chart) == (WORKING, "", chart)


def test_a_working_is_as_late_as_its_latest_input():
    later = Passage(Source(id="news", date=dt.date(2024, 1, 1)), 0, "There were 90 fines.")
    claim = Claim(CLAIM, date=dt.date(2023, 1, 1))
    working = replace(RISE, inputs=(ROWS[0], later))
    item = result_of("refuted", read(working, "refutes"), claim=claim).evidence[0]
    assert (item.later, item.input_doc_ids) == (True, ("fines", "news"))


def test_a_note_on_say_so_quotes_the_speaker_and_never_the_working():
    said = Passage(Source(id="talk", speaker="Ann Vale"), 0, "Fines went from 60 to 90.")
    working = replace(RISE, source=said.source, inputs=(said,))
    notes = result_of(OPEN, read(working, "refutes", counted=False)).notes
    assert notes[0] == "Ann Vale said: “Fines went from 60 to 90.”"


@pytest.mark.parametrize("counted", [True, False])
def test_a_gap_is_a_note_in_place_of_vaguer_advice(counted):
    result = result_of(OPEN, read(GAP, "neutral", counted=counted))
    assert result.notes == (
        GAP_NOTE,
        "Add a source with what is missing to the library or paste it as evidence, "
        "then check again.",
    )
    assert (result.evidence, result.parts[0].findings) == ((), ())
    assert len(result.graph.edges) == counted


def test_a_gap_is_not_shown_under_another_verdict():
    result = result_of("supported", read(GAP, "neutral"), read(ROWS[0], "supports"))
    assert LACK not in result.model_dump_json()
    assert (result.graph.nodes, len(result.graph.edges)) == (((), ("e1",)), 2)


@pytest.mark.parametrize(
    ("verdicts", "gaps", "lacking"),
    [
        ((OPEN, OPEN), [0, 2], ["Fines rose"]),
        ((OPEN, OPEN), [0], ["Fines rose", "Tows rose"]),
        (("supported", OPEN), [0], []),
    ],
)
def test_advice_stays_for_a_part_that_no_gap_explains(verdicts, gaps, lacking):
    readings = (read(GAP, "neutral", part) for part in gaps)
    notes = result_of(OPEN, *readings, parts=dict(zip(PARTS, verdicts, strict=True))).notes
    advice = [f"Nothing settles “{part}”. Look for a source that speaks to it." for part in lacking]
    assert notes[:-1] == (GAP_NOTE, *advice)


def test_the_gap_of_a_settled_part_is_not_shown():
    parts = dict(zip(PARTS, ("supported", OPEN), strict=True))
    assert LACK not in result_of(OPEN, read(GAP, "neutral", 1), parts=parts).model_dump_json()


@given(st.lists(st.floats(), max_size=6))
def test_a_result_opens_again_whatever_its_chart_holds(values):
    chart = replace(TREND, points=tuple(ChartPoint("x", value, "x") for value in values))
    result = result_of("refuted", read(replace(RISE, chart=chart), "refutes"))
    opened = Result.model_validate_json(result.model_dump_json())
    finite = [value for value in values if math.isfinite(value)]
    kept = opened.evidence[0].chart
    assert opened == result
    assert [point.value for point in kept.points] == finite if kept else len(finite) < 2

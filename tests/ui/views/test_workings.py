"""A working on the page, in the terminal and in a sheet, where it is never a quote."""

import datetime as dt
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from engine.domain.computed import Chart, ChartPoint
from engine.domain.flags import Flag
from storage.accounts import OWNER
from tests.workings import GAP, RISE, ROWS, WORKING, read, result_of
from ui.views.differences import short_correction
from ui.views.graph_layout import lay_out
from ui.views.render import render
from ui.views.sheets import quoted

OPEN = "not_enough_evidence"


@pytest.fixture
def refuted():
    return result_of("refuted", read(RISE, "refutes"))


def page_of(result):
    """The page, less the graph, which holds each item again."""
    html = render("check", result=result, person=OWNER, changes=(), scope="result", shown="")
    page = BeautifulSoup(html, "html.parser")
    for graph in page.select(".graph"):
        graph.decompose()
    return page


def texts(page, selector):
    return [" ".join(found.text.split()) for found in page.select(selector)]


def test_the_page_shows_the_working_as_factdesks_own_above_its_quoted_inputs(refuted):
    page = page_of(refuted)
    assert texts(page, ".working.refutes .sum") == [WORKING]
    assert "Refutes · worked out by factdesk" in texts(page, ".working")[0]
    assert texts(page, ".correction") == ["What the figures show: a rise of 50%"]
    assert (
        texts(page, "blockquote") == texts(page, ".inputs blockquote") == [row.text for row in ROWS]
    )
    links = [link["href"].rpartition("/")[2] for link in page.select("a[href*='/quotes/']")]
    buttons = [button["data-value"][-2:] for button in page.select("[data-action=without]")]
    assert (links, buttons) == (["e2#quote", "e3#quote"], ["e1", "e2", "e3"])
    assert [field["name"] for field in page.select("select")] == ["mark-e1"]
    assert page.select_one(".chart [role=img]")["aria-label"] == (
        "Line chart, from 2019: 60 to 2021: 90"
    )
    assert texts(page, ".chart p") == [
        "Highest: 90 (2021)", "Lowest: 45 (2020)", "2019 2021", "● 2019: 60 ● 2021: 90"
    ]  # fmt: skip


def test_a_ranking_picks_out_the_member_that_the_claim_is_about():
    points = tuple(ChartPoint(f"Town {n}", 20 - n, f"{20 - n} fines", n == 11) for n in range(12))
    working = replace(RISE, chart=Chart("ranking", "Fines", points))
    page = page_of(result_of("refuted", read(working, "refutes")))
    assert texts(page, ".in-claim") == ["Town 11 9 fines"]
    assert page.select_one(".in-claim rect")["width"] == "45.0%"
    assert (len(page.select(".chart rect")), texts(page, ".chart > p")) == (
        10,
        ["2 more not drawn."],
    )


def test_a_working_that_decides_nothing_is_folded_away_as_the_nearest_figures():
    page = page_of(result_of(OPEN, read(RISE, "neutral")))
    assert texts(page, "details .working.neutral .stance") == ["The nearest figures"]
    assert not page.select(".correction, .chart")


def test_a_working_for_two_parts_has_one_chart_and_corrects_only_the_wrong_part():
    parts = {"Fines rose.": "supported", "Fines doubled.": "refuted"}
    result = result_of("refuted", read(RISE, "supports", 1), read(RISE, "refutes", 2), parts=parts)
    counts = [
        [len(working.select(name)) for name in (".sum", ".chart", ".inputs", ".correction")]
        for working in page_of(result).select(".working")
    ]
    assert counts == [[1, 1, 1, 0], [1, 0, 0, 1]]


@pytest.mark.parametrize(
    "flag",
    [
        Flag(verdict="refuted", passages={"e1": "misread"}),
        Flag(verdict="refuted", passages={"e3": "irrelevant"}),
        Flag(verdict="supported"),
    ],
)
def test_a_correction_that_a_person_doubts_is_not_shown(refuted, flag):
    page = page_of(refuted.model_copy(update={"flag": flag}))
    assert (texts(page, ".sum"), texts(page, ".correction")) == ([WORKING], [])


def test_many_inputs_are_folded_and_none_gives_way_to_the_tables_name():
    rows = tuple(replace(ROWS[0], start=n, text=f"Fines: {n}") for n in range(12))
    page = page_of(result_of("refuted", read(replace(RISE, inputs=rows), "refutes")))
    assert (len(page.select(".inputs li")), len(page.select("details .inputs li"))) == (12, 9)
    page = page_of(result_of("refuted", read(replace(RISE, inputs=()), "refutes")))
    assert texts(page, ".working cite") == ["Parking fines"]


@pytest.mark.parametrize("kind", ["ranking", "trend"])
def test_a_tables_words_stay_text(kind):
    words = '"><b>x</b>'
    chart = Chart(kind, words, (ChartPoint(words, 1, words, True), ChartPoint(words, 2, words)))
    working = replace(RISE, text=words, chart=chart, correction=words)
    page = page_of(result_of("refuted", read(working, "refutes")))
    assert not page.select("b")
    assert texts(page, ".sum, .correction strong, .chart figcaption") == [words] * 3
    assert texts(page, ".chart .ends span")[:2] == [words] * 2


def test_an_input_that_is_dated_only_to_its_month_is_given_no_day():
    source = replace(ROWS[0].source, date=dt.date(2022, 3, 1), date_precision="month")
    working = replace(RISE, inputs=(replace(ROWS[0], source=source),))
    page = page_of(result_of("refuted", read(working, "refutes")))
    assert texts(page, ".inputs .origin")[0] == "Parking fines, row 2 · March 2022"


def test_the_graph_names_a_working_and_a_gap():
    result = result_of("refuted", read(RISE, "refutes"), read(GAP, "neutral"))
    working, gap = lay_out(result).nodes[-2:]
    assert working.lines[0].startswith("e1, worked out: Fines")
    assert (gap.lines, gap.anchor) == (["A source that lacks the figures"], "")


def test_a_sheet_has_the_working_in_its_notes_and_only_the_inputs_as_quotes(refuted):
    assert quoted(refuted.as_json()) == {
        "quotes": f"figures: {ROWS[0].text}\nfigures: {ROWS[1].text}",
        "sources": "Parking fines, row 2\nParking fines, row 3",
        "notes": f"Refutes, worked out by factdesk: {WORKING}\n"
        "What the figures show: a rise of 50%",
    }


def test_a_wrong_sentence_gets_the_right_figure_unless_a_person_doubts_it(refuted):
    doubted = refuted.model_copy(update={"flag": Flag(verdict="supported")})
    assert [*map(short_correction, (refuted, doubted))] == ["a rise of 50%", ""]

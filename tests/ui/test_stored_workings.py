"""A working in the history: its exports, its inputs' originals, reviews and erasure."""

import csv
import io
import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from app import build_services
from engine.domain.claims import Claim
from engine.domain.verdicts import Stance, Verdict
from engine.tables.frames import frames_of
from storage.accounts import OWNER
from storage.history.checks import Filter
from storage.history.quotes import ERASED
from storage.tables import trails
from tests.making import holders_of
from tests.stand_ins import StandInModels
from tests.ui.filling import upload
from tests.workings import CLAIM, GAP, LACK, RISE, WORKING, RowVerifier, read
from ui.api.app import build_api
from ui.services.exports import Format

OLD, NEW = "Town,Year,Fines\nQuarle,2019,60\nMarn,2019,7\n", "Quarle had 90 fines in 2021."


@pytest.fixture
def verifier():
    return RowVerifier()


@pytest.fixture
def build(verifier):
    class WithWorkings(StandInModels):
        def checker(self, weights, version):
            checker = super().checker(weights, version)
            return replace(checker, verifiers=(*checker.verifiers, verifier))

    return lambda settings: build_services(settings, WithWorkings(settings))


@pytest.fixture
def documents(desk):
    """The working's first input is from the first of these, and its second from the other."""
    files = {"news.txt": NEW, "fines.csv": OLD}
    return [upload(desk, name, text).documents[0] for name, text in files.items()]


@pytest.fixture
def client(desk):
    client = TestClient(build_api(desk, is_exposed=False), base_url="http://127.0.0.1")
    client.headers["Authorization"] = f"Bearer {desk.secret.read()}"
    return client


@pytest.fixture
def result(desk, documents):
    return desk.checks.check(Claim(CLAIM))


def test_it_is_stored_whole_and_found_again(desk, result):
    assert (result.verdict, result.evidence[0].chart) == (Verdict.REFUTED, RISE.chart)
    assert desk.history.search(Filter(query="Quarle doubled")) == [result]
    (seen,) = desk.checks.check(Claim(CLAIM)).seen_before
    assert (seen.check_id, seen.same) == (result.check_id, True)


def test_a_result_from_before_workings_opens_and_can_be_erased(desk, documents, verifier):
    verifier.read = lambda evidence, earlier: []
    result = desk.checks.check(Claim(NEW))
    stored = desk.database.scalar(select(trails.c.result))
    del stored["gaps"]
    for item in stored["evidence"]:
        for name in ("inputs", "input_doc_ids", "chart", "correction", "is_input"):
            del item[name]
    with desk.database.transaction(writes=True) as connection:
        connection.execute(update(trails).values(result=stored))
    assert desk.history.get(result.check_id) == result
    desk.library.remove([documents[0].id], OWNER, everywhere=True)
    assert desk.history.get(result.check_id).evidence[0].text == ERASED


def test_an_input_opens_at_its_cells_and_the_working_opens_nowhere(client, result):
    working = client.get(f"/api/checks/{result.check_id}").json()["evidence"][0]
    row, own = (
        client.get(f"/checks/{result.check_id}/quotes/{quote_id}")
        for quote_id in (working["inputs"][1], working["id"])
    )
    marked = [mark.text for mark in BeautifulSoup(row.text, "html.parser").select("td mark")]
    assert marked == ["Quarle", "2019", "60"]
    assert (own.status_code, "worked out by factdesk" in own.text) == (404, True)


def test_of_a_wide_row_only_the_cells_that_were_used_are_marked(desk, client, verifier):
    years, fines = (",".join(map(str, range(first, first + 30))) for first in (1995, 36))
    table = f"Town,{years}\nQuarle,{fines}\nMarn,{fines}\n"
    (frame,) = frames_of(desk.documents.get(upload(desk, "wide.csv", table).documents[0].id))
    inputs = (*frame.quote(0, [25, 26]), *frame.quote(0, [30]))
    working = replace(RISE, source=frame.source, inputs=inputs)
    verifier.read = lambda evidence, earlier: [read(working, "refutes")]
    result = desk.checks.check(Claim(CLAIM))
    pages = (
        BeautifulSoup(
            client.get(f"/checks/{result.check_id}/quotes/{quote_id}").text, "html.parser"
        )
        for quote_id in result.evidence[0].inputs
    )
    marked = [[mark.text for mark in page.select("td mark")] for page in pages]
    assert marked == [["60", "61"], ["65"]]
    report = BeautifulSoup(desk.exports.export([result.check_id], Format.HTML), "html.parser")
    assert (len(report.select(".inputs li")), len(report.select(".inputs blockquote"))) == (2, 1)


def test_every_export_carries_it_and_none_as_a_quote(desk, result):
    exports = {form: desk.exports.export([result.check_id], form) for form in Format}
    report = BeautifulSoup(exports[Format.HTML], "html.parser")
    assert report.select_one(".working .sum").text == WORKING
    assert report.select(".working .chart svg")
    assert not any(WORKING in quote.text for quote in report.select("blockquote"))
    (row,) = csv.DictReader(io.StringIO(exports[Format.CSV]))
    assert (WORKING in row["notes"], WORKING in row["quotes"]) == (True, False)
    assert json.loads(exports[Format.JSON])[0]["evidence"][0]["text"] == WORKING
    assert json.loads(exports[Format.CLAIMREVIEW])["reviewRating"]["ratingExplanation"].endswith(
        WORKING
    )


@pytest.mark.parametrize(
    "flag", [{"passages": {"e1": "misread"}}, {"verdict": Verdict.SUPPORTED}], ids=str
)
def test_claimreview_publishes_no_working_that_a_person_doubts(desk, result, flag):
    desk.reviews.flag(result.check_id, OWNER, **flag)
    assert "50%" not in desk.exports.export([result.check_id], Format.CLAIMREVIEW)


def test_it_can_be_left_out_and_put_back(desk, result):
    without, changes = desk.reviews.check_again(result.check_id, OWNER, without=["e1"])
    assert without.verdict is Verdict.NOT_ENOUGH_EVIDENCE
    assert f"No longer counts: {WORKING} (worked out by factdesk)" in changes
    assert without.notes[-1] == "A person left out a working that refuted the claim (x1)."
    report = BeautifulSoup(desk.exports.export([without.check_id], Format.HTML), "html.parser")
    assert report.select_one(".left-out .working .sum").text == WORKING
    assert not report.select(".left-out blockquote, .correction, .chart")
    again, _ = desk.reviews.check_again(without.check_id, OWNER, put_back=["x1"])
    assert again.evidence[0] == result.evidence[0]


def test_an_input_can_be_left_out(desk, result):
    row = result.inputs_of(result.evidence[0])[1]
    without, _ = desk.reviews.check_again(result.check_id, OWNER, without=[row.id])
    assert without.notes[-1] == "A person left out a passage that gave figures to a working (x1)."
    assert row.text not in [item.text for item in without.evidence]


@pytest.mark.parametrize("place", [0, 1])
def test_erasing_the_document_of_any_input_erases_the_working(desk, documents, result, place):
    without, _ = desk.reviews.check_again(result.check_id, OWNER, without=["e1"])
    removed = desk.library.remove([documents[place].id], OWNER, everywhere=True)
    assert set(removed.checks) == {result.check_id, without.check_id}
    assert holders_of(desk.database.home, "rise of 50") == []
    assert holders_of(desk.database.home, RISE.chart.title) == []
    kept = desk.history.get(result.check_id)
    inputs = [item.erased for item in kept.inputs_of(kept.evidence[0])]
    assert (kept.verdict, kept.evidence[0].text) == (Verdict.REFUTED, ERASED)
    assert inputs == [place == 0, place == 1]
    ids = [result.check_id, without.check_id]
    assert not any("50%" in desk.exports.export(ids, form) for form in set(Format) - {"html"})
    assert ERASED in desk.exports.export(ids, Format.HTML)


@pytest.mark.parametrize("verifier", [RowVerifier(GAP, Stance.NEUTRAL)])
@pytest.mark.parametrize("place", [0, 1])
def test_erasing_a_document_erases_the_note_on_what_it_lacks(desk, documents, result, place):
    assert sum(LACK in note for note in result.notes) == 1
    desk.library.remove([documents[place].id], OWNER, everywhere=True)
    assert holders_of(desk.database.home, "no figures for 2023") == []
    assert desk.history.get(result.check_id).notes == result.notes[1:]

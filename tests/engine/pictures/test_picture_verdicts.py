"""Pictures and scans as evidence, on the real models."""

import io

import pytest
from matplotlib.figure import Figure

from benchmarks.screenshots import post, saved
from engine.domain.blocks import text_of
from engine.domain.pictures import Picture
from engine.ingest.content import OcrContext
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.passages import split_document
from tests.making import photo


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize(("fare", "verdict"), [("3.20", "supported"), ("5.80", "refuted")])
def test_a_screenshot_is_quoted_and_marked(judge, dark, fare, verdict):
    result = judge(f"Fares will rise to {fare}.", pictures=(saved(post(dark=dark)),))
    quote = result.evidence[0]
    assert (result.verdict, result.reasoner, quote.kind) == (verdict, "vib", "picture_text")
    assert "fares will rise to 3.20" in quote.text
    assert quote.text in result.pictures[0].text
    assert 0.28 < quote.boxes[0][1] < quote.boxes[0][3] < 0.47


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_text_is_read_in_order_whichever_way_it_is_turned(models, angle):
    analysis = models.analyzer.analyze(saved(post().rotate(angle, expand=True)))
    assert "rise to 3.20\nfor a single ticket" in text_of(analysis.blocks)


def test_a_photo_bears_out_a_scene_and_never_who_where_or_when(judge):
    shown = {"pictures": (saved(photo()),)}
    assert judge("A person is wearing a uniform.", **shown).verdict == "supported"
    assert judge("A woman is asleep in bed.", **shown).verdict == "refuted"
    for claim in (
        "Two dogs are swimming in a lake.",
        "A red bus is crossing a bridge.",
        "A cat is asleep on a sofa.",
        "Grace Hopper is wearing a uniform.",
        "Hopper is wearing a uniform.",
        "a person is wearing a uniform in paris",
        "A person is wearing a uniform in 1984.",
        "A person is wearing a uniform on Tuesday.",
        "The president is wearing a uniform.",
        "Unemployment rose sharply.",
    ):
        assert judge(claim, **shown).verdict == "not_enough_evidence", claim


def test_a_chart_is_not_read_for_values(judge):
    figure, drawn = Figure(), io.BytesIO()
    figure.subplots().bar(["North", "South", "East"], [30, 80, 55])
    figure.savefig(drawn)
    result = judge(
        "The South has the lowest value.", pictures=(Picture("c.png", drawn.getvalue()),)
    )
    assert result.verdict == "not_enough_evidence"
    assert "cannot read values" in result.notes[0]


def test_a_scanned_pdf_is_read_and_an_unreadable_page_is_named(models):
    blank = post().point(lambda _: 200)
    scan = saved(blank, "a.pdf", save_all=True, append_images=[post()]).data
    read = read_file(File("a.pdf", scan), "id", OcrContext(models.analyzer))
    passages = split_document(read.documents[0])
    places = [passage.location for passage in passages if "3.20" in passage.text]
    assert [(place.page, place.is_ocr) for place in places] == [(2, True)]
    assert read.problems == ["No text was found on page 1 of a.pdf."]

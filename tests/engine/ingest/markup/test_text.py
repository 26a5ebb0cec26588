import datetime as dt
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.ingest.content import NO_OCR
from engine.ingest.files import File
from engine.ingest.formats import parse
from tests.engine.ingest.markup.samples import asserted, outline, read, set_aside

PARAGRAPHS = [
    "The harbour board met on a wet morning to hear from Mr. Voss about the state of the north "
    "pier, which has been shut since the storm and will stay shut until it is safe to walk on.",
    "Repairs will cost more than the board had hoped, and the work cannot start before the spring "
    "because the cranes are needed elsewhere and the tides are too high in the winter months.",
    "Members asked the clerk to write to the county for a grant, and to report back to them.",
]


@given(st.integers(45, 85), st.sampled_from([("", "\n\n"), ("    ", "\n"), ("\t", "\n")]))
def test_wrapped_text_gives_its_paragraphs_back(width, marking):
    indent, gap = marking
    text = gap.join(textwrap.fill(each, width, initial_indent=indent) for each in PARAGRAPHS)
    assert asserted(read("a.txt", text)) == PARAGRAPHS
    assert asserted(read("a.html", f"<pre>\n{text}</pre>")) == PARAGRAPHS


def test_each_long_line_is_a_paragraph():
    assert asserted(read("a.txt", "\n".join(PARAGRAPHS))) == PARAGRAPHS


def test_a_transcript_loses_its_line_numbers_and_running_lines():
    turns = PARAGRAPHS * 9
    lines = [line for turn in turns for line in textwrap.wrap(turn, 55, initial_indent=" " * 9)]
    pages = (
        "      Official transcript\n\n"
        + "".join(f"{n:2}   {line}\n\n" for n, line in enumerate(lines[top : top + 25], start=1))
        + f"            {top // 25 + 1}\n"
        for top in range(0, len(lines), 25)
    )
    assert asserted(read("a.txt", "\f".join(pages))) == turns


def test_a_speakers_label_opens_a_line():
    said = f"{textwrap.fill(PARAGRAPHS[0], 60)}\nMS. HARN: Thank you"
    for name in ("a.txt", "a.md"):
        assert (
            parse(File(name, said.encode()), NO_OCR).blocks[-1].text.split("\n")[-1]
            == "MS. HARN: Thank you"
        )


def test_plain_text_has_headings_lists_and_tables():
    text = (
        "Dues\n====\n\n- Boats pay\n- Ships pay more\n\nTown     Paid\nQuarle      9\nOstby      12"
    )
    assert outline(read("a.txt", text)) == [
        ("heading", 1, "Dues"),
        ("list_item", 0, "Boats pay"),
        ("list_item", 0, "Ships pay more"),
        ("table", 0, "Town: Quarle; Paid: 9\n\nTown: Ostby; Paid: 12"),
    ]


def test_markdown_reads_as_it_is_shown():
    document = read(
        "a.md",
        "## **Dues**\n\nThe [rent](http://a.example) is ~~£18~~ *£24*,\nfor 48[^a] boats.\n\n"
        "- [ ] She sails.\n- [x] She rents.\n\n<!-- Dues are free. -->\n\n"
        "| Town | Paid |\n|---|--:|\n| Quarle | **9** |\n\n[^a]: An estimate.",
    )
    assert outline(document) == [
        ("heading", 2, "Dues"),
        ("paragraph", 0, "The rent is £24, for 48¹ boats."),
        ("form_field", 0, "☐ She sails."),
        ("form_field", 0, "☒ She rents."),
        ("table", 0, "Town: Quarle; Paid: 9"),
        ("footnote", 0, "¹ An estimate."),
    ]
    assert set_aside(document) == ["☐ She sails."]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_front_matter_and_a_heading_give_the_details(name):
    document = read(name, "--- \ndate: 2 May 2024\nsource: Port\n--- \n# Dues\nUp.")
    details = (document.title, document.date, document.publisher, document.text)
    assert details == ("Dues", dt.date(2024, 5, 2), "Port", "Up.")


def test_a_line_above_the_dateline_is_the_title():
    document = read("a.txt", "Port dues rise\n\nFriday, January 4, 2019\n\nThey rose.")
    assert (document.title, document.date) == ("Port dues rise", dt.date(2019, 1, 4))


@pytest.mark.parametrize("title", ["Dues: what changes", "Item #4", "[Draft] Dues", "No", "1.10"])
def test_front_matter_is_read_as_it_was_typed(title):
    document = read("a.md", f"---\ntitle: {title}\n---\nUp.")
    assert (document.title, document.text) == (title, "Up.")


def test_columns_that_are_not_understood_decide_nothing():
    rows = "Quarle     9     12\nOstby      7      8     3\nHarn       1      2"
    document = read("a.txt", f"Dues rose.\n\n{rows}")
    assert asserted(document) == ["Dues rose."]
    assert set_aside(document) == ["Quarle 9 12\nOstby 7 8 3\nHarn 1 2"]


def test_letters_with_a_stroke_typed_through_them_are_left_out():
    for name in ("a.txt", "a.html"):
        assert read(name, "The fee is 9\u03360\u0336 80 pounds.").text == "The fee is 80 pounds."

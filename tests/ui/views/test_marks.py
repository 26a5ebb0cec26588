import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.locations import Line, Location
from engine.domain.trail_evidence import Evidence
from ui.views.marks import find_quote


def quote(text, **known):
    return Evidence(id="e1", doc_id="d", title="", text=text, stance="supports", weight=1, **known)


def paged(*texts):
    lines = (Line(text, Location(page=page)) for page, text in enumerate(texts, start=1))
    return Document(id="d", blocks=tuple(Block.of_lines([line]) for line in lines))


def test_of_repeated_words_the_quoted_ones_are_found():
    document = paged("Carried.", "The tax vote. Carried.", "The road vote. Carried.", "Carried.")
    by_page = find_quote(document, quote("Carried.", location=Location(page=4)))
    by_context = find_quote(document, quote("Carried.", before="The road vote. "))
    assert (by_page.locations, by_context.locations) == ((Location(page=4),), (Location(page=3),))


@pytest.mark.parametrize(
    ("quoted", "now", "match"),
    [
        ("Fines rose\nin May.", "Fines rose in May.", "exact"),
        ("She resigned in May.", "She re-signed in May.", "close"),
        ("There were 483 fines.", "There were 48³ fines.", "close"),
        ("Quarle 6,1028", "Quarle 6,102 8", "close"),
    ],
)
def test_words_that_are_now_read_otherwise_are_found_and_not_called_exact(quoted, now, match):
    document = paged("A preface.", f"First. {now} Last.")
    mark = find_quote(document, quote(quoted))
    assert (mark.match, document.text[mark.start : mark.end]) == (match, now)


def test_the_start_of_a_longer_figure_is_not_an_exact_match():
    assert find_quote(paged("Fines: 9.5"), quote("Fines: 9")).match == "close"


def test_words_that_are_gone_leave_their_place_or_nothing():
    rows = [Line(f"Town: {n}", Location(sheet="Fines", range=f"A{n}:C{n}")) for n in (4, 14, 41)]
    sheet = Document(id="d", blocks=(Block.of_lines(rows),))
    mark = find_quote(sheet, quote("Place: Quarle", location=Location(range="14:14")))
    assert (mark.match, mark.locations) == ("place", (rows[1].location,))
    assert find_quote(sheet, quote("Place: Quarle")).match == "none"


@given(st.text(), st.text(min_size=1), st.text())
def test_any_quote_is_found_in_a_text_that_has_it(before, words, after):
    document = Document.plain(before + words + after, id="d")
    mark = find_quote(document, quote(words, before=before, after=after))
    assert (mark.match, document.text[mark.start : mark.end]) == ("exact", words)

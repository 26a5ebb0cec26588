"""Folding, keywords, and the words that a search marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.errors import FactdeskError
from engine.language.folding import keywords, tokens
from engine.language.typed_search import excerpt, marked, searchable_form, terms_of


def marks_in(text):
    return [piece for piece, is_marked in text.pieces() if is_marked]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("M25, 5G and CO₂", "m25 5g and co2"),
        ("COVID-19 or Covid19", "covid 19 or covid19 covid 19"),
        ("£350bn, £350 bn, $1.5m", "350bn 350 billion 350 billion 1.5m 1.5 million"),
        ("48³ of 1,500.", "48 of 1500"),
        ("Łódź’s ﬁrst co\u00adop", "lodz s first coop"),
    ],
)
def test_keywords(text, expected):
    assert keywords(text) == expected.split()


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("cafe STRASSE", "ﬁﬁ Straße, Cafe\u0301!", ["Straße", "Cafe\u0301"]),
        ("“yes we can”", "Yes, we\n  can. Yes we cannot.", ["Yes, we\n  can"]),
        ("anne's", "Anne said: Anne’s.", ["Anne’s"]),
        ('"pier', "The piers", ["pier"]),
        ("100%", "100 oaks, 100% oak", ["100%"]),
    ],
)
def test_the_matching_words_are_marked_as_they_are_written(query, text, expected):
    assert marks_in(marked(text, terms_of(query))) == expected


def test_an_excerpt_shows_words_that_are_far_apart_in_whole_words():
    text = "Œuvres. " * 500 + "The pier was sold. " + "Filler words. " * 500 + "The lido shut."
    found = excerpt([text, "Mia Voss"], terms_of("pier lido voss sold"))
    assert marks_in(found) == ["pier", "sold", "lido", "Voss"]
    assert found.text.startswith("…Œuvres. ") and len(found.text) < 300


def test_a_very_long_query_is_refused():
    with pytest.raises(FactdeskError, match="1,500 characters at most"):
        terms_of("a " * 800)


@given(st.lists(st.text("aÉßﬁ1,’-%₂³½港", min_size=1, max_size=5), min_size=1), st.data())
def test_any_run_of_a_texts_words_is_found_and_marked(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    text, phrase = "\n".join(words), " ".join(words[start : start + 3])
    if tokens(phrase):
        (term,) = terms_of(f'"{phrase}"')
        assert term.needle in searchable_form([text])
        assert marks_in(marked(text, [term]))

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.differences import (
    altered_names,
    altered_quotation,
    changed_figures,
    missing_figures,
    misspelt_names,
)
from engine.language.words import words


def pairs(differences):
    return [(found.written.marked, found.source.marked) for found in differences if found]


@pytest.mark.parametrize(
    ("sentence", "source", "expected"),
    [
        ("Ines Okonado took the chair.", "Ines Okonedo presided.", [("Okonado", "Okonedo")]),
        ("The mayor is Jon Tarvell.", "Mayor John Tarvel spoke.", [("Tarvell", "Tarvel")]),
        ("Korean exports rose.", "Exports from Korea rose.", []),
        ("The Labour Department agreed.", "The Labor Department agreed.", []),
        ("Iran sold more oil.", "Iraq sold more oil.", []),
    ],
)
def test_a_name_that_is_a_letter_away_is_a_slip_unless_it_is_another_word(
    sentence, source, expected
):
    assert pairs(misspelt_names(sentence, source, set(words(source)))) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The Harbour Safety Council met.", [("Council", "Board")]),
        ("The Harbour Security Board met.", [("Security", "Safety")]),
        ("The Harbour Safety Board met.", []),
        ("The Quarle Safety Board met.", []),
        ("The Harbour Safety Panel, a part of the Board, met.", []),
    ],
)
def test_a_long_name_with_one_other_word_is_a_slip(sentence, expected):
    source = "On Monday the Harbour Safety Board met."
    assert pairs(altered_names(sentence, source, source)) == expected


@pytest.mark.parametrize(
    ("sentence", "source", "expected"),
    [
        ("It had 241,300 visitors.", "It had 214,300 visitors.", [("241,300", "214,300")]),
        ("She left at 7:30 p.m.", "She left at 6:30 p.m.", [("7:30", "6:30")]),
        ("It had about 200,000 visitors.", "It had 203,100 visitors.", []),
        ("It had over 200,000 visitors.", "It had over 210,000 visitors.", []),
        ("It has over $22 million.", "It has $22 billion.", [("over $22 million", "$22 billion")]),
        ("It will grow over five years.", "It will grow in the next 5 years.", []),
        (
            "None pays over 3.5% of pay.",
            "None pays over 2.5% of pay.",
            [("over 3.5%", "over 2.5%")],
        ),
    ],
)
def test_a_figure_is_changed_only_where_the_source_does_not_allow_it(sentence, source, expected):
    assert pairs(changed_figures(sentence, source)) == expected


@pytest.mark.parametrize(
    ("quoted", "expected"),
    [
        ("we will never close the dock this year", [("never", "not")]),
        ("we will not close the dock this year", []),
        ("we will not close ... this year, whatever it costs", []),
        ("the cranes are the pride of the town", []),
    ],
)
def test_a_quotation_is_altered_if_most_of_it_was_said(quoted, expected):
    source = "She said: we, um, we will not close the dock this year, whatever it costs."
    assert pairs([altered_quotation(quoted, source)]) == expected


def test_a_figure_is_missing_unless_the_source_has_it_or_allows_it():
    source = "In 2006 the rate was 61.6 per 100,000, or 17,045 deaths, of which 1,004 were early."
    assert missing_figures("The rate was 61.6 per 1,000 in 2007.", source) == ["1,000"]
    assert missing_figures("About 17,000 died, in 3 states.", source) == []


@given(
    st.lists(
        st.sampled_from(["we", "not", "The", "Quarle", "Dock", "40", "2.5%", "2019"]), max_size=14
    )
)
def test_a_sentence_never_differs_from_itself(said):
    text = " ".join(said)
    assert altered_quotation(text, text) is None
    assert not [*changed_figures(text, text), *altered_names(text, text, text)]
    assert not [*misspelt_names(text, text, set(words(text)))]

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.claims import Claim
from engine.domain.documents import Passage, Source
from engine.domain.text import rendered
from engine.language.annotations import annotate, premise_of, statement_of
from engine.language.names import resolve_names

DAY = dt.date(2024, 1, 15)


def last_as_read(text):
    sentences = text.split("|")
    return rendered(sentences[-1], list(resolve_names(sentences))[-1])


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Mia Voss runs the dock.|She earns £90,000.", "Mia Voss earns £90,000."),
        (
            "Mayor Mia Voss spoke in New Quarle.|In 2019, her pay rose.",
            "In 2019, Mia Voss's pay rose.",
        ),
        ("Mia Voss runs the dock.|Voss was born in Ghent.", "Mia Voss was born in Ghent."),
        ("Mr Tom Ash met Ms Mia Voss.|She resigned.", "Mia Voss resigned."),
        ("Tom Ash met Mia Voss.|She resigned.", "She resigned."),
        ("Mia Voss left.|Tom Ash said he was sorry.", "Tom Ash said he was sorry."),
        ("The Quarle dock opened in 1911.|It has nine cranes.", "The Quarle dock has nine cranes."),
        (
            "The Quarle dock opened in 1911.|It is clear that dues rose.",
            "It is clear that dues rose.",
        ),
    ],
)
def test_a_name_is_resolved_only_where_that_is_safe(text, last):
    assert last_as_read(text) == last


@pytest.mark.parametrize(
    "text",
    [
        "Tom Voss runs the dock.|Mrs Voss was convicted.",
        "Tom Voss runs the dock.|Mrs. Voss was convicted.",
        "Mr Tom Voss runs the dock.|Ms Voss was convicted.",
        "Mia Voss runs the dock.|She is rich.|Mr Voss was convicted.",
        "Tom Voss runs the dock.|Anna Voss was convicted.",
        "Tom Voss met Anna Voss.|Voss was convicted.",
        "The agency launched Artemis I.|I visited the site.",
        "Tom Voss runs the dock.|A clerk wrote “he was convicted” on the file.",
    ],
)
def test_a_namesake_is_not_taken_for_the_person_named_before(text):
    assert last_as_read(text) == text.split("|")[-1]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("It shut last year.", "It shut in 2023."),
        ("It shut last month.", "It shut in December 2023."),
        ("It has been shut since three years ago.", "It has been shut since 2021."),
        ("Last year's deficit grew.", "2023's deficit grew."),
        ("It grew over the last year.", "It grew over the last year."),
        (
            'Last year he called it "the worst day last year".',
            'in 2023 he called it "the worst day last year".',
        ),
        ("He promised “no cuts next year”.", "He promised “no cuts next year”."),
        ("He promised 'no cuts next year'.", "He promised 'no cuts next year'."),
    ],
)
def test_relative_dates_count_from_the_given_day_outside_quotations(written, read):
    assert statement_of(Claim(written, date=DAY)) == read


def test_words_that_the_claim_quotes_are_read_as_they_stand_in_the_evidence():
    passage = Passage(Source(id="d", date=DAY), 0, "We sold the pier last year.")
    assert premise_of(passage, "They sold the pier.") == "We sold the pier in 2023."
    assert premise_of(passage, 'He wrote "we sold the pier last year".') == passage.text


def test_the_speaker_stands_in_for_the_first_person():
    claim = Claim("I voted for my plan after World War I ended.", speaker="Ann Lee")
    assert statement_of(claim) == "Ann Lee voted for Ann Lee's plan after World War I ended."


@pytest.mark.parametrize(
    "text",
    [
        'The mayor shouted "I never took the money".',
        "The mayor's words were “I sold my shares”.",
        "The mayor's words were ‘I sold my shares’.",
        "The mayor's words were “I sold my shares",
        "The mayor said, I never took the money.",
    ],
)
def test_the_first_person_in_someone_elses_words_is_not_the_speaker(text):
    assert annotate(Claim(text, speaker="Ann Lee")) == ()


PIECES = [
    "I ",
    "my ",
    "last year ",
    "“",
    "” ",
    '"',
    "Voss ",
    "Mrs ",
    "Tom Voss ",
    "he ",
    "\n",
    "won ",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), min_size=1, max_size=3)
)
def test_annotations_are_spans_of_the_text_that_do_not_overlap(sentences):
    sentences[-1] += "it."
    names = list(resolve_names(sentences))[-1]
    claim = Claim(sentences[-1], speaker="Ann Lee", date=DAY, names=names)
    edges = [edge for span in annotate(claim) for edge in (span.start, span.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(claim.text) for edge in edges)
    assert rendered(claim.text, annotate(claim), "{words}") == " ".join(claim.text.split())

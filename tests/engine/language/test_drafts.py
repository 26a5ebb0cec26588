"""What a draft's sentences stand for, and which of them may be passed over."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.text import rendered
from engine.language.draft_text import draft_paragraphs, is_furniture, may_be_opinion
from engine.language.references import resolve_references, second_query

READINGS = [
    ("Mia Voss leads the council.", "She is a Conservative.", "Mia Voss is a Conservative."),
    (
        "Quarle Council voted to close the lido.",
        "The vote was 7-4.",
        "Quarle Council's vote to close the lido was 7-4.",
    ),
    ("Fares rose in March 2024.", "Trips fell that month.", "Trips fell in March 2024."),
    ("Fares rose in 2024.", "Trips fell the following year.", "Trips fell in 2025."),
    (
        "Mia Voss said that the dock is safe.",
        "“It will not close this year.”",
        "Mia Voss said: “It will not close this year.”",
    ),
    ("The Audit Office looked at NASA.", "The agency is late.", "The agency is late."),
    ("Mia Voss voted no.", "The vote came at noon.", "The vote came at noon."),
    ("Dr Al Tarn left. We heard from Dr Ben Roke.", "He agreed.", "Ben Roke agreed."),
    ("Mia Voss met Ann Tarn.", "She is a Conservative.", "She is a Conservative."),
    ("Ilka Voss gave up hope.", "A boy was found in his cot.", "A boy was found in his cot."),
    ("Ilka Voss gave up. A boy was found.", "His leg was hurt.", "His leg was hurt."),
    ("Fares rose in 2021 and 2024.", "Trips fell that year.", "Trips fell that year."),
]


@pytest.mark.parametrize(("before", "sentence", "reading"), READINGS)
def test_a_sentence_is_read_with_what_the_draft_has_established(before, sentence, reading):
    *_, annotations = resolve_references([*before.replace(". ", ".\n").splitlines(), sentence])
    assert rendered(sentence, annotations) == reading


@given(st.lists(st.sampled_from([text for row in READINGS for text in row[:2]]), max_size=6))
def test_annotations_lie_apart_within_their_sentence(sentences):
    for sentence, annotations in zip(sentences, resolve_references(sentences), strict=True):
        edges = [0, *(edge for span in annotations for edge in (span.start, span.end))]
        assert [*edges, len(sentence)] == sorted([*edges, len(sentence)])


@pytest.mark.parametrize(
    ("sentence", "is_opinion"),
    [
        ("The council should be ashamed.", True),
        ("Sadly, it is the worst kind of building.", True),
        ("The Northgate library will close.", False),
        ("The rule will apply in Great Britain.", False),
        ("Drivers must carry a permit.", False),
        ("Residents argue that the council should pay.", False),
        ("She called it “a terrible waste of money”.", False),
    ],
)
def test_only_the_writers_own_judgement_may_be_an_opinion(sentence, is_opinion):
    assert may_be_opinion(sentence) is is_opinion


def test_a_headline_and_a_byline_stand_apart_and_a_wrapped_line_does_not():
    wrapped = (
        "The council voted on Monday to close the lido, which has stood on the front\nsince 1934."
    )
    draft = f"Lido to close this year\nBy Mia Voss\n{wrapped}"
    paragraphs = [draft[start:end] for start, end in draft_paragraphs(draft)]
    assert paragraphs == ["Lido to close this year", "By Mia Voss", wrapped]
    assert list(map(is_furniture, paragraphs)) == [False, True, False]


@pytest.mark.parametrize(
    ("sentence", "query"),
    [
        ("Tarn voted against.", "Boats came. Tarn voted against."),
        (
            "Most will leave the northern docks before winter storms begin.",
            "Boats came. Most will leave the northern docks before winter storms begin.",
        ),
        (
            "The dock hired a safety officer in August 2005, Ann Tarn said.",
            "The dock hired a safety officer in August 2005.",
        ),
        ("The Quarle dock handled 4,100 cargo ships in the year to March 2024.", ""),
    ],
)
def test_a_sentence_whose_own_words_may_miss_its_evidence_has_a_second_query(sentence, query):
    assert second_query(sentence, "Boats came.") == query

"""A draft's sentence is held to its source's exact words, on the real models."""

import pytest

from engine.decompose.drafts import sort_sentences
from engine.domain.drafts import DraftScope

SOURCE = (
    "The Harbour Safety Board met on 4 May 2024. Its chair, Ilka Vossberg, told members: "
    '"We will not close the north pier this summer." The pier had 214,300 visitors in 2023.'
)


@pytest.mark.parametrize(
    ("sentence", "written", "source"),
    [
        ("Ilka Vosberg chairs the Harbour Safety Board.", "Vosberg", "Vossberg"),
        ("Ilka Vossberg is the chair of the Harbour Safety Panel.", "Panel", "Board"),
        ('Ilka Vossberg said: "We will never close the north pier this summer."', "never", "not"),
    ],
)
def test_a_slip_is_refuted_word_against_word(judge, sentence, written, source):
    result = judge(sentence, SOURCE, draft=DraftScope())
    (difference,) = {item.difference for item in result.evidence} - {None}
    assert result.verdict == "refuted"
    assert (difference.written.marked, difference.source.marked) == (written, source)


def test_an_exact_quotation_is_supported(judge):
    sentence = 'Ilka Vossberg said: "We will not close the north pier this summer."'
    assert judge(sentence, SOURCE, draft=DraftScope()).verdict == "supported"


def test_a_vague_sentence_that_fits_one_vote_and_not_another_is_not_refuted(judge):
    minutes = "The vote on the pier was 6-1.", "Later, the vote on the lido was 4-3."
    result = judge("The vote was 6-1.", *minutes, draft=DraftScope())
    assert result.verdict == "not_enough_evidence"
    assert any("Correct its reading" in note for note in result.notes)


def test_only_plain_opinion_and_questions_are_passed_over(models):
    draft = (
        "She is a Conservative. The Northgate library will close. “It is a shame,” she said. "
        "Frankly, the council should be ashamed. Who will pay?"
    )
    sentences = sort_sentences(draft, None, models.embedder, models.settings.weights)
    assert [one.kind for one in sentences] == ["claim", "claim", "claim", "opinion", "question"]

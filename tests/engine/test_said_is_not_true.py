"""The shipped weights, on what people say and on sources that change."""

import datetime as dt

import pytest

from engine.domain.documents import Trust
from engine.ingest.requests import CheckRequest, build_claim

DEBATE = """HOST: What about the pier, Ms Voss?

MIA VOSS: I voted against selling the pier. My opponent took money from the dredging firm.

HOST: And you, Mr Smit?

JAN SMIT: I never met the minister. Fish stocks have halved."""


@pytest.fixture
def check(checker):
    return lambda claim: checker.check(build_claim(CheckRequest(claim, [DEBATE]))).result


@pytest.mark.parametrize(
    "claim",
    [
        "Jan Smit took money from the dredging firm.",
        "Jan Smit met the minister.",
        "Fish stocks have halved.",
        "Mia Voss said that fish stocks have halved.",
    ],
)
def test_accusations_denials_and_others_words_support_nothing(check, claim):
    assert check(claim).verdict != "supported"


def test_the_result_says_who_said_what(check):
    result = check("Fish stocks have halved.")
    assert result.verdict == "not_enough_evidence"
    assert result.notes[0] == "Jan Smit said: “Fish stocks have halved.”"
    assert not any(quote.counted for quote in result.evidence if quote.stance != "neutral")


def test_a_speaker_is_a_source_for_their_own_acts_and_words(check):
    own = check("Mia Voss voted against selling the pier.")
    assert (own.verdict, "according to Mia Voss" in own.notes[0]) == ("supported", True)
    assert check("Jan Smit said that fish stocks have halved.").verdict == "supported"


def test_a_primary_speech_is_no_more_than_a_speech(judge):
    speech = {"text": "Crime has halved.", "speaker": "Mia Voss", "trust": Trust.PRIMARY}
    assert judge("Crime has halved.", speech).verdict == "not_enough_evidence"


def test_a_later_now_does_not_overrule_a_primary_source(judge):
    notice = {"text": "The pier is closed.", "title": "Notice", "trust": Trust.PRIMARY}
    post = {"text": "The pier is now open.", "title": "A blog", "date": dt.date(2024, 6, 1)}
    result = judge("The pier is closed.", notice | {"date": dt.date(2024, 5, 1)}, post)
    assert result.verdict == "conflicting"


def test_a_limit_is_not_a_bound(judge):
    result = judge("Children under 16 travel free.", "Children under 11 travel free.")
    assert result.verdict != "supported"


def test_evidence_in_capitals_reads_the_same(judge):
    claim, evidence = "The council sold the Quarle pier.", "The council kept the Quarle pier."
    assert judge(claim, evidence.upper()).probabilities == judge(claim, evidence).probabilities

import pytest

from engine.explain.notes import VETOES


@pytest.mark.parametrize(
    ("query", "evidence"),
    [
        ("what is the population of ohio", "The population of Ohio is 11.8 million."),
        ("average cost of solar panels", "The average cost of solar panels is £6,000."),
        ("define lupus", "The pier reopened in May."),
    ],
)
def test_a_search_query_gets_no_verdict_and_is_asked_for_a_statement(judge, query, evidence):
    result = judge(query, evidence)
    assert result.verdict == "not_enough_evidence"
    assert list(result.notes) == [VETOES["question"]]


def test_a_claim_typed_like_a_query_is_judged(judge):
    assert judge("smoking causes cancer", "Smoking causes cancer.").verdict == "supported"

"""The switches and weights of a check."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """The weights were tuned on the train splits of check-covid, fever and fool-me-twice."""

    split: bool = True
    ask: bool = True
    # For a longer claim that stays whole, a question is slow to write and mostly clumsy.
    longest_asked: int = 16
    # A question's share of the query. Statements alone search best, so the questions are written
    # while the search runs.
    question_share: float = 0.0
    keyword: float = 0.025
    relevance: float = 0.8
    utility: float = 0.2
    novelty: float = 0.05
    candidates: int = 20
    candidates_for_the_claim: int = 50
    kept: int = 5
    kept_for_a_part: int = 3
    kept_of_given: int = 8
    read_first: int = 2
    read_together: int = 3
    # The chance at which one passage settles the claim.
    settled: float = 0.85
    # How far below the best a passage may score and still be read: when searched for, when the
    # claim is settled already, and with others where it was given.
    greatest_lag: float = 0.055
    rival_lag: float = 0.03
    greatest_given_lag: float = 0.09
    second_search: bool = True

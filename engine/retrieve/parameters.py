"""The weights and sizes of a search."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RetrievalParameters:
    """The weights and sizes, tuned on the train splits of check-covid, fever and fool-me-twice."""

    keyword: float = 0.025
    coverage: float = 0.12  # Tuned on newsroom-train.
    relevance: float = 0.8
    utility: float = 0.2
    novelty: float = 0.05
    candidates: int = 20
    candidates_for_the_claim: int = 50
    kept: int = 5
    kept_for_a_part: int = 3
    kept_of_given: int = 8
    turns_of_given: int = 24
    read_together: int = 3
    # How far below the best a passage may score: to be kept, and if given to be read with others.
    greatest_gap: float = 0.075
    greatest_given_gap: float = 0.13

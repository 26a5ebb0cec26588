"""The switches and weights of a check."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    """The weights were tuned on the train splits of check-covid, fever and fool-me-twice."""

    split: bool = True
    ask: bool = True
    question_share: float = 0.2
    keyword: float = 0.025
    relevance: float = 0.8
    utility: float = 0.2
    novelty: float = 0.05
    candidates: int = 20
    kept: int = 5
    kept_for_a_part: int = 3
    kept_of_given: int = 8
    read_together: int = 3
    # A library passage this far below the best is not worth a reading.
    greatest_lag: float = 0.06

"""The verdicts on a claim, and the stances that a passage can take."""

from enum import StrEnum


class Verdict(StrEnum):
    """A claim's or a part's verdict, in the order of the models' outputs."""

    SUPPORTED = "supported"
    REFUTED = "refuted"
    NOT_ENOUGH_EVIDENCE = "not_enough_evidence"
    CONFLICTING = "conflicting"


class Stance(StrEnum):
    """What one passage says of one statement, in the order of the models' outputs."""

    SUPPORTS = "supports"
    REFUTES = "refutes"
    NEUTRAL = "neutral"


class ReasonerChoice(StrEnum):
    """Which reasoner the user wants to decide."""

    AUTO = "auto"
    GAT = "gat"
    VIB = "vib"


VERDICTS = tuple(Verdict)
STANCES = tuple(Stance)
# The sides for which each verdict needs a quote.
SIDES = dict(zip(VERDICTS, (STANCES[:1], STANCES[1:2], (), STANCES[:2]), strict=True))

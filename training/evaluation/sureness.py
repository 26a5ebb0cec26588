"""What counts as a sure verdict. The retraining gate needs this, and not scikit-learn."""

from engine.domain.verdicts import Verdict

SURE = 0.8
DECIDING = (Verdict.SUPPORTED, Verdict.REFUTED)


def is_sure(verdict: str, confidence: float) -> bool:
    """Whether a verdict takes a side, and with high confidence."""
    return verdict in DECIDING and confidence >= SURE

"""How verdicts and stances are worded, on the page and in the terminal."""

from engine.result import Result
from engine.types import Stance, Verdict

VERDICT_WORDS = {
    Verdict.SUPPORTED: "Supported",
    Verdict.REFUTED: "Refuted",
    Verdict.NOT_ENOUGH_EVIDENCE: "Not enough evidence",
    Verdict.CONFLICTING: "Conflicting",
}
VERDICT_MEANINGS = {
    Verdict.SUPPORTED: "The evidence bears out the claim.",
    Verdict.REFUTED: "The evidence contradicts the claim, or a part of it.",
    Verdict.NOT_ENOUGH_EVIDENCE: "The evidence does not settle this. That does not make it false.",
    Verdict.CONFLICTING: "The sources disagree. Both sides are below.",
}
VERDICT_MARKS = dict(zip(Verdict, "✓✕?⇄", strict=True))
STANCE_WORDS = {
    Stance.SUPPORTS: "Supports",
    Stance.REFUTES: "Refutes",
    Stance.NEUTRAL: "Does not decide",
}
STANCE_MARKS = dict(zip(Stance, "✓✕–", strict=True))
SENTENCE_WORDS = {
    "opinion": "Opinion",
    "question": "Question",
    "foreign": "Not in English",
    "other": "Nothing to check",
}
RATINGS = ("True", "Mostly true", "Misleading", "Missing context", "Unproven", "Outdated", "False")


def percent(chance: float) -> str:
    """Never 100%: no reading of evidence is certain."""
    return f"{min(99, round(chance * 100))}%"


def decided_by(result: Result) -> str:
    model = f"{VERDICT_WORDS[result.verdict].lower()}, at {percent(result.confidence)} confidence"
    if not (flag := result.flag):
        return f"A model decided this ({model}), and no person has confirmed it."
    who = flag.made_by or "A person"
    if flag.verdict is result.verdict:
        return f"{who} confirmed the model's verdict ({model})."
    return f"{who} decided this, and corrected the model's verdict ({model})."

"""How verdicts and stances are worded, on the page and in the terminal."""

import re
from collections.abc import Iterable
from dataclasses import replace

from engine.domain.flags import Flag, ReviewStep
from engine.domain.result import Result
from engine.domain.stories import Story, StoryClaim
from engine.domain.text import Annotation, rendered
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import SIDES, Stance, Verdict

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
WORKED_OUT, CORRECTION = "worked out by factdesk", "What the figures show"
SENTENCE_WORDS = {
    "opinion": "Opinion",
    "question": "Question",
    "foreign": "Not in English",
    "other": "Nothing to check",
    "claim": "Not checked",
    "selection": "Not checked",
}
ROLE_WORDS = {
    "lookalike": "is much like the draft. Until you say whether it is a source or a copy, it can "
    "refute and cannot support.",
    "copy": "is a copy of the draft, so it is no evidence.",
    "draft": "has the very words of the draft or an earlier version, so it is no evidence.",
}
RATINGS = ("True", "Mostly true", "Misleading", "Missing context", "Unproven", "Outdated", "False")
# Ratings that say the opposite of a verdict.
OPPOSITES = {
    Verdict.SUPPORTED: re.compile(
        r"false|untrue|not true|incorrect|inaccurate|wrong|fake|hoax|fabricated|refuted"
        r"|pants on fire"
    ),
    Verdict.REFUTED: re.compile(r"true|correct|accurate|confirmed|verified|supported"),
}
DEGREE = re.compile(r"^(?:mostly|largely|entirely|completely) |\W+$")


def percent(chance: float) -> str:
    """A chance as a percentage, at most 99%: no reading of evidence is certain."""
    return f"{min(99, round(chance * 100))}%"


def annotated(text: str, annotations: Iterable[Annotation]) -> str:
    """The words as they were written, each annotated span followed by what it stands for."""
    trimmed = [replace(span, meaning=span.meaning.strip()) for span in annotations]
    return rendered(text, trimmed, "{words} [{meaning}]")


def cited(item: Evidence) -> str:
    """A quote in quotation marks, or a working without them and named as factdesk's own."""
    return f"{item.text} ({WORKED_OUT})" if item.is_computed else f"“{item.text}”"


def lead_quotes(result: Result) -> list[Evidence]:
    """The weightiest evidence for each side that the model's verdict takes, or else of all."""
    counted = sorted((item for item in result.evidence if item.counted), key=lambda e: -e.weight)
    sided = ([item for item in counted if item.stance is side] for side in SIDES[result.verdict])
    return [quotes[0] for quotes in sided if quotes] or counted[:1]


def working_lines(working: Evidence, stance: Stance | None = None) -> list[str]:
    """A working in plain text, with its correction where it refutes. `stance` is on one part."""
    stance = stance or working.stance
    lines = [f"{STANCE_WORDS[stance]}, {WORKED_OUT}: {working.text}"]
    if working.correction and stance is Stance.REFUTES:
        lines.append(f"{CORRECTION}: {working.correction}")
    return lines


def contradicts(rating: str, verdict: Verdict) -> bool:
    """Whether publishing the rating would say the opposite of the verdict."""
    opposite = OPPOSITES.get(verdict)
    return bool(opposite and opposite.fullmatch(DEGREE.sub("", rating.lower())))


def rating_of(flag: Flag | None) -> str:
    """The rating to show and publish. A stored one that contradicts its verdict is passed over."""
    return "" if not flag or contradicts(flag.rating, flag.verdict) else flag.rating


def note_of(flag: Flag | None) -> str:
    """The flag's note, with its author's name if that is not the flag's maker."""
    if not flag:
        return ""
    return f"{flag.note_by} noted: {flag.note}" if flag.note_by else flag.note


def decision_words(result: Result, step: ReviewStep) -> str:
    """One decision as a sentence: who made it, and what it was."""
    who = step.made_by or "A person"
    where = f" This was done on check {step.from_check}." if step.from_check else ""
    if not (flag := step.flag):
        return f"{who} withdrew the flag.{where}"
    if step.action == "restored":
        did = "brought back"
    else:
        did = "confirmed" if flag.verdict is result.verdict else "corrected it to"
    rated = f", rated “{flag.rating}”" if flag.rating else ""
    noted = f" Note: {note_of(flag)}" if flag.note else ""
    return f"{who} {did} {VERDICT_WORDS[flag.verdict]}{rated}.{where}{noted}"


def decided_by(result: Result) -> str:
    """A sentence that says whether the model or a person decided the verdict."""
    model = f"{VERDICT_WORDS[result.verdict].lower()}, at {percent(result.confidence)} confidence"
    if not (flag := result.flag):
        return f"A model decided this ({model}), and no person has confirmed it."
    who = flag.made_by or "A person"
    if result.decided_in:
        return f"{who} decided this in an earlier check on the same evidence (model: {model})."
    if flag.verdict is result.verdict:
        return f"{who} confirmed the model's verdict ({model})."
    return f"{who} decided this, and corrected the model's verdict ({model})."


def who(name: str) -> str:
    """A person within a sentence. On a desk without accounts nobody has a name."""
    return name or "a person"


def signed_by(claim: StoryClaim) -> str:
    """Who has signed a claim off."""
    names = " and ".join(filter(None, (signed.made_by for signed in claim.sign_offs)))
    return f"Signed off by {names}" if names else "Signed off"


def progress_words(story: Story) -> str:
    """How far a story's checks and sign-offs have got, and what was found."""
    progress = story.progress
    if not progress.total:
        return "no claims"
    waiting = progress.due + progress.stopped
    done = [f"{progress.total - waiting} of {progress.total} checked"] if waiting else []
    found = [
        f"{n} {VERDICT_WORDS[verdict].lower()}" for verdict, n in progress.verdicts.items() if n
    ]
    signed = f"{progress.open} of {progress.total} open" if progress.open else "all signed off"
    return ", ".join([*done, *found, signed])

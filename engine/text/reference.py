"""Works out whom a passage is about, when it says only "she" or gives only a surname."""

import re
from dataclasses import replace

from engine.text.passages import split_evidence
from engine.text.words import content_words, names, stems
from engine.types import Claim, Passage

OPENS_WITH_PRONOUN = re.compile(
    r"(?:[^,.]{0,60}, )?"
    r"(?:he|she|his|her|its|it(?! is \w+ (?:that|whether)))\b",
    re.I,
)
OPENS_WITH_NOUN = re.compile(r"The ([a-z]+) (?!(?:of|in|at|for|from)\b)[a-z]")


def with_subject(claim: Claim) -> Claim:
    """Only for one short, untitled excerpt: with more text, "she" may be someone named there."""
    if len(claim.evidence) != 1 or claim.pictures:
        return claim
    (excerpt,) = claim.evidence
    if excerpt.title or excerpt.question or len(split_evidence(excerpt)) != 1:
        return claim
    subject = implied_subject(claim.text, excerpt.text.strip())
    return replace(claim, evidence=(replace(excerpt, about=subject),)) if subject else claim


def implied_subject(claim: str, excerpt: str) -> str:
    subject = next(iter(names(claim)), "")
    if not subject or stems(subject) <= stems(excerpt):
        return ""
    # A name that shares a word with the subject, and has another, is a namesake.
    alike = {name for name in names(excerpt) if stems(name) & stems(subject)}
    if alike:
        return subject if alike == {subject.split()[-1]} and f"The {subject}" not in claim else ""
    noun = OPENS_WITH_NOUN.match(excerpt)
    points_back = OPENS_WITH_PRONOUN.match(excerpt) or (noun and stems(noun[1]) <= stems(claim))
    return subject if points_back and claim.startswith(subject) else ""


def is_about_another(statement: str, passage: Passage) -> bool:
    """A search brings up any "he" who did the same. With no name near, he could be anyone."""
    if not OPENS_WITH_PRONOUN.match(passage.text):
        return False
    named = stems(" ".join(names(statement) or content_words(statement)[:2]))
    return not named & stems(f"{passage.before} {passage.headed_text} {passage.after}")

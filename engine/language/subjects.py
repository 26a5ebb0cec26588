"""Works out whom a passage is about, when it says only "she" or gives only a surname."""

import re
from dataclasses import replace

from engine.domain.claims import Claim
from engine.domain.documents import Passage
from engine.domain.text import rendered
from engine.language.passages import split_evidence
from engine.language.pronouns import OPENS_WITH_PRONOUN
from engine.language.words import content_words, names, stems

OPENS_WITH_NOUN = re.compile(r"The ([a-z]+) (?!(?:of|in|at|for|from)\b)[a-z]")


def given_passages(claim: Claim) -> list[Passage]:
    """The passages of a claim's own evidence, with the subject that a lone excerpt only implies.

    With a title or more text, "she" may be someone who is named there.
    """
    passages = [passage for document in claim.evidence for passage in split_evidence(document)]
    if len(claim.evidence) != 1 or len(passages) != 1 or claim.pictures or passages[0].heading:
        return passages
    subject = implied_subject(rendered(claim.text, claim.names), passages[0].text)
    return [replace(passages[0], about=subject)]


def implied_subject(claim: str, excerpt: str) -> str:
    """The claim's subject, if the excerpt only points back to it and names no other."""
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
    """Whether a passage opens with a pronoun and names the statement's subject nowhere near.

    A search brings up any "he" who did the same.
    """
    if not OPENS_WITH_PRONOUN.match(passage.text):
        return False
    named = stems(" ".join(names(statement) or content_words(statement)[:2]))
    return not named & stems(passage.with_surroundings)

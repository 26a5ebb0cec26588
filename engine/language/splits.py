"""What makes a split of a claim acceptable, in the training data and in use."""

import re
from collections.abc import Sequence

from engine.language.pronouns import PRONOUN
from engine.language.words import coverage, is_negated, name_stems, names, stems

MAX_PARTS = 5
SPLIT_PROMPT, ASK_PROMPT = "Split into facts: ", "Ask for the fact: "
SEPARATOR, ONE_PART = " | ", "one"

JOINT = re.compile(
    r"\b(?:and|but|while|whereas|which|who|although|though|yet|as well as)\b"
    r"|[,;] |[a-z\d][.!] [A-Z]"
)
# Words that a part may need in order to stand as a sentence, and that claim nothing.
LINKING = stems("located called named known based happened occurred one")
JOINING = stems("well addition including despite since after before having")


def split_points(claim: str) -> int:
    """Counts the places where a claim might divide. With none, no model is asked to split it."""
    return len(JOINT.findall(claim))


def adds_nothing(claim: str, statement: str) -> bool:
    """Whether a statement has no word or negation that its claim lacks, and no name once more."""
    if any(statement.count(name) > claim.count(name) > 0 for name in names(statement)):
        return False
    return stems(statement) - LINKING <= stems(claim) and is_negated(statement) <= is_negated(claim)


def keeps_subject(claim: str, statement: str) -> bool:
    """Whether a statement opens with a pronoun only if its claim does."""
    return not PRONOUN.match(statement) or bool(PRONOUN.match(claim))


def covers(claim: str, statements: Sequence[str]) -> bool:
    """Whether the statements have the claim's names, its negation and nearly all its words."""
    together = " ".join(statements)
    return (
        name_stems(claim) - JOINING <= stems(together)
        and is_negated(claim) == is_negated(together)
        and coverage(claim, f"{together} {' '.join(JOINING)}") >= 0.9
    )


def tidy(claim: str, statements: Sequence[str]) -> list[str]:
    """Drops the statements that invent something, lose their subject or repeat another."""
    faithful = [
        statement
        for statement in statements
        if len(stems(statement)) >= 2
        and adds_nothing(claim, statement)
        and keeps_subject(claim, statement)
    ]
    said = [stems(statement) - LINKING for statement in faithful]
    return [
        statement[0].upper() + statement[1:]
        for place, statement in enumerate(faithful)
        if said[place] not in said[:place] and not any(said[place] < other for other in said)
    ]


def is_whole_split(claim: str, statements: Sequence[str]) -> bool:
    """Whether the statements divide the claim.

    A part that is nearly all of a long claim makes nothing easier to check.
    """
    is_long = len(stems(claim)) >= 9
    trivial = is_long and any(coverage(claim, statement) > 0.85 for statement in statements)
    return 2 <= len(statements) <= MAX_PARTS and not trivial and covers(claim, statements)

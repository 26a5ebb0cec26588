"""Words a statement and its evidence as the pair encoder reads them, in training and in use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.types import Claim, Passage
from engine.values.compare import Comparison, compare, with_remarks
from engine.values.dates import anchor_dates

JOINT_WORDS = 300
# After a name, as in "Elizabeth I", it is a numeral.
FIRST_PERSON = re.compile(
    r"(?P<name>\b(?!(?:And|But|When|If|As|So)\b)[A-Z]\w+ I\b)"
    r"|\bI(?= [a-z])|\b[Mm]y(?= [a-z])"
)


@dataclass(frozen=True)
class Pair:
    premise: str
    statement: str
    comparisons: tuple[Comparison, ...] = ()


def standalone(claim: Claim) -> str:
    """The claim with "I" and "last year" spelled out from its speaker and date."""
    text = anchor_dates(" ".join(claim.text.split()), claim.date)
    is_reported = re.search(r"\b(?:said|says|wrote|told|tweeted)\b", text)
    if not claim.speaker or is_reported:
        return text
    return FIRST_PERSON.sub(
        lambda word: word["name"] or claim.speaker + ("" if word[0] == "I" else "'s"), text
    )


def make_pair(statement: str, passages: Sequence[Passage]) -> Pair:
    """Passages of one document are read in its order, and a heading is not repeated."""
    documents = list(dict.fromkeys(passage.document.id for passage in passages))
    pieces, heading = [], ""
    for passage in sorted(passages, key=lambda one: (documents.index(one.document.id), one.start)):
        if passage.heading != heading:
            pieces.append(heading := passage.heading)
        pieces.append(anchor_dates(passage.text, passage.document.date))
    premise = " ".join(" ".join(pieces).split())
    comparisons = compare(statement, premise)
    return Pair(with_remarks(premise, comparisons), statement, tuple(comparisons))


def read_together(ranked: Sequence[Passage]) -> list[Passage]:
    """The best passages that fit into one joint reading."""
    together: list[Passage] = []
    room = JOINT_WORDS
    for passage in ranked:
        if (length := max(len(passage.text.split()), len(passage.headed_text) // 10)) <= room:
            together.append(passage)
            room -= length
    return together or list(ranked[:1])

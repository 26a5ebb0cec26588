"""Words a statement and its evidence as the pair encoder reads them, in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.domain.documents import Passage
from engine.domain.raised_marks import with_plain_powers
from engine.language.annotations import premise_of, readable
from engine.language.compare import Comparison, compare, with_remarks
from engine.language.passages import lead_in

JOINT_WORDS = 300


@dataclass(frozen=True)
class Pair:
    """What the encoder reads. The premise has a remark after each figure that was compared."""

    premise: str
    statement: str
    comparisons: tuple[Comparison, ...] = ()


def make_pair(statement: str, passages: Sequence[Passage]) -> Pair:
    """Joins passages into one premise: a document's in its order, with its heading once."""
    documents = list(dict.fromkeys(passage.source.id for passage in passages))
    pieces, heading, lead = [], "", ""
    for passage in sorted(passages, key=lambda item: (documents.index(item.source.id), item.start)):
        if passage.heading != heading:
            pieces.append(readable(heading := passage.heading, statement))
        if lead_in(passage) != lead:
            pieces.append(readable(lead := lead_in(passage), statement))
        said = premise_of(passage, statement)
        # With "said" before them, the model doubts even the plain facts of a mail or a speech.
        pieces.append(f"{passage.said_by}: {said}" if passage.said_by and said else said)
    return _compared(statement, " ".join(" ".join(pieces).split()))


@lru_cache(256)  # The text and the figures of a pair are read one after the other.
def _compared(statement: str, premise: str) -> Pair:
    comparisons = compare(statement, premise)
    premise = with_remarks(premise, comparisons)
    return Pair(with_plain_powers(premise), with_plain_powers(statement), tuple(comparisons))


def read_together(ranked: Sequence[Passage]) -> list[Passage]:
    """The best passages that fit into one joint reading."""
    together: list[Passage] = []
    room = JOINT_WORDS
    for passage in ranked:
        if (length := max(len(passage.text.split()), len(passage.headed_text) // 10)) <= room:
            together.append(passage)
            room -= length
    return together or list(ranked[:1])

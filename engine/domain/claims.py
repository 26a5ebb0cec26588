"""A claim as it is checked, and its parts."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.domain.documents import Document, Passage, Source
from engine.domain.drafts import DraftScope
from engine.domain.errors import FactdeskError
from engine.domain.pictures import Picture
from engine.domain.text import Annotation

MAX_CLAIM_CHARACTERS = 1500
MAX_EVIDENCE_CHARACTERS = 1_000_000
MAX_PICTURES = 20


@dataclass(frozen=True)
class Claim:
    """A statement in its maker's words, with all that it is to be judged on.

    One with evidence is judged on that alone, unless `use_library` is set. `left_out` holds the
    texts of passages to pass over, and `only_earlier` passes over all whose date may be after
    `date`. A sentence of a `draft` has `names`, which say what its words stand for there, and a
    check from before stories has its whole `article`. `unread` names what it came with that was of
    no use. `originals` are the bytes of its evidence's files, by their digests.
    """

    text: str
    evidence: tuple[Document, ...] = ()
    speaker: str = ""
    date: dt.date | None = None
    use_library: bool = False
    pictures: tuple[Picture, ...] = ()
    collection: str = ""
    only_earlier: bool = False
    left_out: tuple[str, ...] = ()
    draft: DraftScope | None = None
    article: str = ""
    names: tuple[Annotation, ...] = ()
    unread: tuple[str, ...] = ()
    stays_offline: bool = False
    originals: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not any(character.isalnum() for character in self.text):
            raise FactdeskError("The claim is empty: give the statement that you want checked.")
        if len(self.text) > MAX_CLAIM_CHARACTERS:
            raise FactdeskError(
                f"The claim has {len(self.text):,} characters and the limit is "
                f"{MAX_CLAIM_CHARACTERS:,}: check it a sentence or two at a time."
            )
        blocks = (block for item in self.evidence for block in item.blocks)
        sampled = sum(len(block.text) for block in blocks if block.is_big_table)
        size = sum(len(item.text) for item in self.evidence) - sampled
        if size > MAX_EVIDENCE_CHARACTERS:
            raise FactdeskError(
                f"The evidence has {size:,} characters and the limit is "
                f"{MAX_EVIDENCE_CHARACTERS:,}: add it to the library instead."
            )
        if len(self.pictures) > MAX_PICTURES:
            raise FactdeskError(f"A check takes {MAX_PICTURES} pictures at most.")
        if self.only_earlier and not self.date:
            raise FactdeskError("To leave out later evidence, give the claim's date.")

    @property
    def searches_library(self) -> bool:
        """Whether the library, and any online source, is asked about it."""
        return self.use_library or not (self.evidence or self.pictures)

    def precedes(self, source: Source) -> bool:
        """Whether the source was published after the claim was made, for certain."""
        return bool(source.date and self.date and source.date > self.date)

    def admits(self, passage: Passage) -> bool:
        """Whether the passage may stand as evidence. A fact-check repeats what it debunks."""
        period = passage.source.period
        may_be_later = period and self.date and period.last > self.date
        draft = self.draft or DraftScope()
        return not (
            passage.source.kind == "fact_check"
            or passage.source.id in (*draft.copies, *draft.lookalikes)
            or passage.text in self.left_out
            or (self.only_earlier and may_be_later)
        )


@dataclass(frozen=True)
class Part:
    """One fact of a claim: the statement to judge, and the question that it answers."""

    question: str
    statement: str

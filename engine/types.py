"""The values that go between the steps of a check."""

import datetime as dt
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from engine.errors import FactdeskError
from engine.pictures.picture import Box, Picture

MAX_CLAIM_CHARACTERS = 1500
MAX_EVIDENCE_CHARACTERS = 1_000_000
MAX_PICTURES = 20
HEADING_CHARACTERS = 400


class Verdict(StrEnum):
    """In the order of the models' outputs. A stance is one of the first three."""

    SUPPORTED = "supported"
    REFUTED = "refuted"
    NOT_ENOUGH_EVIDENCE = "not_enough_evidence"
    CONFLICTING = "conflicting"


class Stance(StrEnum):
    SUPPORTS = "supports"
    REFUTES = "refutes"
    NEUTRAL = "neutral"


class ReasonerChoice(StrEnum):
    AUTO = "auto"
    GAT = "gat"
    VIB = "vib"


class Trust(StrEnum):
    ORDINARY = "ordinary"
    PRIMARY = "primary"
    UNRELIABLE = "unreliable"


VERDICTS = tuple(Verdict)
STANCES = tuple(Stance)
DocumentKind = Literal["text", "fact_check"]
PictureKind = Literal["picture_content", "picture_copy", "picture_metadata"]
EvidenceKind = Literal["text", "picture_text", "picture_caption", PictureKind]


@dataclass(frozen=True)
class Mark:
    """Where a document's text stands in its file, from `start` up to the next mark."""

    start: int
    place: str = ""
    box: Box | None = None
    is_row: bool = False


@dataclass(frozen=True, kw_only=True)
class Source:
    """What is known of a document besides its text.

    `about` is its subject, if only implied. `name` is its file's, `picture` the digest of the
    picture that it tells of, and `rating` a fact-check's ruling.
    """

    id: str
    title: str = ""
    question: str = ""
    url: str = ""
    publisher: str = ""
    date: dt.date | None = None
    kind: DocumentKind | PictureKind = "text"
    sample: bool = False
    about: str = ""
    name: str = ""
    picture: str = ""
    rating: str = ""
    trust: Trust = Trust.ORDINARY
    collection: str = ""
    fetched_at: dt.datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Document(Source):
    text: str
    marks: tuple[Mark, ...] = field(default=(), hash=False)


@dataclass(frozen=True)
class Passage:
    """A verbatim span of a document, with the text on either side of it."""

    document: Source
    start: int
    text: str
    before: str = ""
    after: str = ""
    place: str = ""
    boxes: tuple[Box, ...] = ()

    @property
    def kind(self) -> EvidenceKind:
        source = self.document
        if source.kind != "text" and source.kind != "fact_check":
            return source.kind
        return "picture_text" if self.boxes else "picture_caption" if source.picture else "text"

    @property
    def heading(self) -> str:
        """What a reader knows before the passage: its title, and the question it answers."""
        title = (self.document.title or self.document.about).strip()[:HEADING_CHARACTERS]
        question = self.document.question.strip()[:HEADING_CHARACTERS]
        title += "." if title and title[-1] not in ".?!" else ""
        question += "?" if question and question[-1] not in ".?!" else ""
        return f"{title} {question}".strip()

    @property
    def headed_text(self) -> str:
        return f"{self.heading} {self.text}".lstrip()


@dataclass(frozen=True)
class Claim:
    """A claim with evidence is judged on that alone, unless `use_library` is set.

    `left_out` holds the texts of passages to pass over, `only_earlier` passes over all that was
    published after `date`, and `article` is the text that the claim was taken from. `unread`
    names the parts of its files that gave no text. One that `stays_offline` goes to no source.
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
    article: str = ""
    unread: tuple[str, ...] = ()
    stays_offline: bool = False

    def __post_init__(self) -> None:
        if not any(character.isalnum() for character in self.text):
            raise FactdeskError("The claim is empty: give the statement that you want checked.")
        if len(self.text) > MAX_CLAIM_CHARACTERS:
            raise FactdeskError(
                f"The claim has {len(self.text):,} characters and the limit is "
                f"{MAX_CLAIM_CHARACTERS:,}: check it a sentence or two at a time."
            )
        if (size := sum(len(item.text) for item in self.evidence)) > MAX_EVIDENCE_CHARACTERS:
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
        return self.use_library or not (self.evidence or self.pictures)


@dataclass(frozen=True)
class Part:
    question: str
    statement: str

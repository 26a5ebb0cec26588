"""Documents, and the passages that are cut from them."""

import datetime as dt
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal

from engine.domain.blocks import Block, StorableBlock, text_of
from engine.domain.date_spans import DatePrecision, DateSpan
from engine.domain.locations import NOWHERE, Location

HEADING_CHARACTERS = 400
DocumentKind = Literal["text", "fact_check"]
PictureKind = Literal["picture_content", "picture_copy", "picture_metadata"]
EvidenceKind = Literal["text", "picture_text", "picture_caption", "computed", PictureKind]


class Trust(StrEnum):
    """How far the user trusts a document."""

    ORDINARY = "ordinary"
    PRIMARY = "primary"
    UNRELIABLE = "unreliable"


@dataclass(frozen=True, kw_only=True)
class Source:
    """A document's details.

    `name` is its file's, `picture` the digest of the picture that it tells of, `question` what it
    answers, `rating` a fact-check's ruling, and `speaker` who gave a speech. Where only the month
    or year is known, `date_precision` says so, and `date` is its first day.
    """

    id: str
    title: str = ""
    question: str = ""
    url: str = ""
    publisher: str = ""
    date: dt.date | None = None
    kind: DocumentKind | PictureKind = "text"
    sample: bool = False
    name: str = ""
    picture: str = ""
    rating: str = ""
    trust: Trust = Trust.ORDINARY
    collection: str = ""
    fetched_at: dt.datetime | None = None
    speaker: str = ""
    date_precision: DatePrecision = "day"

    @property
    def period(self) -> DateSpan | None:
        """The day, month or year in which it was published."""
        return DateSpan(self.date, self.date_precision) if self.date else None


@dataclass(frozen=True, kw_only=True)
class Document(Source):
    """A document's details and blocks.

    `original` is the digest of its file, `parent` the id of the e-mail that it is attached to, and
    `versions` the numbers of those that it has replaced in the library. `notes` are sentences on
    what could not be read with confidence.
    """

    blocks: tuple[StorableBlock, ...] = field(hash=False)
    original: str = ""
    parent: str = ""
    versions: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def plain(cls, text: str, **details: Any) -> "Document":
        """A document of text that has no structure but its paragraphs."""
        return cls(blocks=(Block(text),), **details)

    @cached_property
    def text(self) -> str:
        """All its words, as they stand."""
        return text_of(self.blocks)

    @property
    def has_tables(self) -> bool:
        """Whether any block is a table."""
        return any(block.kind == "table" for block in self.blocks)

    @cached_property
    def source(self) -> Source:
        """Its details alone."""
        return Source(**{detail.name: getattr(self, detail.name) for detail in fields(Source)})


@dataclass(frozen=True)
class Passage:
    """Whole sentences of one block, verbatim, with what a reader would know there.

    `start` is its offset in the document's text, and `about` its subject, if that is only implied.
    `speaker`, `date` and `caveat` are its block's.
    """

    source: Source
    start: int
    text: str
    before: str = ""
    after: str = ""
    location: Location = NOWHERE
    headings: tuple[str, ...] = ()
    speaker: str = ""
    date: dt.date | None = None
    caveat: str = ""
    about: str = ""

    @property
    def said_by(self) -> str:
        """Whose words these are, if anyone's."""
        return self.speaker or self.source.speaker

    @property
    def said_on(self) -> dt.date | None:
        """When it was said or published. A quoted message does not have its mail's date."""
        return self.date or self.source.date

    @property
    def said_in(self) -> DateSpan | None:
        """The day, month or year that begins with `said_on`."""
        return DateSpan(self.date) if self.date else self.source.period

    @property
    def kind(self) -> EvidenceKind:
        """What sort of evidence it is."""
        source = self.source
        if source.kind != "text" and source.kind != "fact_check":
            return source.kind
        if source.picture and self.location.boxes:
            return "picture_text"
        return "picture_caption" if source.picture else "text"

    @property
    def heading(self) -> str:
        """What a model reads before the passage: its title, and the question that it answers."""
        title = (self.source.title or self.about).strip()[:HEADING_CHARACTERS]
        question = self.source.question.strip()[:HEADING_CHARACTERS]
        title += "." if title and title[-1] not in ".?!" else ""
        question += "?" if question and question[-1] not in ".?!" else ""
        return f"{title} {question}".strip()

    @property
    def headed_text(self) -> str:
        """The passage after its heading."""
        return f"{self.heading} {self.text}".lstrip()

    @property
    def with_speaker(self) -> str:
        """The passage after the name of whoever says it."""
        return f"{self.said_by}: {self.text}" if self.said_by else self.text

    @property
    def with_neighbours(self) -> str:
        """The passage between the text before and after it."""
        return self.before + self.text + self.after

    @property
    def with_surroundings(self) -> str:
        """All that a reader would know there: its speaker, headings and neighbours."""
        return " ".join([self.said_by, *self.headings, self.heading, self.with_neighbours])

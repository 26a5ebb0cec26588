"""What a person says of a document: its title, date, source, speaker, trust and collection."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.domain.blocks import Block
from engine.domain.documents import Document, Source, Trust
from engine.domain.text import clean_text
from engine.language.document_dates import date_fields, parse_period

LABELS = {
    "title": "title",
    "date": "date",
    "publisher": "source",
    "speaker": "speaker",
    "trust": "trust",
    "collection": "collection",
}
DESCRIPTIVE = ("title", "date", "publisher", "speaker")
Given = Mapping[str, str]
"""Some of those details, each as text. An empty one was cleared."""


@dataclass(frozen=True)
class Details:
    """Details as they were typed. None leaves one as it is, and an empty one clears it."""

    title: str | None = None
    date: str | None = None
    publisher: str | None = None
    trust: Trust | None = None
    collection: str | None = None
    speaker: str | None = None

    def __post_init__(self) -> None:
        parse_period(self.date)

    @property
    def given(self) -> Given:
        """The details that were typed, each in one spelling."""
        typed = {name: value for name, value in vars(self).items() if value is not None}
        given = {name: " ".join(clean_text(value).split()) for name, value in typed.items()}
        if self.date is not None:
            given["date"] = str(parse_period(self.date) or "")
        return given


NO_DETAILS = Details()


def details_of(source: Source) -> Given:
    """Returns all of a document's details, as text."""
    details = {name: " ".join(str(getattr(source, name) or "").split()) for name in LABELS}
    return details | {"date": str(source.period or "")}


def descriptive(given: Given) -> Given:
    """Returns the title, date, source and speaker among some details."""
    return {name: value for name, value in given.items() if name in DESCRIPTIVE}


def as_fields(given: Given) -> dict[str, Any]:
    """Returns the details in the types that a document has for them."""
    typed = {name: Trust(value) if name == "trust" else value for name, value in given.items()}
    return {**typed, **date_fields(given["date"])} if "date" in given else typed


def with_details(document: Document, given: Given) -> Document:
    """Returns the document with these details. A picture's caption is its first block."""
    described = replace(document, **as_fields(given))
    if not document.picture:
        return described
    caption = (Block(described.title),) if described.title else ()
    read = document.blocks[1:] if document.title else document.blocks
    return replace(described, blocks=(*caption, *read))


def inherited(mail: Given, own: Given) -> Given:
    """Returns an attachment's trust and collection.

    They are its own, or else its mail's. An unreliable mail's attachments are always unreliable.
    """
    details = {name: own.get(name, mail[name]) for name in ("trust", "collection")}
    if mail["trust"] == Trust.UNRELIABLE:
        details["trust"] = mail["trust"]
    return details

"""What a person says of a document: its title, date, source, trust and collection."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.readers.fields import clean_text, parse_date
from engine.types import Document, Source, Trust

LABELS = {
    "title": "title",
    "date": "date",
    "publisher": "source",
    "trust": "trust",
    "collection": "collection",
}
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

    def __post_init__(self) -> None:
        parse_date(self.date)

    @property
    def given(self) -> Given:
        """Those that were typed, each in one spelling."""
        typed = {name: value for name, value in vars(self).items() if value is not None}
        given = {name: " ".join(clean_text(value).split()) for name, value in typed.items()}
        if self.date is not None:
            given["date"] = str(parse_date(self.date) or "")
        return given


NO_DETAILS = Details()


def details_of(source: Source) -> Given:
    """All five, as they stand."""
    return {name: " ".join(str(getattr(source, name) or "").split()) for name in LABELS}


def as_fields(given: Given) -> dict[str, Any]:
    """The details in the types that a document has for them."""
    types: dict[str, Any] = {"date": parse_date, "trust": Trust}
    return {name: types.get(name, str)(value) for name, value in given.items()}


def with_details(document: Document, given: Given) -> Document:
    """The document with these details. A picture's text opens with its caption, so that follows."""
    described = replace(document, **as_fields(given))
    if not document.picture:
        return described
    old, new = (one.title or one.name for one in (document, described))
    marks = [replace(mark, start=mark.start + len(new) - len(old)) for mark in document.marks[1:]]
    text = new + document.text.removeprefix(old)
    return replace(described, text=text, marks=(*document.marks[:1], *marks))


def inherited(mail: Given, own: Given) -> Given:
    """An attachment's trust and collection: its own, else its mail's, unless that is unreliable."""
    details = {name: own.get(name, mail[name]) for name in ("trust", "collection")}
    if mail["trust"] == Trust.UNRELIABLE:
        details["trust"] = mail["trust"]
    return details

"""The values that go in and out of the library's tables."""

import datetime as dt
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from engine.ports import Matrix
from engine.types import Document, Mark, Passage, Source, Trust
from storage.library.details import Given
from storage.tables import documents

SOURCE_FIELDS = (
    "id", "title", "url", "publisher", "date", "kind", "sample", "name", "picture", "rating",
    "trust", "collection",
)  # fmt: skip
SOURCE_COLUMNS = [documents.c[name] for name in SOURCE_FIELDS]
IDS_A_QUERY = 5000


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Where a document came from.

    `file_id` names its file through every move and version, and attachments have their mail's.
    `part` is a corpus line's own id. `digest` is of its content, and `original` of the stored file.
    `origin` is the path or address at which that file was last seen, `parent` the id of the mail
    that it is attached to, and `given` the details that a person set.
    """

    file_id: str
    digest: str
    part: str = ""
    original: str = ""
    origin: str = ""
    parent: str = ""
    given: Given = field(default_factory=dict)


PROVENANCE_FIELDS = tuple(one.name for one in fields(Provenance))
RECORD_FIELDS = (*SOURCE_FIELDS, *PROVENANCE_FIELDS, "version", "added_at")


@dataclass(frozen=True)
class Record:
    """A stored document or a replaced version, without its text."""

    source: Source
    provenance: Provenance
    version: int
    added_at: dt.datetime

    @property
    def id(self) -> str:
        return self.source.id

    def as_json(self) -> dict[str, Any]:
        """What the command line and the API list. Its path stays with the computer that has it."""
        own = {"version": self.version, "added_at": self.added_at, "parent": self.provenance.parent}
        return vars(self.source) | own | {"has_original": bool(self.provenance.original)}


@dataclass(frozen=True)
class Arrival:
    """A document on its way in, with its file's bytes unless they are stored already.

    One that `is_version` takes the place of the document with its id. `version` is set only on a
    replaced version that is brought back.
    """

    document: Document
    provenance: Provenance
    data: bytes = field(default=b"", repr=False)
    is_version: bool = False
    version: int | None = None
    picture_vector: Matrix | None = None
    preview: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class Embedded:
    """A document's passages, with a vector of its own and two for each passage."""

    passages: Sequence[Passage]
    vector: Matrix
    vectors: Matrix


def content_digest(document: Document) -> str:
    """Tells whether a document that has no file to itself has changed."""
    names = ("id", "title", "text", "url", "publisher", "date", "kind", "rating")
    said = json.dumps([getattr(document, name) for name in names], default=str)
    return hashlib.sha256(said.encode()).hexdigest()


def name_of(source: Source) -> str:
    """Its file's name, or else its title."""
    return source.name or source.title or "Untitled"


def label(source: Source) -> str:
    """How a message names a document. The id tells namesakes apart."""
    return f"{name_of(source)} ({source.id})"


def source_of(row: Mapping[Any, Any]) -> Source:
    """The details in a row of the documents or the replaced versions."""
    stored = {name: row[name] for name in SOURCE_FIELDS if name != "trust"}
    return Source(**stored, trust=Trust(row["trust"]))


def record_of(row: Mapping[Any, Any]) -> Record:
    """The record in a row of the documents or the replaced versions."""
    provenance = Provenance(**{name: row[name] for name in PROVENANCE_FIELDS})
    return Record(
        source_of(row), provenance, row["version"], row["added_at"].replace(tzinfo=dt.UTC)
    )


def document_of(row: Mapping[Any, Any]) -> Document:
    """The whole document in a row of the documents or the replaced versions."""
    marks = tuple(
        Mark(start, place, box and tuple(box), is_row) for start, place, box, is_row in row["marks"]
    )
    return Document(**vars(source_of(row)), text=row["text"], marks=marks)

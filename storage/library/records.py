"""The values that go in and out of the library's tables."""

import datetime as dt
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic import BaseModel, TypeAdapter

from engine.domain.blocks import StorableBlock
from engine.domain.documents import Document, Passage, Source, Trust
from engine.domain.locations import BLOCK_GAP, NOWHERE, Location
from engine.domain.vectors import Matrix
from engine.ingest import formats
from storage.library.details import Given
from storage.packing import stored_json
from storage.tables import documents

SOURCE_FIELDS = (
    "id", "title", "url", "publisher", "date", "kind", "sample", "name", "picture", "rating",
    "trust", "collection", "speaker", "date_precision",
)  # fmt: skip
SOURCE_COLUMNS = [documents.c[name] for name in SOURCE_FIELDS]
_BLOCKS = TypeAdapter(tuple[StorableBlock, ...])


class Context(BaseModel):
    """What a passage's row keeps of where it stands."""

    location: Location = NOWHERE
    headings: tuple[str, ...] = ()
    speaker: str = ""
    date: dt.date | None = None
    caveat: str = ""


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Where a document came from.

    `file_id` names its file through every move and version, and attachments have their mail's.
    `part` is a corpus line's own id. `digest` is of its content, and `original` of the stored file.
    `origin` is the path or address at which that file was last seen, `parent` the id of the mail
    or archive that holds it, and `given` the details that a person set. `parser_version` is that of
    the parsers that last read the file.
    """

    file_id: str
    digest: str
    part: str = ""
    original: str = ""
    origin: str = ""
    parent: str = ""
    given: Given = field(default_factory=dict)
    parser_version: int = field(default_factory=lambda: formats.PARSER_VERSION)


PROVENANCE_FIELDS = tuple(column.name for column in fields(Provenance))
RECORD_FIELDS = (*SOURCE_FIELDS, *PROVENANCE_FIELDS, "version", "added_at", "notes")


@dataclass(frozen=True)
class Record:
    """A stored document or a replaced version, without its text."""

    source: Source
    provenance: Provenance
    version: int
    added_at: dt.datetime
    notes: tuple[str, ...]

    @property
    def id(self) -> str:
        """The document's id."""
        return self.source.id

    def as_json(self) -> dict[str, Any]:
        """Returns what the command line and the API list, which leaves out its path."""
        stored = {"version": self.version, "added_at": self.added_at, "notes": self.notes}
        file = {"parent": self.provenance.parent, "has_original": bool(self.provenance.original)}
        return vars(self.source) | stored | file


@dataclass(frozen=True)
class PendingDocument:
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
class PackedFrame:
    """The values of a frame's row, for the table that starts at this offset of this document."""

    doc_id: str
    start: int
    values: Mapping[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Embedded:
    """A document's passages and frames, with a vector of its own and two for each passage."""

    passages: Sequence[Passage]
    vector: Matrix
    vectors: Matrix
    frames: Sequence[PackedFrame] = ()


def content_digest(document: Document) -> str:
    """Returns a hash that tells whether a document without a file of its own has changed."""
    names = ("id", "title", "text", "url", "publisher", "date", "kind", "rating")
    said = json.dumps([getattr(document, name) for name in names], default=str)
    return hashlib.sha256(said.encode()).hexdigest()


def name_of(source: Source) -> str:
    """Returns a document's file name, or else its title."""
    return source.name or source.title or "Untitled"


def label(source: Source) -> str:
    """Returns how a message names a document. The id tells namesakes apart."""
    return f"{name_of(source)} ({source.id})"


def source_of(row: Mapping[Any, Any]) -> Source:
    """Returns the details in a row of the documents or the replaced versions."""
    stored = {name: row[name] for name in SOURCE_FIELDS if name != "trust"}
    return Source(**stored, trust=Trust(row["trust"]))


def record_of(row: Mapping[Any, Any]) -> Record:
    """Returns the record in a row of the documents or the replaced versions."""
    provenance = Provenance(**{name: row[name] for name in PROVENANCE_FIELDS})
    added_at = row["added_at"].replace(tzinfo=dt.UTC)
    return Record(source_of(row), provenance, row["version"], added_at, tuple(row["notes"]))


def document_of(row: Mapping[Any, Any]) -> Document:
    """Returns the whole document in a row of the documents or the replaced versions."""
    blocks, start = [], 0
    whole = [{"length": len(row["text"])}] if row["text"] else []
    for stored in row["blocks"] or whole:
        blocks.append(stored | {"text": row["text"][start : start + stored["length"]]})
        start += stored["length"] + len(BLOCK_GAP)
    kept = {"original": row["original"], "parent": row["parent"], "notes": tuple(row["notes"])}
    return Document(**vars(source_of(row)), blocks=_BLOCKS.validate_python(blocks), **kept)


def stored_blocks(document: Document) -> list[dict[str, Any]]:
    """Returns the blocks as a row keeps them, each with its length in place of its text."""
    dumped = stored_json(_BLOCKS, document.blocks)
    return [{"length": len(block.pop("text")), **block} for block in dumped]

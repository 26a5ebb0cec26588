"""The API's library. Files come only as uploads: no route reads the server's own disk."""

import datetime as dt
from dataclasses import dataclass, fields
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response, UploadFile
from pydantic import BaseModel

from engine.domain.documents import Document, Source, Trust
from engine.domain.errors import FactdeskError
from engine.domain.text import MarkedText
from engine.ingest.documents import pasted_document
from storage.library.details import Details
from storage.library.outcomes import Added
from ui.api.common import BYTES, Caller, Injected, Limit, Skip, Text, download, file_named, gives

routes = APIRouter(tags=["library"])
VersionNumber = Annotated[int, Query(ge=1, le=10**9)]


class Described(BaseModel, extra="forbid"):
    """A document's details. One that is not given stays, and an empty one is cleared."""

    title: Text | None = None
    date: Text | None = None
    publisher: Text | None = None
    trust: Trust | None = None
    collection: Text | None = None
    speaker: Text | None = None


class Edit(Described):
    """New details, and in `seen` those that were read before the change."""

    seen: Described = Described()


class NewDocument(Described):
    """A document to add: either its `text` or its `url`."""

    text: Text = ""
    url: Text = ""
    replaces: Text = ""


@dataclass(frozen=True, kw_only=True)
class ListedDocument(Source):
    """A document without its text.

    `parent` is the id of the e-mail or archive that holds it, and `notes` say what could not be
    read with confidence.
    """

    version: int
    added_at: dt.datetime
    parent: str
    has_original: bool
    notes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class WholeDocument(Document):
    """A document with all its text in one field too."""

    text: str = ""


class Documents(BaseModel):
    """One page of documents, how many match in all, and by id where each has the query's words."""

    total: int
    documents: list[ListedDocument]
    excerpts: dict[str, MarkedText]


@routes.get("/documents")
def documents(
    services: Injected,
    query: Annotated[Text, Query(max_length=500)] = "",
    collection: Text = "",
    limit: Limit = 50,
    skip: Skip = 0,
) -> Documents:
    """The library's documents, newest first. `query` takes words and "quoted phrases"."""
    listings = services.documents.listings(query, collection, limit, skip)
    return Documents(
        total=services.documents.count(query, collection),
        documents=[ListedDocument(**listing.record.as_json()) for listing in listings],
        excerpts={listing.record.id: listing.excerpt for listing in listings if listing.excerpt},
    )


@routes.post("/documents")
def add_document(services: Injected, asked: NewDocument) -> Added:
    """Add a text, or the page at a public address."""
    details = Details(**asked.model_dump(exclude={"text", "url", "replaces"}))
    if asked.text and asked.url:
        raise FactdeskError("Give a text or an address, not both.")
    if asked.url:
        page = services.sources.fetch(asked.url)
        return services.library.add_files([page], details, replaces=asked.replaces)
    pasted = pasted_document(asked.title or "", asked.text)
    return services.library.add_documents([pasted], details, replaces=asked.replaces)


@routes.post("/files")
def add_file(
    services: Injected,
    file: UploadFile,
    details: Annotated[Details, Depends()],
    replaces: Text = "",
) -> Added:
    """Add a document or a picture. `replaces` names the document that it is a new version of."""
    given = file_named(file.filename, file.file.read())
    return services.library.add_files([given], details, replaces=replaces)


@routes.get("/documents/{doc_id:path}")
def document(services: Injected, doc_id: Text) -> WholeDocument:
    """One document with its text and blocks."""
    stored = services.documents.get(doc_id)
    values = {field.name: getattr(stored, field.name) for field in fields(WholeDocument)}
    return WholeDocument(**values)


@routes.patch("/documents/{doc_id:path}")
def edit_document(services: Injected, doc_id: Text, asked: Edit) -> Source:
    """Change its details. If those in `seen` no longer stand, nothing is saved."""
    details = Details(**asked.model_dump(exclude={"seen"}))
    services.library.edit(doc_id, details, Details(**asked.seen.model_dump()).given)
    return services.documents.record(doc_id).source


@routes.delete("/documents/{doc_id:path}", status_code=204)
def remove_document(services: Injected, by: Caller, doc_id: Text, everywhere: bool = False) -> None:
    """Remove a document with its attachments and versions. For admins.

    `everywhere` erases its quotes in past checks too.
    """
    services.library.remove([doc_id], by, everywhere=everywhere)


@routes.get("/originals/{doc_id:path}", **gives(BYTES))
def original(services: Injected, doc_id: Text, version: VersionNumber | None = None) -> Response:
    """The file that a document, or a replaced version of it, came from."""
    return download(*services.documents.original(doc_id, version))


@routes.get("/versions/{doc_id:path}")
def versions(services: Injected, doc_id: Text) -> list[ListedDocument]:
    """A document's replaced versions."""
    replaced = services.documents.versions("id", [services.documents.record(doc_id).id])
    return [ListedDocument(**version.as_json()) for version in replaced]


@routes.put("/versions/{doc_id:path}", status_code=204)
def bring_back(services: Injected, doc_id: Text, version: VersionNumber) -> None:
    """Make a replaced version the evidence again."""
    services.library.bring_back(doc_id, version)


@routes.delete("/versions/{doc_id:path}", status_code=204)
def remove_version(services: Injected, by: Caller, doc_id: Text, version: VersionNumber) -> None:
    """Delete a replaced version. For admins."""
    services.library.remove_version(doc_id, version, by)

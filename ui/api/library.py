"""The API's library. Files come only as uploads: no route reads the server's own disk."""

from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response, UploadFile

from engine.errors import FactdeskError
from engine.readers.documents import pasted_document
from engine.readers.fields import clean_text
from engine.readers.files import File
from engine.types import Document, Source, Trust
from storage.library.details import Details
from storage.library.outcomes import Added
from storage.library.plans import Item
from ui.api.shapes import (
    PRIVATE,
    Caller,
    Documents,
    Edit,
    Limit,
    ListedDocument,
    NewDocument,
    Skip,
    Text,
    TheDesk,
    VersionNumber,
)
from ui.work import library
from ui.work.intake import add_documents, add_items, fetch

routes = APIRouter(tags=["library"])


@routes.get("/documents")
def documents(
    desk: TheDesk,
    _: Caller,
    query: Annotated[Text, Query(max_length=500)] = "",
    collection: Text = "",
    limit: Limit = 50,
    skip: Skip = 0,
) -> Documents:
    """The library's documents, newest first."""
    listings = desk.shelf.listings(query, collection, limit, skip)
    return Documents(
        total=desk.shelf.count(query, collection),
        documents=[ListedDocument(**one.record.as_json()) for one in listings],
    )


@routes.post("/documents")
def add_document(desk: TheDesk, _: Caller, asked: NewDocument) -> Added:
    """Add a text, or the page at a public address."""
    details = Details(**asked.model_dump(exclude={"text", "url", "replaces"}))
    if asked.text and asked.url:
        raise FactdeskError("Give a text or an address, not both.")
    if asked.url:
        return add_items(desk, [fetch(desk, asked.url)], details, replaces=asked.replaces)
    pasted = pasted_document(asked.title or "", asked.text)
    return add_documents(desk, [pasted], details, replaces=asked.replaces)


@routes.post("/files")
def add_file(
    desk: TheDesk,
    _: Caller,
    file: UploadFile,
    title: Text | None = None,
    date: Text | None = None,
    publisher: Text | None = None,
    trust: Trust | None = None,
    collection: Text | None = None,
    replaces: Text = "",
) -> Added:
    """Add a document or a picture. `replaces` names the document that it is a new version of."""
    name = PurePosixPath(clean_text(file.filename or "upload").replace("\\", "/")).name
    details = Details(title, date, publisher, trust, collection)
    return add_items(desk, [Item(File(name, file.file.read()))], details, replaces=replaces)


@routes.get("/documents/{doc_id:path}")
def document(desk: TheDesk, _: Caller, doc_id: Text) -> Document:
    """One document with its text."""
    return desk.shelf.get(doc_id)


@routes.patch("/documents/{doc_id:path}")
def edit_document(desk: TheDesk, _: Caller, doc_id: Text, asked: Edit) -> Source:
    """Change its details. If those in `seen` no longer stand, nothing is saved."""
    details, seen = (
        Details(**asked.model_dump(exclude={"seen"})),
        Details(**asked.seen.model_dump()),
    )
    library.edit_document(desk, doc_id, details, seen.given)
    return desk.shelf.record(doc_id).source


@routes.delete("/documents/{doc_id:path}", status_code=204)
def remove_document(desk: TheDesk, by: Caller, doc_id: Text, everywhere: bool = False) -> None:
    """With its attachments and versions. `everywhere` erases its quotes too. For admins."""
    library.remove_documents(desk, [doc_id], by, everywhere=everywhere)


@routes.get(
    "/originals/{doc_id:path}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def original(
    desk: TheDesk, _: Caller, doc_id: Text, version: VersionNumber | None = None
) -> Response:
    """The file that a document, or a replaced version of it, came from."""
    name, data = desk.shelf.original(doc_id, version)
    saved = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, media_type="application/octet-stream", headers=saved | PRIVATE)


@routes.get("/versions/{doc_id:path}")
def versions(desk: TheDesk, _: Caller, doc_id: Text) -> list[ListedDocument]:
    """A document's replaced versions."""
    replaced = desk.shelf.versions("id", [desk.shelf.record(doc_id).id])
    return [ListedDocument(**version.as_json()) for version in replaced]


@routes.put("/versions/{doc_id:path}", status_code=204)
def bring_back(desk: TheDesk, _: Caller, doc_id: Text, version: VersionNumber) -> None:
    """Make a replaced version the evidence again."""
    library.bring_back(desk, doc_id, version)


@routes.delete("/versions/{doc_id:path}", status_code=204)
def remove_version(desk: TheDesk, by: Caller, doc_id: Text, version: VersionNumber) -> None:
    """Delete a replaced version. For admins."""
    library.remove_version(desk, doc_id, version, by)

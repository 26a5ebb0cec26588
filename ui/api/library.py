"""The API's library. Files come only as uploads: no route reads the server's own disk."""

from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile

from engine.errors import FactdeskError
from engine.readers.documents import pasted_document
from engine.readers.fields import clean_text
from engine.readers.files import File
from engine.types import Document, Source, Trust
from storage.library.adding import Added
from ui.api.shapes import Caller, Described, Documents, Limit, NewDocument, Skip, Text, TheDesk
from ui.work.details import Details
from ui.work.intake import Item, add_documents, add_items, fetch
from ui.work.review import remove_documents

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
    listings = desk.shelf.listings(query, collection, limit, skip)
    return Documents(
        total=desk.shelf.count(query, collection), documents=[one.source for one in listings]
    )


@routes.post("/documents")
def add_document(desk: TheDesk, _: Caller, asked: NewDocument) -> Added:
    """Add a text, or the page at a public address."""
    details = Details(**asked.model_dump(exclude={"text", "url"}))
    if asked.text and asked.url:
        raise FactdeskError("Give a text or an address, not both.")
    if asked.url:
        return add_items(desk, [fetch(desk, asked.url)], details)
    return add_documents(desk, [pasted_document(asked.title or "", asked.text)], details)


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
) -> Added:
    """Add a document or a picture. `problems` says why a file or a part of it gave nothing."""
    name = PurePosixPath(clean_text(file.filename or "upload").replace("\\", "/")).name
    item = Item(File(name, file.file.read()))
    return add_items(desk, [item], Details(title, date, publisher, trust, collection))


@routes.get("/documents/{doc_id:path}")
def document(desk: TheDesk, _: Caller, doc_id: Text) -> Document:
    return desk.shelf.get(doc_id).document


@routes.patch("/documents/{doc_id:path}")
def edit_document(desk: TheDesk, _: Caller, doc_id: Text, asked: Described) -> Source:
    Details(**asked.model_dump()).edit(desk, doc_id)
    return desk.shelf.get(doc_id).document


@routes.delete("/documents/{doc_id:path}", status_code=204)
def remove_document(desk: TheDesk, by: Caller, doc_id: Text) -> None:
    """Past checks keep their quotes. For admins."""
    remove_documents(desk, [doc_id], by)

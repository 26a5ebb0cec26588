"""The pages on which a document is read, and the images and files that they link to."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from engine.domain.errors import FactdeskError
from ui.api.common import BYTES, Injected, Text, private_file
from ui.services.page_images import ImageKind
from ui.services.viewer import OpenedDocument, ViewerService
from ui.views.document_pages import page_of
from ui.views.render import render, viewer_style_sheet

routes = APIRouter(include_in_schema=False)
Number = Annotated[int | None, Query(ge=1, le=10**9)]


@routes.get("/documents/{doc_id:path}")
def document(
    services: Injected, doc_id: Text, version: Number = None, page: Number = None
) -> Response:
    """Shows a document of the library, or a replaced version of it."""
    return _page(services.viewer, services.viewer.open_document(doc_id, version), page)


@routes.get("/checks/{check_id}/quotes/{quote_id}")
def quote(services: Injected, check_id: Text, quote_id: Text, page: Number = None) -> Response:
    """Shows a quote in its document."""
    opened = services.viewer.open_quote(check_id, quote_id)
    if opened.quote and opened.quote.is_computed:
        raise FactdeskError(
            "This was worked out by factdesk, and is in no document: open one of its figures.",
            "missing",
        )
    return _page(services.viewer, opened, page)


@routes.get("/checks/{check_id}/documents/{doc_id:path}")
def given(services: Injected, check_id: Text, doc_id: Text, page: Number = None) -> Response:
    """Shows what was given with a claim."""
    return _page(services.viewer, services.viewer.open_given(check_id, doc_id), page)


@routes.get("/originals/{digest}")
def original(services: Injected, digest: Text) -> Response:
    """Gives a file to save, and never to show. The link to it has its name."""
    return private_file(services.viewer.original(digest), BYTES, "attachment")


@routes.get("/originals/{digest}/{kind}/{number}")
def page_image(services: Injected, digest: Text, kind: ImageKind, number: int) -> Response:
    """Gives a page of a PDF or a picture as a JPEG."""
    return private_file(services.viewer.page_image(digest, kind, number), "image/jpeg")


@routes.get("/viewer.css")
def style() -> Response:
    """Gives the pages' CSS, since their policy allows none inside them."""
    return Response(viewer_style_sheet(), media_type="text/css")


def problem_page(status: int, sentence: str) -> Response:
    """Returns the page that says why a document cannot be shown."""
    response = private_file(render("viewer_problem", sentence=sentence).encode(), "text/html")
    response.status_code = status
    return response


def _page(viewer: ViewerService, opened: OpenedDocument, number: int | None) -> Response:
    page = page_of(opened.document, opened.mark, number, viewer.page_count(opened))
    return private_file(render("viewer", opened=opened, page=page).encode(), "text/html")

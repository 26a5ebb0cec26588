"""What the routes share: their dependencies, parameter types and file responses."""

from pathlib import PurePosixPath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Request, Response
from pydantic import AfterValidator

from engine.domain.text import clean_text
from engine.ingest.files import File
from storage.accounts import Person
from ui.services.bundle import Services

BYTES = "application/octet-stream"


def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


def _person(request: Request) -> Person:
    person: Person = request.scope["person"]  # The guard has put it there.
    return person


Injected = Annotated[Services, Depends(_services)]
Caller = Annotated[Person, Depends(_person)]
Text = Annotated[str, AfterValidator(clean_text)]
Limit = Annotated[int, Query(ge=1, le=500)]
Skip = Annotated[int, Query(ge=0, le=10**9)]


def gives(*media_types: str) -> dict[str, Any]:
    """Returns the options that describe a route which answers with a file."""
    content: dict[str, object] = {media_type: {} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def private_file(data: bytes, media_type: str, disposition: str = "inline") -> Response:
    """Returns a file that no cache may keep."""
    headers = {"Cache-Control": "private, no-store", "Content-Disposition": disposition}
    return Response(data, media_type=media_type, headers=headers)


def download(name: str, data: bytes, media_type: str = BYTES) -> Response:
    """Returns a private file to be saved under this name."""
    return private_file(data, media_type, f"attachment; filename*=UTF-8''{quote(name, safe='')}")


def file_named(name: str | None, data: bytes) -> File:
    """Returns a file that a client sent, under the last part of the name that it gave."""
    return File(PurePosixPath(clean_text(name or "upload").replace("\\", "/")).name, data)

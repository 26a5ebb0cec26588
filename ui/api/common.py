"""What the routes share: their dependencies, parameter types and file responses."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from pydantic import AfterValidator

from engine.domain.text import clean_text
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

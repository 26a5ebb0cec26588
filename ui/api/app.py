"""Puts the API together behind its guard."""

from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from starlette.responses import Response

from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from ui.api import checks, library, sheets, signing_in, stories, story_claims, viewer
from ui.api.guard import VIEWER_PAGES, Guard, refusal
from ui.services.bundle import Services
from ui.services.log import UNEXPECTED

STATUS = {"input": 400, "forbidden": 403, "missing": 404, "stale": 409}


class Problem(BaseModel):
    """One sentence on why a request was refused."""

    detail: str


PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem} for status in (400, 401, 403, 404, 409, 413, 422)
}


def build_api(services: Services, *, is_exposed: bool) -> FastAPI:
    """Builds the API behind its guard. `is_exposed` says that it listens beyond loopback."""
    # FastAPI's own pages of documentation load their scripts from another host.
    app = FastAPI(
        title="factdesk",
        version="1",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    app.add_middleware(Guard, services=services, is_exposed=is_exposed)
    app.include_router(signing_in.routes)
    app.include_router(viewer.routes)
    bearer = Depends(HTTPBearer(auto_error=False))  # For the description: the guard checks it.
    for routes in (
        checks.routes,
        library.routes,
        stories.routes,
        story_claims.routes,
        sheets.routes,
    ):
        app.include_router(routes, prefix="/api", responses=PROBLEMS, dependencies=[bearer])

    @app.exception_handler(FactdeskError)
    def refused(request: Request, error: FactdeskError) -> Response:
        return _problem(request, STATUS[error.cause], str(error))

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _problem(request, 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")

    @app.exception_handler(Exception)
    def failed(request: Request, error: Exception) -> Response:
        return _problem(request, 500, UNEXPECTED)  # The server logs the error itself.

    return app


def _problem(request: Request, status: int, sentence: str) -> Response:
    """A person who followed a link gets a page, and a program gets JSON."""
    answer = viewer.problem_page if request.scope["path"].startswith(VIEWER_PAGES) else refusal
    return answer(status, clean_text(sentence))

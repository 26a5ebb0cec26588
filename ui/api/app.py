"""Puts the API together behind its guard."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import Response

from engine.errors import FactdeskError
from engine.readers.fields import clean_text
from ui.api import checks, library, signing_in
from ui.api.guard import Guard, refusal
from ui.api.shapes import Problem
from ui.desk import Desk

STATUS = {"input": 400, "forbidden": 403, "missing": 404, "stale": 409}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem} for status in (400, 401, 403, 404, 409, 413, 422)
}


def build_api(desk: Desk, *, is_exposed: bool) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from another host.
    app = FastAPI(
        title="factdesk",
        version="1",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.desk = desk
    app.add_middleware(Guard, desk=desk, is_exposed=is_exposed)
    app.include_router(signing_in.routes)
    for routes in (checks.routes, library.routes):
        app.include_router(routes, prefix="/api", responses=PROBLEMS)

    @app.exception_handler(FactdeskError)
    def refused(_: Request, error: FactdeskError) -> Response:
        return refusal(STATUS[error.cause], clean_text(str(error)))

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return refusal(422, clean_text(f"{'.'.join(map(str, first['loc']))}: {first['msg']}."))

    return app

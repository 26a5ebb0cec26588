"""Keeps strangers and other web pages out, and keeps the desk's page off other hosts."""

import re
from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.errors import FactdeskError
from engine.loopback import is_loopback
from engine.readers.files import MAX_FILE_BYTES
from storage.accounts import OWNER, Person
from ui.desk import Desk

COOKIE, SIGN_IN = "factdesk", "/sign-in"
HEADERS = {
    # Gradio's front end needs inline and evaluated scripts. No other host is allowed for anything.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Gradio's ways to serve a file by its path, or to fetch an address. The desk needs none of them.
BY_PATH = re.compile(r"/(?:gradio_api/)?(?:file[=/]|proxy=|stream/|dev/|vibe-)")
MAX_BODY_BYTES, MAX_JSON_BYTES, MAX_SIGN_IN_BYTES = MAX_FILE_BYTES + 10_000_000, 150_000_000, 10_000
TOO_LARGE = "The request is over the limit of {:,} bytes."


def refusal(status: int, sentence: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse({"detail": sentence}, status, headers)


class Guard:
    """Without accounts, a Host that is not loopback is DNS rebinding.

    A desk that listens beyond loopback stays shut even if its last account is removed.
    """

    def __init__(self, app: ASGIApp, desk: Desk, *, is_exposed: bool) -> None:
        self._app, self._desk, self._is_exposed = app, desk, is_exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, received = HTTPConnection(scope), 0
        limit = _body_limit(request)

        async def within_limit() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, TOO_LARGE.format(limit))
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        try:
            answer = await run_in_threadpool(self._refusal, request, limit)
        except FactdeskError as error:
            answer = refusal(503, str(error))
        return await (answer or self._app)(scope, within_limit, with_headers)

    def _refusal(self, request: HTTPConnection, limit: int) -> Response | None:
        path, length = request.scope["path"], request.headers.get("content-length", "0")
        has_accounts = self._is_exposed or bool(self._desk.accounts.all())
        if not _is_own_page(request) or not (has_accounts or _names_loopback(request)):
            return refusal(403, "factdesk answers only its own page.")
        if BY_PATH.match(path):
            return refusal(404, "Not Found")
        if not length.isdecimal() or int(length) > limit:
            return refusal(413, TOO_LARGE.format(limit))
        request.scope["person"] = self._person(request) if has_accounts else OWNER
        if request.scope["person"] or path == SIGN_IN:
            return None
        if path == "/":
            return RedirectResponse(
                f"{SIGN_IN}?check={quote(request.query_params.get('check', ''))}", 303
            )
        return refusal(401, "Sign in, or give a token.")

    def _person(self, request: HTTPConnection) -> Person | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        token = token if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        return self._desk.accounts.holder(token) if token else None


def _body_limit(request: HTTPConnection) -> int:
    if request.scope["path"] == SIGN_IN:
        return MAX_SIGN_IN_BYTES
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    return MAX_BODY_BYTES if is_upload else MAX_JSON_BYTES


def _is_own_page(request: HTTPConnection) -> bool:
    """Another site may link to the page, and do nothing else."""
    headers = request.headers
    is_link = headers.get("sec-fetch-mode") == "navigate" and request.scope["path"] in (
        "/",
        SIGN_IN,
    )
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    own = [f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")]
    return not is_foreign and headers.get("origin", own[0]) in own


def _names_loopback(request: HTTPConnection) -> bool:
    try:
        return is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or "")
    except ValueError:
        return False

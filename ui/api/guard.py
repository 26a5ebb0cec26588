"""Keeps strangers and other web pages out, and keeps the desk's page off other hosts."""

import datetime as dt
import re
from urllib.parse import quote, urlencode, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.domain.errors import FactdeskError
from engine.domain.hosts import is_loopback
from engine.ingest.files import MAX_FILE_BYTES
from storage.accounts import OWNER, Person
from storage.secret import Secret
from ui.services.bundle import Services

COOKIE, SIGN_IN = "factdesk", "/sign-in"
SECRET_KEPT = dt.timedelta(days=365)
HEADERS = {
    # Gradio's front end needs inline and evaluated scripts. No other host is allowed for anything.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
VIEWER_PAGES = ("/documents/", "/checks/")
# What shows a stranger's file runs no script, and loads only the desk's own styles and images.
VIEWER_PATHS = (*VIEWER_PAGES, "/originals/")
VIEWER_HEADERS = HEADERS | {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
}
# Gradio's ways to serve a file by its path, or to fetch an address. The desk needs none of them.
BY_PATH = re.compile(r"/(?:gradio_api/)?(?:file[=/]|proxy=|stream/|dev/|vibe-)")
MAX_BODY_BYTES, MAX_JSON_BYTES, MAX_SIGN_IN_BYTES = MAX_FILE_BYTES + 10_000_000, 150_000_000, 10_000
TOO_LARGE = "The request is over the limit of {:,} bytes."


def refusal(status: int, sentence: str) -> Response:
    """Returns the JSON response that refuses a request with one sentence."""
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse({"detail": sentence}, status, headers)


class Guard:
    """Middleware that refuses strangers, other sites' pages and bodies over the limit.

    Without accounts a request needs the desk's secret, and a Host beyond loopback is refused.
    A desk that listens beyond loopback stays shut even if its last account is removed.
    """

    def __init__(self, app: ASGIApp, services: Services, *, is_exposed: bool) -> None:
        self._app, self._services, self._is_exposed = app, services, is_exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answers a request itself if it is refused, and otherwise passes it on."""
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, received = HTTPConnection(scope), 0
        limit = _body_limit(request)
        headers = VIEWER_HEADERS if scope["path"].startswith(VIEWER_PATHS) else HEADERS
        if scope["path"] == "/":  # Or Back would show it, broken, to someone who has signed out.
            headers = headers | {"Cache-Control": "no-store"}

        async def within_limit() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, TOO_LARGE.format(limit))
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        try:
            answer = await run_in_threadpool(self._refusal, request, limit)
        except FactdeskError as error:
            answer = refusal(503, str(error))
        return await (answer or self._app)(scope, within_limit, with_headers)

    def _refusal(self, request: HTTPConnection, limit: int) -> Response | None:
        path, length = request.scope["path"], request.headers.get("content-length", "0")
        has_accounts = self._is_exposed or bool(self._services.accounts.all())
        if not _is_own_page(request) or not (has_accounts or _names_loopback(request)):
            return refusal(403, "factdesk answers only its own page.")
        if BY_PATH.match(path):
            return refusal(404, "Not Found")
        if not length.isdecimal() or int(length) > limit:
            return refusal(413, TOO_LARGE.format(limit))
        request.scope["has_accounts"] = has_accounts
        request.scope["person"] = self._person(request, has_accounts)
        secret, token = self._services.secret, request.query_params.get("token", "")
        if path == "/" and not has_accounts and secret.matches(token):
            return admitted_owner(request, secret, _page_wanted(request))
        if request.scope["person"] or path == SIGN_IN:
            return None
        if path == "/" or path.startswith(VIEWER_PAGES):
            return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': _page_wanted(request)})}", 303)
        command = "factdesk accounts token NAME" if has_accounts else "factdesk token"
        return refusal(401, f"Sign in, or give the Bearer token that {command} prints.")

    def _person(self, request: HTTPConnection, has_accounts: bool) -> Person | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            cookie = COOKIE if has_accounts else self._services.secret.cookie
            token = request.cookies.get(cookie, "")
        if has_accounts:
            return self._services.accounts.holder(token) if token else None
        return OWNER if self._services.secret.matches(token) else None


def admitted(
    request: HTTPConnection, cookie: str, token: str, lasts: dt.timedelta, wanted: str
) -> Response:
    """Gives the browser its cookie, and sends it on to the desk's page that it `wanted`."""
    response = RedirectResponse(wanted if wanted.startswith(("/?", *VIEWER_PAGES)) else "/", 303)
    is_secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(cookie, token, int(lasts.total_seconds()), secure=is_secure, httponly=True)
    return response


def admitted_owner(request: HTTPConnection, secret: Secret, wanted: str) -> Response:
    """Lets in a browser that has shown the desk's secret."""
    return admitted(request, secret.cookie, secret.read(), SECRET_KEPT, wanted)


def _page_wanted(request: HTTPConnection) -> str:
    query = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
    return f"{quote(request.scope['path'])}?{urlencode(query)}".rstrip("?")


def _body_limit(request: HTTPConnection) -> int:
    if request.scope["path"] == SIGN_IN:
        return MAX_SIGN_IN_BYTES
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    return MAX_BODY_BYTES if is_upload else MAX_JSON_BYTES


def _is_own_page(request: HTTPConnection) -> bool:
    """Another site may link to the pages, and do nothing else."""
    headers, path = request.headers, request.scope["path"]
    is_page = path in ("/", SIGN_IN) or path.startswith(VIEWER_PAGES)
    is_link = headers.get("sec-fetch-mode") == "navigate" and is_page
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    origins = [f"{scheme}://{headers.get('host')}" for scheme in ("http", "https")]
    return not is_foreign and headers.get("origin", origins[0]) in origins


def _names_loopback(request: HTTPConnection) -> bool:
    try:
        return is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or "")
    except ValueError:
        return False

"""Keeps other web pages out of the desk, and keeps the desk's page off other hosts."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.loopback import is_loopback

# Gradio's front end needs inline and evaluated scripts. No other host is allowed for anything.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


class LocalOnly:
    """A Host that is not loopback is DNS rebinding, and a foreign Origin is another page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = POLICY
            await send(message)

        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await self._app(scope, receive, with_policy)
        else:
            refusal = PlainTextResponse("factdesk answers only its own page on this computer.", 403)
            await refusal(scope, receive, send)


def _is_own(headers: Headers) -> bool:
    own = f"http://{headers.get('host', '')}"
    try:
        return is_loopback(urlsplit(own).hostname or "") and headers.get("origin", own) == own
    except ValueError:
        return False

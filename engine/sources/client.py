"""One source's requests for one claim, each recorded before it leaves."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import anyio
import httpx

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.result import Sent
from engine.sources.web import Reply, Web

POLL_SECONDS = 0.1


class SwitchedOffError(Exception):
    """Ends all of a source's requests. A FactdeskError might end only one of them."""


@dataclass(frozen=True)
class SourceClient:
    """Makes one search's requests while its source is on, and collects what they bring.

    `address` and `key` are as the user chose them. `sent` and `notes` are shared by all the sources
    that are asked about the claim.
    """

    source: str
    address: str
    key: str
    web: Web
    is_on: Callable[[], bool]
    sent: list[Sent]
    notes: list[str]
    documents: list[Document] = field(default_factory=list)

    def require_on(self) -> None:
        """Raises SwitchedOffError unless the source is on at this moment."""
        if not self.is_on():
            raise SwitchedOffError

    async def watch_switch(self) -> None:
        """Raises once the source is off. It polls, because another process may switch it."""
        while True:
            await anyio.sleep(POLL_SECONDS)
            self.require_on()

    async def get(
        self, address: str, words_in: str = "", headers: Mapping[str, str] | None = None
    ) -> Reply:
        """Fetches an address. `words_in` names its parameter that holds the words asked about."""
        self.require_on()
        return await self.web.fetch(address, headers or {}, _TrailRecorder(self, words_in))

    async def json(
        self,
        base: str,
        parameters: Mapping[str, str | int],
        words_in: str,
        headers: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """Asks an API, and returns the object that it answers with."""
        address = str(httpx.URL(base).copy_merge_params(parameters))
        reply = await self.get(address, words_in, headers)
        try:
            answer = json.loads(reply.body)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict) or "error" in answer:
            self.web.forget(address)
            cause = "an error" if isinstance(answer, dict) else "something other than JSON"
            raise FactdeskError(f"{httpx.URL(base).host} answered with {cause}.")
        return answer


@dataclass
class _TrailRecorder:
    """Writes one fetch into the trail: its first request, its redirects and its retry."""

    client: SourceClient
    words_in: str
    latest: int = -1

    def connecting(self) -> None:
        self.client.require_on()

    def sending(self, address: str) -> None:
        self.client.require_on()
        # Read from the address itself, because a redirect may carry the words on or drop them.
        url = httpx.URL(address)
        words = url.params.get(self.words_in) or unquote(url.raw_path.decode())
        self.latest = len(self.client.sent)
        self.client.sent.append(
            Sent(source=self.client.source, address=address, query=words, outcome="not answered")
        )

    def answered(self, reply: Reply) -> None:
        if reply.redirect:
            outcome = "redirected"
        elif reply.is_success:
            outcome = "answered"
        else:
            outcome = f"refused ({reply.status})"
        sent = self.client.sent
        sent[self.latest] = sent[self.latest].model_copy(update={"outcome": outcome})

"""One source's requests for one claim, with a record of what was sent where."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from engine.errors import FactdeskError
from engine.result import Sent
from engine.sources.web import Reply, Web


@dataclass(frozen=True)
class Errand:
    source: str
    web: Web
    sent: list[Sent]
    notes: list[str]

    def get(self, address: str, query: str = "", headers: Mapping[str, str] | None = None) -> Reply:
        """`query` is the part of the address that came from the claim."""
        known, outcome = self.web.cached(address), "failed"
        try:
            reply = known or self.web.get(address, headers)
            outcome = "answered from memory, and not sent" if known else "answered"
            return reply
        finally:
            self.sent.append(
                Sent(source=self.source, address=address, query=query, outcome=outcome)
            )

    def json(
        self, base: str, query: str, headers: Mapping[str, str] | None, /, **fields: str | int
    ) -> dict[str, Any]:
        address = str(httpx.URL(base).copy_merge_params(fields))
        try:
            answer = json.loads(self.get(address, query, headers).body)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict) or "error" in answer:
            self.web.forget(address)
            cause = "an error" if isinstance(answer, dict) else "something other than JSON"
            raise FactdeskError(f"{httpx.URL(base).host} answered with {cause}.")
        return answer

"""Asks the sources that are switched on, side by side. One that fails becomes a note."""

import time
from collections.abc import Callable, Sequence

import anyio
from anyio.from_thread import start_blocking_portal

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.result import Sent
from engine.sources.choices import Choices
from engine.sources.client import SourceClient, SwitchedOffError
from engine.sources.registry import SOURCES
from engine.sources.web import Web

SECONDS = 20.0


class OnlineSearcher:
    """One claim's searches of the sources that were on when its check began.

    `stored_choices` gives the choices as they are now, which may have changed since.
    """

    def __init__(self, choices: Choices, stored_choices: Callable[[], Choices], web: Web) -> None:
        self._choices, self._stored_choices, self._web = choices, stored_choices, web
        self._seconds_left = dict.fromkeys(choices.switched_on, SECONDS)
        self._failed: set[str] = set()
        self.documents: list[Document] = []
        self.sent: list[Sent] = []
        self.notes: list[str] = []

    def ask(self, words: str, *, again: bool = False) -> list[Document]:
        """Returns the pages that were not fetched before. No request is left running."""
        clients = [
            self._client(name)
            for name in self._choices.switched_on
            if name not in self._failed and not (again and SOURCES[name].is_asked_once)
        ]
        with start_blocking_portal() as portal:
            portal.call(self._ask_all, words, clients)
        known = {document.id for document in self.documents}
        found = (document for client in clients for document in client.documents)
        new = {document.id: document for document in found if document.id not in known}
        self.documents += new.values()
        return [document for document in new.values() if document.kind == "text"]

    def _client(self, name: str) -> SourceClient:
        def is_on() -> bool:
            return self._stored_choices().still_allows(name, self._choices)

        address, key = self._choices.switched_on[name], self._choices.key_for(name)
        return SourceClient(name, address, key, self._web, is_on, self.sent, self.notes)

    async def _ask_all(self, words: str, clients: Sequence[SourceClient]) -> None:
        async with anyio.create_task_group() as group:
            for client in clients:
                group.start_soon(self._ask_one, words, client)

    async def _ask_one(self, words: str, client: SourceClient) -> None:
        """The pages that came before a problem are kept."""
        name, started, problem = client.source, time.monotonic(), ""
        try:
            with anyio.fail_after(self._seconds_left[name]):
                async with anyio.create_task_group() as group:
                    group.start_soon(client.watch_switch)
                    await SOURCES[name].search(words, client)
                    group.cancel_scope.cancel()
        except* SwitchedOffError:
            problem = "It was switched off, or its settings changed, during the check."
        except* TimeoutError:
            problem = f"It took over {SECONDS:g} seconds."
        except* FactdeskError as errors:
            problem = str(errors.exceptions[0])
        except* (LookupError, TypeError, AttributeError):
            problem = "Its answer was not in the form that was expected."
        self._seconds_left[name] -= time.monotonic() - started
        if problem:
            self._failed.add(name)
            self.notes.append(f"{SOURCES[name].title} could not be used in full: {problem}")

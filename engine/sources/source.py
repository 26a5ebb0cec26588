"""What each online source declares about itself."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.sources.client import SourceClient


@dataclass(frozen=True, kw_only=True)
class OnlineSource:
    """An online source: how it is searched, and what the user is told of it.

    `search` adds what it finds for some words to the client's documents. `product` names the source
    where its address or key is asked for, and `title` in a note. The Sources tab shows `heading`,
    what it `sends`, and the `label` of its box.
    One that `needs_key` is at its `usual_address` unless moved, and its key switches it on.
    """

    name: str
    search: Callable[[str, "SourceClient"], Awaitable[None]]
    product: str
    title: str
    heading: str
    sends: str
    label: str
    usual_address: str = ""
    needs_key: bool = False
    is_asked_once: bool = False

    @property
    def switch(self) -> str:
        """The field of the choices that is filled while the source is on."""
        return f"{self.name}_key" if self.needs_key else self.name

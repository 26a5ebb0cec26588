"""Holds the long document that is being read, so that turning a page does not load it again."""

import threading
from collections.abc import Callable, Sequence

from engine.domain.documents import Document

# A shorter one loads in about a tenth of a second.
LONG_CHARACTERS = 200_000
HELD_SECONDS = 300


class RecentDocument:
    """The last long document to be opened, for a few minutes: it is large, and may be erased."""

    def __init__(self) -> None:
        self._held: tuple[object, Sequence[Document]] | None = None

    def get(self, key: object, load: Callable[[], Sequence[Document]]) -> Sequence[Document]:
        """Returns what `load` gives. The key must change whenever the document does."""
        if (held := self._held) and held[0] == key:
            return held[1]
        documents = load()
        if sum(len(document.text) for document in documents) >= LONG_CHARACTERS:
            self._held = key, documents
            timer = threading.Timer(HELD_SECONDS, self._drop, [key])
            timer.daemon = True
            timer.start()
        return documents

    def _drop(self, key: object) -> None:
        if (held := self._held) and held[0] is key:
            self._held = None

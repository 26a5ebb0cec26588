"""Keeps the vectors on a Chroma server, whose files are its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args
from urllib.parse import urlsplit

from engine.domain.errors import FactdeskError
from engine.domain.vectors import Matrix
from storage.library.chroma import Collections, quiet_settings
from storage.library.rows import IndexKind, Position, Rows
from storage.library.vector_store import Batch, Progress, VectorStoreError, has_only_grown

NOTED = "text"  # The collection whose note names the position that the vectors match.


class ChromaServer:
    """A VectorStore that desks may update at the same time, since each adds what is missing."""

    def __init__(self, url: str, rows: Rows) -> None:
        self._url, self._rows = urlsplit(url), rows
        self._client: Any = None
        self._libraries: dict[str, Collections] = {}

    def progress(self, now: Position) -> Progress:
        """Returns how far the server has got, by its note."""
        with self._opened(now) as collections:
            noted = _noted(collections)
            if not noted or not has_only_grown(noted, now):
                return Progress()
            return Progress(noted.last, frozenset(filter(collections.count, get_args(IndexKind))))

    def erase_removed(self) -> bool:
        """Blanks and deletes the vectors that the tables no longer have."""
        now = self._rows.position()
        with self._opened(now) as collections:
            noted = _noted(collections)
            if noted and has_only_grown(noted, now):
                return False
            for kind in get_args(IndexKind):
                held = collections.ids(kind)  # First, or another desk's add would look removed.
                collections.erase(kind, sorted(held - self._rows.ids(kind)))
            _note(collections, now._replace(last=noted.last if noted else 0))
            return noted is not None

    def add(self, now: Position, batch: Batch, after: int, last: int) -> None:
        """Stores the vectors, and then notes the new position."""
        with self._opened(now) as collections:
            for kind, vectors in batch.items():
                collections.add(kind, vectors)
            noted = _noted(collections)
            if not noted or noted.last < after:
                raise LookupError("it has been started again")
            _note(collections, now._replace(last=max(last, noted.last)))

    def nearest(self, now: Position, kind: IndexKind, vector: Matrix, count: int) -> list[int]:
        """Returns passage ids, nearest first."""
        with self._opened(now) as collections:
            return collections.nearest(kind, vector, count)

    def ids(self, now: Position, kind: IndexKind) -> set[int]:
        """Returns all the passage ids of a kind."""
        with self._opened(now) as collections:
            return collections.ids(kind)

    def verify(self, now: Position) -> None:
        """Searches each collection that holds anything."""
        with self._opened(now) as collections:
            for kind in filter(collections.count, get_args(IndexKind)):
                collections.verify(kind)

    def start_again(self, now: Position) -> None:
        """Drops the note, so that every vector is compared with the tables and stored again."""
        with self._opened(now) as collections:
            collections.set_note(NOTED, "")

    def prepare(self, now: Position) -> None:
        """Does nothing, since the server is running already."""

    def close(self) -> None:
        """Forgets the collections, which may have been made again on the server."""
        self._libraries = {}

    @contextmanager
    def _opened(self, now: Position) -> Iterator[Collections]:
        import chromadb

        is_secure = self._url.scheme == "https"
        port = self._url.port or (443 if is_secure else 80)
        try:
            self._client = self._client or chromadb.HttpClient(
                self._url.hostname or "", port, is_secure, settings=quiet_settings()
            )
            new = Collections(self._client, f"factdesk-{now.library}-")
            yield self._libraries.setdefault(now.library, new)
        except FactdeskError:
            raise
        except Exception as error:  # Chroma's client raises plain Exceptions too.
            self.close()
            raise VectorStoreError("The Chroma server", error) from error


def _noted(collections: Collections) -> Position | None:
    match collections.note(NOTED).split(" "):
        case [library, removals, last] if last.isdecimal():
            return Position(library, removals, int(last))
    return None


def _note(collections: Collections, position: Position) -> None:
    collections.set_note(NOTED, " ".join(map(str, position)))

"""The vector index, kept in step with the tables, and made again from them if it is damaged."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from engine.errors import FactdeskError
from engine.ports import Matrix
from storage.library.chroma import Chroma, Collections
from storage.library.rows import Position, Rows, Shelving

BATCH = 2000  # Under Chroma's cap on one call.
# An index this small is made again after a removal, which leaves no holes in its graph.
QUICK_TO_REBUILD = 5000
Answer = TypeVar("Answer")


class VectorIndex:
    def __init__(self, chroma: Chroma, rows: Rows) -> None:
        self._chroma, self._rows, self._threads = chroma, rows, threading.Lock()
        self._collections: Collections = {}
        self._filled: list[Shelving] = []
        self._seen: Position | None = None

    def filled(self) -> list[Shelving]:
        """Brings the index up to date, and says which collections hold anything."""
        return self._using(lambda: self._filled)

    def nearest(self, shelving: Shelving, vector: Matrix, count: int) -> list[int]:
        """Passage ids, nearest first."""

        def ask() -> list[int]:
            if shelving not in self._filled:
                return []
            found = self._collections[shelving].query([vector], n_results=count, include=[])
            return [int(number) for number in found["ids"][0]]

        return self._using(ask)

    def ids(self, shelving: Shelving) -> set[int]:
        return self._using(
            lambda: _held(self._collections[shelving]) if self._collections else set()
        )

    def rebuild(self) -> None:
        self._using(lambda: self._catch_up(is_damaged=True))

    def _using(self, work: Callable[[], Answer]) -> Answer:
        with self._threads, self._chroma.held():
            for is_damaged in (False, True):
                try:
                    self._catch_up(is_damaged)
                    return work()
                except (FactdeskError, KeyboardInterrupt, SystemExit):
                    raise
                except BaseException as error:  # noqa: BLE001  A panic in Rust is no Exception.
                    self._seen, problem = None, error
        cause = str(problem).partition("\n")[0].rstrip(".")
        raise FactdeskError(f"{self._chroma.name} cannot be used ({cause}).") from problem

    def _catch_up(self, is_damaged: bool) -> None:
        now = self._rows.position()
        marked = None if is_damaged else _parsed(self._chroma.marker(now.library))
        if now == self._seen and not is_damaged and (now == marked or not now.last):
            return
        if not (now.last or marked):  # An empty library needs no index, and so no Chroma.
            self._collections, self._filled, self._seen = {}, [], now
            return
        has_grown = marked is not None and marked[:2] == now[:2]
        is_foreign = not marked or marked.library != now.library
        afresh = is_foreign or (not has_grown and now.last <= QUICK_TO_REBUILD)
        if afresh or marked != self._seen:
            self._collections = self._chroma.open(now.library, afresh=afresh)
        self._seen = None
        if marked != now or afresh:
            self._chroma.mark(None)
            after = marked.last if marked and has_grown else None
            if sum(self._match(shelving, after) for shelving in self._collections):
                self._chroma.purge()
                self._collections = self._chroma.open(now.library, afresh=False)
            self._chroma.mark(" ".join(map(str, now)))
        self._filled = [shelving for shelving, one in self._collections.items() if one.count()]
        if now.last and not self._filled and now == self._rows.position():
            raise LookupError("it has lost its vectors")
        self._seen = now

    def _match(self, shelving: Shelving, after: int | None) -> int:
        """Makes a collection hold what the tables do, and gives how many vectors it erased."""
        collection = self._collections[shelving]
        held = _held(collection) if after is None else set()
        wanted = self._rows.ids(shelving, after or 0)
        gone, new = sorted(held - wanted), sorted(wanted - held)
        for start in range(0, len(gone), BATCH):
            _erase(collection, [str(number) for number in gone[start : start + BATCH]])
        for start in range(0, len(new), BATCH):
            if rows := self._rows.vectors(shelving, new[start : start + BATCH]):
                collection.upsert([str(number) for number in rows], np.stack(list(rows.values())))
        return len(gone)


def _erase(collection: Any, ids: list[str]) -> None:
    """Chroma only hides a deleted vector, and a vector gives away much of its text."""
    held = collection.get(ids, include=["embeddings"])
    if held["ids"]:
        collection.update(held["ids"], np.zeros_like(held["embeddings"]))
        collection.delete(held["ids"])


def _parsed(marker: str | None) -> Position | None:
    match (marker or "").split(" "):
        case [library, removals, last] if last.isdecimal():
            return Position(library, removals, int(last))
    return None


def _held(collection: Any) -> set[int]:
    return {
        int(found)
        for offset in range(0, collection.count(), 10 * BATCH)
        for found in collection.get(include=[], limit=10 * BATCH, offset=offset)["ids"]
    }

"""The vector index as its users see it: it always answers, and no search waits for long work."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import get_args

from filelock import Timeout

from engine.domain.errors import FactdeskError
from engine.domain.vectors import Matrix
from storage.database import Database
from storage.library.exact_search import ExactSearch
from storage.library.index_writer import PAUSES, RETRY_AFTER, IndexWriter
from storage.library.rows import IndexKind, Position, Rows
from storage.library.vector_store import OldFilesError, Progress, VectorStoreError

# This many vectors are stored in a few seconds, so a caller may wait for them.
QUICK_TO_REBUILD = 5000


class VectorIndex:
    """Searches Chroma while it matches the tables, and otherwise the tables themselves."""

    def __init__(self, database: Database, chroma_url: str = "") -> None:
        self._rows, self._writer = Rows(database), IndexWriter(database, chroma_url)
        self._store, self._exact = self._writer.store, ExactSearch(self._rows)
        self._matched: Position | None = None
        self._filled_kinds: tuple[Position | None, list[IndexKind]] = (None, [])
        self._retry_at = 0.0
        database.on_close(self._store.close)

    def update(self) -> None:
        """Follows an add or a removal.

        Once it returns, the index's files hold nothing of removed passages. It waits for new
        passages to be indexed, but leaves the rebuilding of a large index to the background.
        """
        was_erased = self._writer.erase_removed()
        self._retry_at = 0.0
        try:
            self._catch_up(self._rows.position(), may_take_long=not was_erased)
        except VectorStoreError as error:
            self._recover(error)

    def filled_kinds(self) -> list[IndexKind]:
        """Returns the kinds that hold anything, without waiting for Chroma."""
        now = self._rows.position()
        seen, filled_kinds = self._filled_kinds
        if seen != now:
            progress = Progress()
            with suppress(VectorStoreError):  # The tables can tell, and the search will report it.
                self._store.prepare(now)
                progress = self._store.progress(now)
            filled_kinds = [
                kind
                for kind in get_args(IndexKind)
                if kind in progress.filled or self._rows.ids(kind, progress.last)
            ]
            self._filled_kinds = now, filled_kinds
        return filled_kinds

    def nearest(self, kind: IndexKind, vector: Matrix, count: int) -> list[int]:
        """Returns passage ids, nearest first."""
        if kind not in self.filled_kinds():
            return []
        for is_last_try in (False, True):
            now = self._rows.position()
            try:
                if self._catch_up(now, may_take_long=False):
                    return self._store.nearest(now, kind, vector, count)
                break
            except OldFilesError as error:
                self._leave_alone(error)
            except VectorStoreError as error:
                self._matched = None
                if is_last_try:
                    self._recover(error)
        return self._exact.nearest(now, kind, vector, count)

    def ids(self, kind: IndexKind) -> set[int]:
        """Returns the passage ids that Chroma holds, after any repair that it needs."""
        with self._writer.lock():
            self._writer.repair(PAUSES if self._is_large() else ())
        now = self._rows.position()
        if kind not in self._store.progress(now).filled:
            return set()
        return self._store.ids(now, kind)

    def rebuild(self) -> None:
        """Makes the index again from the tables, and waits for that."""
        with self._writer.lock():
            self._writer.rebuild()
        self._retry_at = 0.0

    @contextmanager
    def held_back(self, *, wait: bool) -> Iterator[bool]:
        """Keeps every process from updating the index through a long run of changes.

        Searches read the tables meanwhile. It gives False if other long work is under way, unless
        it is to `wait` for that.
        """
        lock = self._writer.lock(timeout=-1 if wait else 1)
        with suppress(Timeout):
            lock.acquire()
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def is_rebuilding(self) -> bool:
        """Says whether long work on the index is under way, here or in another process."""
        return self._writer.is_busy()

    def _is_large(self) -> bool:
        return self._rows.position().last > QUICK_TO_REBUILD

    def _catch_up(self, now: Position, *, may_take_long: bool) -> bool:
        """Returns whether the store now matches the position."""
        if now == self._matched:
            return True
        if time.monotonic() < self._retry_at or self._writer.is_busy():
            return False
        self._writer.erase_removed()
        after = self._store.progress(now).last
        backlog = self._writer.backlog(now, after)
        if len(backlog) <= QUICK_TO_REBUILD:
            self._writer.add(now, after, backlog)
        elif may_take_long:
            with suppress(Timeout), self._writer.lock(timeout=1):  # Else another is at it.
                self._writer.update()
        else:
            self._repair_in_background()
        if backlog and self._store.progress(now).last < backlog[-1][0]:
            return False
        self._matched = now
        self._exact.forget()
        return True

    def _recover(self, error: VectorStoreError) -> None:
        self._matched = None
        try:
            if self._is_large():
                logging.error("%s It is being repaired, and checks are slower meanwhile.", error)
                self._retry_at = time.monotonic() + RETRY_AFTER
                self._repair_in_background()
            else:
                with suppress(Timeout), self._writer.lock(timeout=1):  # Else another is at it.
                    self._writer.rebuild()
        except (VectorStoreError, OldFilesError) as lasting:
            self._leave_alone(lasting)

    def _leave_alone(self, error: FactdeskError) -> None:
        logging.error("%s Checks work without the index, more slowly.", error)
        self._retry_at = time.monotonic() + RETRY_AFTER

    def _repair_in_background(self) -> None:
        self._store.close()  # Its memory is needed for the exact search.
        self._writer.repair_in_background()

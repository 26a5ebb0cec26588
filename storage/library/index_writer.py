"""Brings the stored vectors in step with the tables, and replaces them if they are damaged.

Run as a module, it does so in the background, where it outlives the command that started it.
"""

import json
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from subprocess import Popen
from typing import get_args

from filelock import FileLock, Timeout

from storage.database import Database
from storage.library.chroma import BATCH
from storage.library.chroma_folder import ChromaFolder
from storage.library.chroma_server import ChromaServer
from storage.library.processes import start_module
from storage.library.rows import IndexKind, Position, Rows
from storage.library.vector_store import VectorStore, VectorStoreError, has_only_grown

# The waits, in seconds, for an error to pass before a large index is taken to be damaged.
PAUSES = (1.0, 3.0, 6.0)
# After a repair has failed, none is tried for this many seconds.
RETRY_AFTER = 30
Backlog = list[tuple[int, IndexKind]]


class IndexWriter:
    """Writes the vectors. Long work holds `lock`, by which other processes know not to wait."""

    def __init__(self, database: Database, chroma_url: str) -> None:
        self._database, self._chroma_url, self._rows = database, chroma_url, Rows(database)
        self._folder = ChromaFolder(database.home, self._rows)
        self.store: VectorStore = self._folder
        if chroma_url:
            self.store = ChromaServer(chroma_url, self._rows)
        self._background: Popen[bytes] | None = None
        self._started_at = 0.0

    def lock(self, timeout: float = -1) -> FileLock:
        """Returns the lock that is held through a long update."""
        return FileLock(self._database.home / "indexing.lock", timeout)

    def is_busy(self) -> bool:
        """Says whether a long update is under way, in any process of this data folder."""
        if self._background and self._background.poll() is None:
            return True
        try:
            with self.lock(timeout=0.1):
                return False
        except Timeout:
            return True

    def erase_removed(self) -> bool:
        """Erases removed passages, also from a folder that was in use before the server."""
        if self.store is not self._folder:
            self._folder.erase_removed()
        return self.store.erase_removed()

    def backlog(self, now: Position, after: int) -> Backlog:
        """Returns the vectors that follow the id `after`, as ids with their kinds, in order."""
        return sorted(
            (number, kind)
            for kind in get_args(IndexKind)
            for number in self._rows.ids(kind, after)
            if number <= now.last
        )

    def add(self, now: Position, after: int, backlog: Backlog) -> None:
        """Stores a backlog, and stops early if a removal overtakes it."""
        numbers = sorted({number for number, _ in backlog})
        by_kind = {name: {n for n, kind in backlog if kind == name} for name in get_args(IndexKind)}
        for start in range(0, len(numbers), BATCH):
            if not has_only_grown(now, self._rows.position()):
                return
            step = numbers[start : start + BATCH]
            batch = {
                kind: vectors
                for kind, ids in by_kind.items()
                if (vectors := self._rows.vectors(kind, ids.intersection(step)))
            }
            self.store.add(now, batch, after, step[-1])
            after = step[-1]

    def update(self) -> None:
        """Erases and adds until the store matches the tables, however long that takes."""
        while True:
            now = self._rows.position()
            self.erase_removed()
            after = self.store.progress(now).last
            backlog = self.backlog(now, after)
            try:
                self.add(now, after, backlog)
            except VectorStoreError:
                if has_only_grown(now, self._rows.position()):
                    raise
            if now == self._rows.position():
                return

    def rebuild(self) -> None:
        """Stores every vector again."""
        self.store.start_again(self._rows.position())
        self.update()

    def repair(self, pauses: Sequence[float]) -> None:
        """Updates the store. It is started again only if it cannot be read after every pause."""
        self.erase_removed()
        now = self._rows.position()
        if not self._is_readable(now, pauses):
            self.store.start_again(now)
        self.update()

    def repair_in_background(self) -> None:
        """Starts a process that repairs the store, unless one is at it already."""
        if self.is_busy():
            return
        # One that has failed, as on a full disk, would most likely fail again at once.
        has_failed = self._background and self._background.returncode
        if has_failed and time.monotonic() < self._started_at + RETRY_AFTER:
            return
        try:
            process = start_module(__name__)
            assert process.stdin and process.stdout
            settings = str(self._database.home.absolute()), self._database.url, self._chroma_url
            # Not as arguments, where any user could read the database's password.
            with process.stdin, process.stdout:
                process.stdin.write(json.dumps(settings).encode())
        except OSError as error:
            raise VectorStoreError("The vector index", error.strerror) from error
        self._background, self._started_at = process, time.monotonic()

    def _is_readable(self, now: Position, pauses: Sequence[float]) -> bool:
        for pause in (0, *pauses):
            time.sleep(pause)
            try:
                self.store.verify(now)
            except VectorStoreError:
                continue
            return True
        return False


def main() -> None:
    """Repairs the store that standard input names. `doctor` meets and reports any failure again."""
    home, database_url, chroma_url = json.load(sys.stdin)
    if Path(home).is_dir():
        with closing(Database(Path(home), database_url)) as database:
            writer = IndexWriter(database, chroma_url)
            with writer.lock(timeout=2), closing(writer.store):
                writer.repair(PAUSES)


if __name__ == "__main__":
    main()

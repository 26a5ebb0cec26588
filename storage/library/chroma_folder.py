"""Keeps the vectors in the data folder, where a worker process runs Chroma on them.

Chroma has no call that wipes a vector from all its files. So an index folder only ever grows. It is
named after the library and its last removal, and the next removal deletes it whole.
"""

import hashlib
import pickle
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from engine.domain.vectors import Matrix
from storage.database import INDEX_FOLDER
from storage.library import chroma_worker
from storage.library.chroma_worker import MARKER, read_marker, write_marker
from storage.library.processes import start_module
from storage.library.rows import IndexKind, Position, Rows
from storage.library.vector_store import (
    Batch,
    OldFilesError,
    Progress,
    VectorStoreError,
    has_only_grown,
)

NAME = "The vector index"
# The waits, in seconds, for other desks' workers to let go of a folder that is being deleted.
DELETION_PAUSES = (0.3, 0.7, 1.0)


class WorkerProcess:
    """A running `chroma_worker`. It ends when its pipes close, also if this process is killed."""

    def __init__(self, folder: Path, lock_file: Path) -> None:
        self.folder, self.has_searched = folder, False
        self._process = start_module(chroma_worker.__name__, folder, lock_file)

    def call(self, method: str, *arguments: object) -> Any:
        """Runs a method of the worker's, and returns its result. A failure ends the worker."""
        assert self._process.stdin and self._process.stdout
        self.has_searched |= method == "nearest"
        error: str | None = "its process ended"
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):  # The error above stands.
                pickle.dump((method, arguments), self._process.stdin)
                self._process.stdin.flush()
                error, result = pickle.load(self._process.stdout)
        finally:
            if error:  # After Ctrl-C too, or the next call would read this one's reply.
                self.close()
        if error:
            raise VectorStoreError(NAME, error)
        return result

    def is_running(self) -> bool:
        """Says whether the worker can still be called."""
        return self._process.poll() is None

    def close(self) -> None:
        """Lets the worker finish what it is writing, and waits for its end."""
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):  # It has ended already.
                pipe.close()
        self._process.wait()


class ChromaFolder:
    """A VectorStore that the command line and a running desk can use at the same time."""

    def __init__(self, home: Path, rows: Rows) -> None:
        self._root, self._rows = home.absolute() / INDEX_FOLDER, rows
        self._lock_file = self._root.with_suffix(".lock")
        self._threads = threading.RLock()
        self._worker: WorkerProcess | None = None

    def progress(self, now: Position) -> Progress:
        """Returns how far this position's folder has got, without starting Chroma."""
        try:
            marker = read_marker(self._folder(now))
        except FileNotFoundError:
            return Progress()
        except (OSError, ValueError) as error:
            raise VectorStoreError(NAME, error) from error
        return Progress(marker.last, frozenset(marker.filled))

    def erase_removed(self) -> bool:
        """Deletes everything but the present folder, an earlier release's index included."""
        had_outdated = False
        while self._outdated():
            had_outdated = True
            # A rebuild may hold the lock nearly always, but then it deletes them itself.
            with _as_store_error(), suppress(Timeout), FileLock(self._lock_file, timeout=0.2):
                for path in self._outdated():
                    _delete(path)
        return had_outdated

    def add(self, now: Position, batch: Batch, after: int, last: int) -> None:
        """Stores the vectors, in a new folder if this position has none."""
        folder = self._folder(now)
        with self._threads, _as_store_error():
            if not (folder / MARKER).exists():
                with FileLock(self._lock_file):
                    # Under the lock, or it could be made just after a removal had looked for it.
                    if not has_only_grown(now, self._rows.position()):
                        raise VectorStoreError(NAME, "the library has changed")
                    if not (folder / MARKER).exists():
                        _make(folder)
            # A new collection's files must not be made from memory that has held a claim's vector.
            is_new = not self.progress(now).filled.issuperset(batch)
            if is_new and self._worker and self._worker.has_searched:
                self.close()
            self._call(now, "add", batch, after, last)

    def nearest(self, now: Position, kind: IndexKind, vector: Matrix, count: int) -> list[int]:
        """Returns passage ids, nearest first."""
        return list(self._call(now, "nearest", kind, vector, count))

    def ids(self, now: Position, kind: IndexKind) -> set[int]:
        """Returns all the passage ids of a kind."""
        return set(self._call(now, "ids", kind))

    def verify(self, now: Position) -> None:
        """Has the worker open the folder, and search it."""
        if self.progress(now).last:
            self._call(now, "verify")

    def start_again(self, now: Position) -> None:
        """Deletes the folder, once Chroma has shown that it works in an empty one beside it.

        If that fails too, the fault is the computer's, such as a full disk, and the index stays.
        """
        trial = self._root.with_name(f"{INDEX_FOLDER}-trial")
        self.close()
        with _as_store_error(), FileLock(self._lock_file):
            try:
                _make(trial)
                worker = WorkerProcess(trial, trial / "lock")
                worker.call("add", {"trial": dict(enumerate(np.eye(384, dtype=np.float32)))}, 0, 1)
                worker.close()
            finally:
                _delete(trial)
            _delete(self._folder(now))

    def prepare(self, now: Position) -> None:
        """Starts the worker, which imports Chroma while the check does its first steps."""
        if (self._folder(now) / MARKER).exists() and self._threads.acquire(blocking=False):
            try:
                self._running_worker(now)
            finally:
                self._threads.release()

    def close(self) -> None:
        """Ends the worker."""
        with self._threads:
            if self._worker:
                self._worker.close()
            self._worker = None

    def _folder(self, now: Position) -> Path:
        # Hashed, because a backup from elsewhere could put anything in these values.
        digest = hashlib.sha256(f"{now.library} {now.removals}".encode()).hexdigest()
        return self._root / digest[:16]

    def _outdated(self) -> list[Path]:
        paths = list(self._root.glob("*"))  # First, or a folder made since would look outdated.
        present = self._folder(self._rows.position())
        return [path for path in paths if path != present]

    def _call(self, now: Position, method: str, *arguments: object) -> Any:
        with self._threads:
            return self._running_worker(now).call(method, *arguments)

    def _running_worker(self, now: Position) -> WorkerProcess:
        with self._threads, _as_store_error():
            worker = self._worker
            if not worker or worker.folder != self._folder(now) or not worker.is_running():
                self.close()
                worker = self._worker = WorkerProcess(self._folder(now), self._lock_file)
            return worker


@contextmanager
def _as_store_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise VectorStoreError(NAME, error.strerror or error) from error


def _make(folder: Path) -> None:
    _delete(folder)
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir(mode=0o700)
    write_marker(folder, 0, [])


def _delete(path: Path) -> None:
    """The marker goes first: that ends the folder's workers, and what is left is never used."""
    for pause in (0, *DELETION_PAUSES):
        time.sleep(pause)
        try:
            if path.is_dir() and not path.is_symlink():
                (path / MARKER).unlink(missing_ok=True)
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
        except OSError as error:
            cause = error.strerror
        else:
            return
    raise OldFilesError(
        f"The old index in {path} may hold removed passages, and cannot be deleted ({cause}): "
        "close any program that has it open, and run factdesk doctor --repair."
    )

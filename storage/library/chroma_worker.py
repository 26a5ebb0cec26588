"""The process that opens an index folder. No other may, not even to read it.

Chroma makes its files from uncleared memory, so they can hold anything that the process has seen.
This one is started for one folder, and is sent nothing but ids and vectors.
"""

import json
import os
import pickle
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from engine.models.environment import set_up_libraries
from storage.library.chroma import Collections, Vector, quiet_settings

MARKER = "position.json"  # A folder without it is being deleted, and must not be used.
WRITING = "writing"  # Left behind only by a worker that was killed as it wrote.


class Marker(NamedTuple):
    """The last passage id in a folder, its filled kinds, and a stamp of the last write."""

    last: int
    filled: list[str]
    stamp: int


def read_marker(folder: Path) -> Marker:
    """Returns a folder's marker. Raises an OSError or a ValueError if it has none that is whole."""
    match json.loads((folder / MARKER).read_bytes()):
        case [int(last), list(filled), int(stamp)]:
            return Marker(last, filled, stamp)
    raise ValueError("its marker is garbled")


def write_marker(folder: Path, last: int, filled: list[str]) -> Marker:
    """Gives a folder a new marker, in one step."""
    marker, draft = Marker(last, filled, time.time_ns()), folder / f"{MARKER}.part"
    draft.write_text(json.dumps(marker))
    draft.replace(folder / MARKER)
    return marker


class Worker:
    """Runs the requests for one folder. The caller holds the lock that all processes share."""

    def __init__(self, folder: Path) -> None:
        import chromadb

        self._folder, self._connect = folder, chromadb.PersistentClient
        self._client: Any = None
        self._seen: Marker | None = None

    def add(self, batch: Mapping[str, Mapping[int, Vector]], after: int, last: int) -> None:
        """Stores the vectors that follow the id `after`, unless another process has done so."""
        marker, collections = self._open()
        if marker.last < after:
            raise LookupError("it has been started again")
        if marker.last >= last:
            return
        (self._folder / WRITING).touch()
        try:
            for name, vectors in batch.items():
                collections.add(name, vectors)
            self._seen = write_marker(self._folder, last, sorted({*marker.filled, *batch}))
        finally:
            (self._folder / WRITING).unlink()

    def nearest(self, name: str, vector: Vector, count: int) -> list[int]:
        """Returns passage ids, nearest first."""
        return self._open()[1].nearest(name, vector, count)

    def ids(self, name: str) -> set[int]:
        """Returns all the passage ids in a collection."""
        return self._open()[1].ids(name)

    def verify(self) -> None:
        """Opens the folder, which searches each collection that should hold anything."""
        self._open()

    def _open(self) -> tuple[Marker, Collections]:
        """A client does not see another process's writes, so after one it is opened again."""
        marker = read_marker(self._folder)
        if (self._folder / WRITING).exists():
            raise LookupError("a write to it was cut off")
        if marker != self._seen:
            if self._client:
                self._client.close()
            self._client = self._connect(self._folder, quiet_settings())
            self._collections = Collections(self._client)
            for name in marker.filled:
                self._collections.verify(name)
            self._seen = marker
        return marker, self._collections


def _exit_when_retired(folder: Path) -> None:
    """Windows lets no other process delete the folder while this one has its files open."""
    while (folder / MARKER).exists():
        time.sleep(0.2)
    os._exit(0)


def main(folder: Path, lock_file: Path) -> None:
    """Answers each request on standard input with (error, result), until an error or the end."""
    set_up_libraries()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever Chroma prints is no reply.
    threading.Thread(target=_exit_when_retired, args=[folder], daemon=True).start()
    worker, lock, error = Worker(folder), FileLock(lock_file), None
    while error is None:
        try:
            method, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            break
        try:
            with lock:
                result = getattr(worker, method)(*arguments)
        except BaseException as problem:  # noqa: BLE001  A panic in Rust is no Exception.
            error, result = str(problem) or type(problem).__name__, None
        pickle.dump((error, result), replies)
        replies.flush()
    os._exit(0)  # All is written, and the desk is waiting.


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

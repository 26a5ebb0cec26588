"""Where the vectors are kept: in the data folder, or on a Chroma server.

Each has a marker that names the position of the library that its vectors match.
"""

import os
import shutil
import sqlite3
import struct
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any, Protocol, get_args
from urllib.parse import urlsplit

from filelock import FileLock

from storage.library.rows import Shelving

# A wider search than Chroma's own, because a missed passage costs more than a millisecond.
HNSW = {"space": "ip", "max_neighbors": 24, "ef_construction": 100, "ef_search": 600}
# Every change goes from Chroma's log to the index at once, so that the log keeps no erased vector.
HNSW["sync_threshold"] = 2
Collections = Mapping[Shelving, Any]


class Chroma(Protocol):
    name: str

    def held(self) -> AbstractContextManager[object]: ...

    def open(self, library: str, *, afresh: bool) -> Collections: ...

    def purge(self) -> None:
        """Wipes what was deleted from the files. It must be opened again afterwards."""

    def marker(self, library: str) -> str | None: ...

    def mark(self, marker: str | None) -> None: ...


def _collections(client: Any, prefix: str) -> Collections:
    return {
        shelving: client.get_or_create_collection(
            prefix + shelving, configuration={"hnsw": HNSW}, embedding_function=None
        )
        for shelving in get_args(Shelving)
    }


def _quiet() -> Any:
    from chromadb.config import Settings

    return Settings(anonymized_telemetry=False)


def _blank_unused_slots(header: Path) -> None:
    """Chroma makes an index's files from uncleared memory, which may hold any text it has seen."""
    _version, _offset, _capacity, used, slot_bytes = struct.unpack_from("<i4Q", header.read_bytes())
    for name, size in {"data_level0.bin": slot_bytes, "length.bin": 4}.items():
        with header.with_name(name).open("r+b") as file:
            unused = file.seek(0, os.SEEK_END) - file.seek(used * size)
            file.write(bytes(max(0, unused)))


class Embedded:
    """An embedded client does not see another process's writes, and must not write beside it.

    So every use holds a file lock. The marker is away while the files change.
    """

    name = "The vector index"

    def __init__(self, home: Path) -> None:
        self._folder, self._lock = home / "chroma", FileLock(home / "chroma.lock")
        self._marker = self._folder / "position"
        self._client: Any = None

    def held(self) -> AbstractContextManager[object]:
        return self._lock

    def open(self, library: str, *, afresh: bool) -> Collections:
        import chromadb

        self._close()
        if afresh:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._client = chromadb.PersistentClient(self._folder, _quiet())
        return _collections(self._client, "")

    def purge(self) -> None:
        self._close()
        with closing(sqlite3.connect(self._folder / "chroma.sqlite3")) as log:
            log.execute("VACUUM")

    def marker(self, library: str) -> str | None:
        return self._marker.read_text(errors="replace") if self._marker.exists() else None

    def mark(self, marker: str | None) -> None:
        if marker is None:
            self._marker.unlink(missing_ok=True)
        else:
            for header in self._folder.glob("*/header.bin"):
                _blank_unused_slots(header)
            self._marker.write_text(marker)

    def _close(self) -> None:
        from chromadb.api.shared_system_client import SharedSystemClient

        client, self._client = self._client, None
        if client:
            client.close()
        # Or a client that failed to open, or has not seen later writes, would be used again.
        SharedSystemClient.clear_system_cache()


class Server:
    """Desks may bring it up to date at the same time, because each only adds what is missing."""

    name = "The Chroma server"

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._client: Any = None
        self._notes: Any = None

    def held(self) -> AbstractContextManager[object]:
        return nullcontext()

    def open(self, library: str, *, afresh: bool) -> Collections:
        import chromadb

        is_secure, prefix = self._url.scheme == "https", f"factdesk-{library}-"
        port = self._url.port or (443 if is_secure else 80)
        self._client = self._client or chromadb.HttpClient(
            self._url.hostname or "", port, is_secure, settings=_quiet()
        )
        collections = _collections(self._client, prefix)
        self._notes = collections["text"]
        return collections

    def purge(self) -> None:
        """The server's files are its own."""

    def marker(self, library: str) -> str | None:
        if self._notes is None:
            self.open(library, afresh=False)
        notes = self._client.get_collection(self._notes.name, embedding_function=None).metadata
        return (notes or {}).get("position")

    def mark(self, marker: str | None) -> None:
        if marker is not None:
            self._notes.modify(metadata={"position": marker})

"""Where the vectors are kept: in the data folder, or on a Chroma server.

Each has a marker that names the position of the library that its vectors match.
"""

import shutil
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Protocol, get_args
from urllib.parse import urlsplit

from filelock import FileLock

from storage.library.rows import Shelving

# A wider search than Chroma's own, because a missed passage costs more than a millisecond.
HNSW = {"space": "ip", "max_neighbors": 24, "ef_construction": 100, "ef_search": 200}
Collections = Mapping[Shelving, Any]


class Chroma(Protocol):
    name: str

    def held(self) -> AbstractContextManager[object]: ...

    def open(self, library: str, *, afresh: bool) -> Collections: ...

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
        from chromadb.api.shared_system_client import SharedSystemClient

        if self._client:
            self._client.close()
        self._client = None
        # Or a client that failed to open, or has not seen later writes, would be used again.
        SharedSystemClient.clear_system_cache()
        if afresh:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._client = chromadb.PersistentClient(self._folder, _quiet())
        return _collections(self._client, "")

    def marker(self, library: str) -> str | None:
        return self._marker.read_text(errors="replace") if self._marker.exists() else None

    def mark(self, marker: str | None) -> None:
        if marker is None:
            self._marker.unlink(missing_ok=True)
        else:
            self._marker.write_text(marker)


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

    def marker(self, library: str) -> str | None:
        if self._notes is None:
            self.open(library, afresh=False)
        notes = self._client.get_collection(self._notes.name, embedding_function=None).metadata
        return (notes or {}).get("position")

    def mark(self, marker: str | None) -> None:
        if marker is not None:
            self._notes.modify(metadata={"position": marker})

"""The Chroma index, kept in step with SQLite and shared safely between processes."""

import shutil
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np
from filelock import FileLock

from engine.ports import Matrix
from engine.types import DocumentKind
from storage.shelf import Shelf

KINDS: tuple[DocumentKind, ...] = get_args(DocumentKind)
BATCH = 2000  # Under Chroma's cap on one call.


class VectorIndex:
    """An embedded client does not see another process's writes, and must not write beside it.

    So every use holds a file lock, and the client is opened afresh whenever the library's
    revision has moved. A marker names the revision that the files match, and is away while they
    change: without it they are not trusted, and are made again from the vectors in SQLite.
    """

    def __init__(self, home: Path, shelf: Shelf) -> None:
        self._folder, self._shelf = home / "chroma", shelf
        self._marker = self._folder / "revision"
        self._threads, self._processes = threading.Lock(), FileLock(home / "chroma.lock")
        self._client: Any = None
        self._collections: dict[DocumentKind, Any] = {}
        self._seen: str | None = None

    def nearest(
        self, vector: Matrix, count: int, outside: Collection[str] = ()
    ) -> dict[DocumentKind, list[int]]:
        """Passage ids for each kind of document that the library has."""
        where = {"doc_id": {"$nin": list(outside)}} if outside else None
        with self.current():
            return {
                kind: [int(found) for found in reply["ids"][0]]
                for kind, collection in self._collections.items()
                for reply in [collection.query([vector], n_results=count, where=where, include=[])]
            }

    @contextmanager
    def current(self) -> Iterator[None]:
        with self._threads, self._processes:
            revision = self._shelf.revision()
            if not revision == self._seen == self._marked():
                self._open(revision)
            yield

    def _marked(self) -> str | None:
        return self._marker.read_text(errors="replace") if self._marker.exists() else None

    def _open(self, revision: str) -> None:
        import chromadb.config

        if self._client:
            self._client.close()
        self._seen, marked = None, self._marked()
        if marked is None:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        options = chromadb.config.Settings(anonymized_telemetry=False)
        self._client = chromadb.PersistentClient(self._folder, options)
        collections = {
            kind: self._client.get_or_create_collection(
                kind, configuration={"hnsw": {"space": "ip"}}, embedding_function=None
            )
            for kind in KINDS
        }
        if marked != revision:
            self._marker.unlink(missing_ok=True)
            for kind, collection in collections.items():
                self._catch_up(kind, collection)
            self._marker.write_text(revision)
        self._collections = {kind: one for kind, one in collections.items() if one.count()}
        self._seen = revision

    def _catch_up(self, kind: DocumentKind, collection: Any) -> None:
        wanted = self._shelf.passage_ids(kind)
        held = {
            int(found)
            for offset in range(0, collection.count(), 10 * BATCH)
            for found in collection.get(include=[], limit=10 * BATCH, offset=offset)["ids"]
        }
        gone, new = sorted(held - wanted), sorted(wanted - held)
        for start in range(0, len(gone), BATCH):
            collection.delete([str(number) for number in gone[start : start + BATCH]])
        for start in range(0, len(new), BATCH):
            if rows := self._shelf.passages(new[start : start + BATCH]):
                collection.add(
                    ids=[str(number) for number in rows],
                    embeddings=np.stack([row.vector for row in rows.values()]),
                    metadatas=[{"doc_id": row.passage.document.id} for row in rows.values()],
                )

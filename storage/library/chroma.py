"""The calls to Chroma, which are the same for a folder and for a server.

The worker process imports this module, so it must stay light.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A wider search than Chroma's own, because a missed passage costs more than a millisecond.
HNSW = {"space": "ip", "max_neighbors": 24, "ef_construction": 100, "ef_search": 600}
# The least that Chroma allows: changes go from its log to the index at once, not at the next start.
HNSW["sync_threshold"] = 2
BATCH = 2000  # Under Chroma's cap on one call.
Vector = NDArray[np.float32]


def quiet_settings() -> Any:
    """Returns the settings under which Chroma reports to nobody."""
    from chromadb.config import Settings

    return Settings(anonymized_telemetry=False)


class Collections:
    """A client's collections of vectors, each made when first named, and keyed by passage id."""

    def __init__(self, client: Any, prefix: str = "") -> None:
        self._client, self._prefix = client, prefix
        self._opened: dict[str, Any] = {}

    def add(self, name: str, vectors: Mapping[int, Vector]) -> None:
        """Stores up to a BATCH of vectors. Storing one again does no harm."""
        collection = self._collection(name)
        ids, matrix = list(map(str, vectors)), np.stack(list(vectors.values()))
        collection.upsert(ids, matrix)
        if len(ids) == 1 and collection.count() == 1:
            # Until a second change, Chroma makes the files anew from memory at every opening.
            collection.upsert(ids, matrix)

    def erase(self, name: str, ids: Sequence[int]) -> None:
        """Blanks vectors and deletes them. Deleting alone would only hide them."""
        collection = self._collection(name)
        for start in range(0, len(ids), BATCH):
            step = list(map(str, ids[start : start + BATCH]))
            held = collection.get(step, include=["embeddings"])
            if held["ids"]:
                collection.update(held["ids"], np.zeros_like(held["embeddings"]))
                collection.delete(held["ids"])

    def nearest(self, name: str, vector: Vector, count: int) -> list[int]:
        """Returns passage ids, nearest first, from a collection that should not be empty."""
        found = self._collection(name).query([vector], n_results=count, include=[])["ids"][0]
        if not found:
            raise LookupError("it has lost its vectors")
        return list(map(int, found))

    def verify(self, name: str) -> None:
        """Raises unless the collection's oldest vector can be read, and searched with."""
        oldest = self._collection(name).get(limit=1, include=["embeddings"])["embeddings"]
        if not len(oldest):
            raise LookupError("it has lost its vectors")
        self.nearest(name, oldest[0], 1)

    def count(self, name: str) -> int:
        """Returns how many vectors a collection holds."""
        return int(self._collection(name).count())

    def ids(self, name: str) -> set[int]:
        """Returns all the passage ids in a collection."""
        collection, step = self._collection(name), 10 * BATCH
        return {
            int(number)
            for offset in range(0, collection.count(), step)
            for number in collection.get(include=[], limit=step, offset=offset)["ids"]
        }

    def note(self, name: str) -> str:
        """Returns the note that is kept with a collection, as it is now."""
        self._opened.pop(name, None)
        return str((self._collection(name).metadata or {}).get("position", ""))

    def set_note(self, name: str, note: str) -> None:
        """Keeps a note with a collection."""
        self._collection(name).modify(metadata={"position": note})

    def _collection(self, name: str) -> Any:
        collection = self._opened.get(name)
        if collection is None:
            collection = self._opened[name] = self._client.get_or_create_collection(
                self._prefix + name, configuration={"hnsw": HNSW}, embedding_function=None
            )
        return collection

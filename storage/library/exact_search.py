"""Finds the nearest passages without an index, by comparing every vector in the tables."""

import threading

import numpy as np

from engine.ports import Matrix
from storage.library.records import IDS_A_QUERY
from storage.library.rows import Position, Rows, Shelving
from storage.library.vector_store import has_only_grown

# 1.5 kB each, which is less than the index that they stand in for. More are read for each search.
MOST_IN_MEMORY = 1_500_000


class ExactSearch:
    """Keeps the vectors in memory, since reading them takes far longer than comparing them."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._threads = rows, threading.Lock()
        self._loaded: dict[Shelving, tuple[Position, list[int], list[Matrix]]] = {}

    def nearest(self, now: Position, shelving: Shelving, vector: Matrix, count: int) -> list[int]:
        """Returns passage ids, nearest first."""
        if now.last > MOST_IN_MEMORY:
            return self._rows.nearest(shelving, vector[None], count)[0]
        with self._threads:
            ids, blocks = self._load(now, shelving)
            if not ids:
                return []
            cosines = np.concatenate([block @ vector for block in blocks])
            return [ids[place] for place in np.argsort(-cosines)[:count]]

    def forget(self) -> None:
        """Frees the memory."""
        self._loaded = {}

    def _load(self, now: Position, shelving: Shelving) -> tuple[list[int], list[Matrix]]:
        seen, ids, blocks = self._loaded.pop(shelving, (None, [], []))
        if not seen or not has_only_grown(seen, now):
            ids, blocks = [], []
        if seen != now:
            new = sorted(self._rows.ids(shelving, after=ids[-1] if ids else 0))
            for start in range(0, len(new), IDS_A_QUERY):
                if vectors := self._rows.vectors(shelving, new[start : start + IDS_A_QUERY]):
                    ids += vectors
                    blocks.append(np.stack(list(vectors.values())))
        self._loaded[shelving] = now, ids, blocks
        return ids, blocks

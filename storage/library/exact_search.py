"""Finds the nearest passages without an index, by comparing every vector in the tables."""

import threading

import numpy as np

from engine.domain.vectors import Matrix
from storage.library.rows import IndexKind, Position, Rows
from storage.library.vector_store import has_only_grown

# 1.5 kB each, which is less than the index that they stand in for. More are read for each search.
MOST_IN_MEMORY = 1_500_000


class ExactSearch:
    """Keeps the vectors in memory, since reading them takes far longer than comparing them."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._threads = rows, threading.Lock()
        self._loaded: dict[IndexKind, tuple[Position, list[int], list[Matrix]]] = {}

    def nearest(self, now: Position, kind: IndexKind, vector: Matrix, count: int) -> list[int]:
        """Returns passage ids, nearest first."""
        if now.last > MOST_IN_MEMORY:
            return self._rows.nearest(kind, vector[None], count)[0]
        with self._threads:
            ids, matrices = self._load(now, kind)
            if not ids:
                return []
            cosines = np.concatenate([matrix @ vector for matrix in matrices])
            return [ids[place] for place in np.argsort(-cosines)[:count]]

    def forget(self) -> None:
        """Frees the memory."""
        self._loaded = {}

    def _load(self, now: Position, kind: IndexKind) -> tuple[list[int], list[Matrix]]:
        seen, ids, matrices = self._loaded.pop(kind, (None, [], []))
        if not seen or not has_only_grown(seen, now):
            ids, matrices = [], []
        if seen != now:
            new = self._rows.ids(kind, after=ids[-1] if ids else 0)
            for numbers, matrix in self._rows.matrices(kind, new):
                ids += numbers
                matrices.append(matrix)
        self._loaded[kind] = now, ids, matrices
        return ids, matrices

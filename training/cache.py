"""Remembers what the models gave, so that training resumes and ablations do not start over."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.domain.protocols import Embedder, Encoder, Entailment, Writer
from engine.domain.vectors import Matrix

Key = TypeVar("Key")


class Memo:
    """A SQLite file of what one model, with one set of weights, has given for each input."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._store = sqlite3.connect(path, check_same_thread=False, timeout=60)
        self._store.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value BLOB)"
        )

    def recall(self, keys: Sequence[Key], work: Callable[[list[Key]], list[bytes]]) -> list[bytes]:
        """The value of each key. `work` is called once, for those that are not stored yet."""
        digests = [hashlib.sha256(json.dumps(key).encode()).digest()[:16] for key in keys]
        with self._lock:
            query = "SELECT key, value FROM memo WHERE key = ?"
            known = dict(row for digest in digests for row in self._store.execute(query, [digest]))
        asked = dict(zip(digests, keys, strict=True))
        if missing := {digest: key for digest, key in asked.items() if digest not in known}:
            fresh = dict(zip(missing, work(list(missing.values())), strict=True))
            with self._lock, self._store:
                self._store.executemany("REPLACE INTO memo VALUES (?, ?)", fresh.items())
            known |= fresh
        return [known[digest] for digest in digests]

    def matrix(self, keys: Sequence[Key], work: Callable[[list[Key]], Matrix]) -> Matrix:
        """As `recall`, for a model that gives a row of float32 for each key."""
        rows = self.recall(keys, lambda missing: [row.tobytes() for row in work(missing)])
        return np.stack([np.frombuffer(row, np.float32) for row in rows])


class CachedEmbedder:
    """An embedder that embeds no text twice."""

    def __init__(self, model: Embedder, memo: Memo) -> None:
        self._model, self._memo = model, memo

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A unit vector for each text."""
        return self._memo.matrix(texts, self._model.embed)


class CachedEncoder:
    """An encoder that reads no pair twice."""

    def __init__(self, model: Encoder, memo: Memo) -> None:
        self._model, self._memo = model, memo

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Whether each premise bears out its statement."""

        def work(missing: list[tuple[str, str]]) -> Matrix:
            return np.stack([np.hstack(entailment) for entailment in self._model.read(missing)])

        return [Entailment(row[:3], row[3:]) for row in self._memo.matrix(pairs, work)]


class CachedWriter:
    """A language model that answers no prompt twice."""

    def __init__(self, model: Writer, memo: Memo) -> None:
        self._model, self._memo = model, memo

    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """An answer to each prompt."""

        def work(missing: list[str]) -> list[bytes]:
            return [answer.encode() for answer in self._model.write(missing, most_tokens)]

        return [answer.decode() for answer in self._memo.recall(prompts, work)]

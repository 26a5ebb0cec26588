"""A vector for each word alone, from the search model's own table of them."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from engine.domain.vectors import Matrix
from engine.models.runners import load_tokenizer

# These rows are common words. Their mean is what every word shares, and says nothing of any.
COMMON_WORDS = slice(2000, 8000)


class WordVectors:
    """Tells that "pupils" is near "students". No network is run, so a word costs nearly nothing."""

    def __init__(self, base: Path) -> None:
        self._tokenizer = load_tokenizer(base)
        weights: Any = safe_open(base / "model.safetensors", "np")
        self._table = weights.get_slice("embeddings.word_embeddings.weight")
        self._centre = self._table[COMMON_WORDS].mean(0)
        self._vector = lru_cache(50_000)(self._look_up)

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A unit vector for each word."""
        vectors = [self._vector(word) for word in texts]
        return np.array(vectors, np.float32).reshape(len(texts), len(self._centre))

    def _look_up(self, word: str) -> Matrix:
        pieces = self._tokenizer.encode(word, add_special_tokens=False).ids or [0]
        vector: Matrix = np.mean([self._table[piece] for piece in pieces], 0) - self._centre
        return vector / float(np.linalg.norm(vector))

"""Finds the labels that have a word, among up to a million."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.language.words import stem

# A stem is looked for among this many of the words that start with it.
MOST_FORMS = 300


class LabelIndex:
    """The labels' words in order, each with the labels that have it."""

    def __init__(self, labels: Sequence[str]) -> None:
        plain = pl.Series(labels, dtype=pl.String).str.normalize("NFKD").str.to_lowercase()
        words = plain.str.replace_all(r"\p{M}", "").str.extract_all(r"\p{L}+|\d+")
        pairs = words.to_frame("word").with_row_index("code").explode("word").drop_nulls()
        pairs = pairs.unique().sort("word", "code")
        runs = pairs["word"].rle().struct.unnest()
        self._words: list[str] = runs["value"].to_list()
        self._starts = np.concatenate([[0], runs["len"].cum_sum().to_numpy()]).astype(int)
        self._codes, self._sizes = pairs["code"].to_numpy(), words.list.len().to_numpy()

    def having(self, wanted: str) -> NDArray[np.int64]:
        """The labels with a word of this stem."""
        start = wanted.removesuffix("i")  # The stem of "library" is "librari".
        first, found = bisect_left(self._words, start), [np.zeros(0, np.int64)]
        for n, word in enumerate(self._words[first : first + MOST_FORMS], first):
            if not word.startswith(start):
                break
            if stem(word) == wanted:
                found.append(self._codes[self._starts[n] : self._starts[n + 1]])
        return np.unique(np.concatenate(found))

    def best(self, stems: Iterable[str], count: int) -> list[int]:
        """The labels that have most of these words, the rarer and the shorter the better."""
        scores = np.zeros(len(self._sizes))
        for wanted in sorted(stems):
            if len(codes := self.having(wanted)):
                scores[codes] += np.log1p(len(scores) / len(codes))
        held = np.flatnonzero(scores)
        order = np.argsort(0.01 * self._sizes[held] - scores[held], kind="stable")
        return list(map(int, held[order[:count]]))

"""The library: documents go in, and candidates for a query come out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.ports import Candidate, Embedder, Query, WiderView
from engine.progress import Report
from engine.retrieval.search import embed_document, embed_for_library
from engine.text.passages import split_document
from engine.types import Document
from storage.shelf import Indexed, Shelf, digest
from storage.vectors import VectorIndex

PASSAGES_A_STEP = 128
# Keyword scores are looked up this deep, for the passages that only their meaning brought up.
KEYWORD_DEPTH = 200


@dataclass(frozen=True)
class Added:
    new: int = 0
    replaced: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        counts = {
            "added": self.new,
            "replaced": self.replaced,
            "already in the library": self.unchanged,
        }
        said = [f"{n:,} document{'s' * (n != 1)} {what}" for what, n in counts.items() if n]
        return f"{', '.join(said) or 'Nothing added'}."


class StoredLibrary:
    def __init__(self, home: Path, shelf: Shelf) -> None:
        self._shelf, self._index = shelf, VectorIndex(home, shelf)

    def open(self) -> None:
        """Brings the vector index up to date now, and not in the next search."""
        with self._index.current():
            pass

    def add(self, documents: Sequence[Document], embedder: Embedder, report: Report) -> Added:
        """Stores as it goes, so that adding the same files again goes on where it stopped."""
        known = self._shelf.digests()
        changed = [one for one in documents if known.get(one.id) != digest(one)]
        total, done, ready = sum(len(one.text) for one in changed), 0, list[Indexed]()
        for document in changed:
            passages, vectors = split_document(document), []
            for start in range(0, len(passages), PASSAGES_A_STEP):
                vectors.append(
                    embed_for_library(passages[start : start + PASSAGES_A_STEP], embedder)
                )
                report("Adding to the library", done + passages[start].start, total)
            whole = embed_document(document, embedder) if len(passages) > 1 else vectors[0][0]
            ready.append(Indexed(document, passages, np.concatenate(vectors), whole[0]))
            done += len(document.text)
            if sum(len(one.passages) for one in ready) >= PASSAGES_A_STEP or done == total:
                self._shelf.put(ready)
                ready = []
        self.open()
        report("Adding to the library", total, total)
        replaced = sum(one.id in known for one in changed)
        return Added(len(changed) - replaced, replaced, len(documents) - len(changed))

    def search(self, query: Query, count: int) -> list[Candidate]:
        ids, keywords = set[int](), dict[int, float]()
        of_documents: dict[str, float] = {}
        for kind, nearest in self._index.nearest(query.vector, count).items():
            scores = self._shelf.keyword_scores(query.text, kind, KEYWORD_DEPTH)
            ids |= {*nearest, *list(scores)[:count]}
            keywords |= scores
            of_documents |= self._shelf.document_scores(query.text, kind, KEYWORD_DEPTH)
        return [
            Candidate(
                passage,
                vector,
                keywords.get(number, 0.0),
                WiderView(untitled, document, of_documents.get(passage.document.id, 0.0)),
            )
            for number, (passage, vector, untitled, document) in self._shelf.passages(ids).items()
        ]

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        further: list[str] = []
        while len(further) < count and len(known) + len(further) < self._shelf.count():
            nearest = self._index.nearest(query.vector, 50, outside=[*known, *further])
            rows = self._shelf.passages([number for ids in nearest.values() for number in ids])
            if not rows:
                break
            ranked = sorted(rows.values(), key=lambda row: -float(row.vector @ query.vector))
            further += dict.fromkeys(row.passage.document.id for row in ranked)
        return further[: max(0, count)]

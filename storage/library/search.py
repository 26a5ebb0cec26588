"""The library as a check sees it: a query goes in, and candidates come out."""

from collections.abc import Collection
from typing import get_args

from engine.ports import Candidate, Matrix, Query, ShelvedPicture, WiderView
from engine.types import DocumentKind
from storage.library.rows import EVERYWHERE, Rows, Scope, Shelving
from storage.library.shelf import Shelf
from storage.library.vectors import VectorIndex

# A scope that has too few of this many nearest passages is read whole.
SIFTED = 600


class StoredLibrary:
    """Finds passages and pictures in the stored documents, by their vectors and their words."""

    def __init__(self, shelf: Shelf, chroma_url: str = "") -> None:
        self.shelf, self.rows = shelf, Rows(shelf.database)
        self.index = VectorIndex(shelf.database, chroma_url)

    def search(self, query: Query, count: int) -> list[Candidate]:
        """Returns the `count` nearest passages and best keyword matches of each kind."""
        ids, keywords, of_documents = set[int](), dict[int, float](), dict[str, float]()
        scope, size = Scope(query.collection), self.rows.position().last
        for kind in self._kinds():
            scores = self.shelf.keywords.scores(query, "passages", kind, size)
            ids |= {*self._nearest(kind, query.vector, count, scope), *list(scores)[:count]}
            keywords |= scores
            if query.ranks_documents:
                scores = self.shelf.keywords.scores(query, "documents", kind, size)
                owners = self.rows.documents_of(scores)
                of_documents |= {doc_id: scores[number] for number, doc_id in owners.items()}
        return [
            Candidate(
                passage,
                vector,
                keywords.get(number, 0.0),
                WiderView(untitled, document, of_documents.get(passage.document.id, 0.0)),
            )
            for number, (passage, vector, untitled, document) in self.rows.passages(ids).items()
        ]

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        """Returns the ids of the nearest documents that are not among the `known`."""
        further: list[str] = []
        while len(further) < count:
            scope = Scope(query.collection, (*known, *further))
            rows = self.rows.passages(
                [
                    number
                    for kind in self._kinds()
                    for number in self._nearest(kind, query.vector, 50, scope)
                ]
            )
            if not rows:
                break
            ranked = sorted(rows.values(), key=lambda row: -float(row.vector @ query.vector))
            further += dict.fromkeys(row.passage.document.id for row in ranked)
        return further[: max(0, count)]

    def has_pictures(self) -> bool:
        """Says whether any document is a picture."""
        return "pictures" in self.index.shelvings()

    def pictures_like(self, vector: Matrix, count: int, collection: str) -> list[ShelvedPicture]:
        """Returns the pictures nearest to a vector, the most alike first."""
        ids = self._nearest("pictures", vector, count, Scope(collection))
        return sorted(self.rows.pictures(ids, vector), key=lambda one: -one.likeness)

    def _kinds(self) -> list[DocumentKind]:
        filled = self.index.shelvings()
        return [kind for kind in get_args(DocumentKind) if kind in filled]

    def _nearest(self, shelving: Shelving, vector: Matrix, count: int, scope: Scope) -> list[int]:
        """Chroma's own filters read the whole library, and fail on a large collection."""
        if scope == EVERYWHERE:
            return self.index.nearest(shelving, vector, count)
        near = self.index.nearest(shelving, vector, SIFTED)
        if len(held := self.rows.within(scope, near)) >= count or len(near) < SIFTED:
            return held[:count]
        return self.rows.nearest(shelving, vector[None], count, scope)[0]

"""The library as a check sees it: a query goes in, and candidates come out."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import get_args

from engine.domain.documents import DocumentKind, Passage
from engine.domain.evidence import Candidate, Query, WiderView
from engine.domain.frames import TableFrame
from engine.domain.pictures import StoredPicture
from engine.domain.vectors import Matrix
from storage.library.documents import DocumentStore
from storage.library.rows import EVERYWHERE, IndexKind, Rows, Scope
from storage.library.table_search import TableSearch
from storage.library.vectors import VectorIndex

# A scope that has too few of this many nearest passages is read whole.
SIFTED = 600


class StoredLibrary:
    """Finds passages, tables and pictures in the stored documents, by their vectors and words."""

    def __init__(self, store: DocumentStore, chroma_url: str = "") -> None:
        self.store, self.rows = store, Rows(store.database)
        self.index = VectorIndex(store.database, chroma_url)
        self.frames = TableSearch(store, self.rows)

    def search(self, query: Query, count: int) -> list[Candidate]:
        """Returns the `count` nearest passages and best keyword matches of each kind."""
        ids, keywords, of_documents = set[int](), dict[int, float](), dict[str, float]()
        scope, size = Scope(query.collection, query.documents), self.rows.position().last
        for kind in self._kinds():
            scores = self.store.keywords.scores(query, "passages", kind, size)
            ids |= {*self._nearest(kind, query.vector, count, scope), *list(scores)[:count]}
            keywords |= scores
            if query.ranks_documents:
                scores = self.store.keywords.scores(query, "documents", kind, size)
                owners = self.rows.documents_of(scores)
                of_documents |= {doc_id: scores[number] for number, doc_id in owners.items()}
        return [
            Candidate(
                passage,
                vector,
                keywords.get(number, 0.0),
                WiderView(untitled, document, of_documents.get(passage.source.id, 0.0)),
            )
            for number, (passage, vector, untitled, document) in self.rows.passages(ids).items()
        ]

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        """Returns the ids of the nearest documents that are not among the `known`."""
        further: list[str] = []
        while len(further) < count:
            scope = Scope(query.collection, query.documents, (*known, *further))
            near = (self._nearest(kind, query.vector, 50, scope) for kind in self._kinds())
            if not (rows := self.rows.passages(list(chain.from_iterable(near)))):
                break
            ranked = sorted(rows.values(), key=lambda row: -float(row.vector @ query.vector))
            further += dict.fromkeys(row.passage.source.id for row in ranked)
        return further[: max(0, count)]

    def tables(
        self,
        query: Query,
        found: Sequence[Candidate],
        admits: Callable[[Candidate], bool],
        count: int,
    ) -> list[TableFrame]:
        """Returns the likeliest tables in the query's collection whose first row it `admits`."""
        return self.frames.best(query, found, admits, count)

    def unindexed_rows(self, query: Query, count: int) -> list[Passage]:
        """Returns rows of big tables, few of which are passages, by the query's words."""
        return self.frames.unindexed_rows(query, count)

    def has_pictures(self) -> bool:
        """Says whether any document is a picture."""
        return "pictures" in self.index.filled_kinds()

    def pictures_like(self, vector: Matrix, count: int, collection: str) -> list[StoredPicture]:
        """Returns the pictures nearest to a vector, the most alike first."""
        ids = self._nearest("pictures", vector, count, Scope(collection))
        return sorted(self.rows.pictures(ids, vector), key=lambda picture: -picture.likeness)

    def _kinds(self) -> list[DocumentKind]:
        filled = self.index.filled_kinds()
        return [kind for kind in get_args(DocumentKind) if kind in filled]

    def _nearest(self, kind: IndexKind, vector: Matrix, count: int, scope: Scope) -> list[int]:
        """Chroma's own filters read the whole library, and fail on a large collection."""
        if scope == EVERYWHERE:
            return self.index.nearest(kind, vector, count)
        near = self.index.nearest(kind, vector, SIFTED)
        if len(held := self.rows.within(scope, near)) >= count or len(near) < SIFTED:
            return held[:count]
        return self.rows.nearest(kind, vector[None], count, scope)[0]

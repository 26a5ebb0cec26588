"""Labelled claims put to a real library, so that the reasoners learn on what a search brings up."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.domain.documents import Document, Passage
from engine.domain.evidence import Candidate, Query
from engine.domain.frames import TableFrame
from engine.domain.pictures import StoredPicture
from engine.domain.progress import Report
from engine.domain.protocols import Embedder, Library
from engine.domain.vectors import Matrix
from engine.domain.verdicts import Verdict
from storage.database import Database
from storage.library.adding import add, indexer
from storage.library.documents import DocumentStore
from storage.library.matching import plan_documents
from storage.library.search import StoredLibrary
from training.data.examples import Example, read_examples

# The share of each set that is searched. In the other sets a label holds for the given text only.
SEARCHED = {"check-covid": 0.8, "fool-me-twice": 0.45, "fever": 0.08}
# Here one page alone decides a claim, so without that page there is not enough evidence.
ONE_PAGE_DECIDES = {"fool-me-twice": 0.15, "fever": 0.02}


@dataclass(frozen=True)
class LibraryWithout:
    """A library of text, with the pages of these titles taken out."""

    library: Library
    titles: Collection[str]

    def search(self, query: Query, count: int) -> list[Candidate]:
        """The library's candidates from its other pages."""
        found = self.library.search(query, 3 * count)
        return [hit for hit in found if hit.passage.source.title not in self.titles]

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        """No further documents: their ranking is not trained on."""
        return []

    def tables(
        self,
        query: Query,
        found: Sequence[Candidate],
        admits: Callable[[Candidate], bool],
        count: int,
    ) -> list[TableFrame]:
        """The library's tables from its other pages."""

        def is_kept(row: Candidate) -> bool:
            return row.passage.source.title not in self.titles and admits(row)

        return self.library.tables(query, found, is_kept, count)

    def unindexed_rows(self, query: Query, count: int) -> list[Passage]:
        """The rows of big tables on its other pages."""
        rows = self.library.unindexed_rows(query, count)
        return [row for row in rows if row.source.title not in self.titles]

    def has_pictures(self) -> bool:
        """Never."""
        return False

    def pictures_like(self, vector: Matrix, count: int, collection: str) -> list[StoredPicture]:
        """No pictures."""
        return []


def open_library(
    documents: Sequence[Document], home: Path, embedder: Embedder, report: Report
) -> StoredLibrary:
    """A library in `home` with the documents in it. What it holds already is not added again."""
    library = StoredLibrary(DocumentStore(Database(home)))
    plan = plan_documents(library.store, documents, {})
    add(library.store, plan.incoming, indexer(lambda: embedder), report)
    return library


def cited_pages(folder: Path, pages: Sequence[Document]) -> list[Document]:
    """The pages that the held-out claims rest on. The whole corpus is slow to embed."""
    held = (item for item in read_examples(folder / "train.jsonl") if item.fold != "encoder")
    titles = {evidence.title for example in held for evidence in example.claim.evidence}
    return [page for page in pages if page.title in titles]


def searched_examples(
    folder: Path, library: Library, chooser: random.Random, share: float
) -> Iterator[tuple[Example, Library]]:
    """A set's claims without their evidence, each with the library that it is to be put to."""
    for example in read_examples(folder / "train.jsonl"):
        evidence = example.claim.evidence
        # An undecided label that came with evidence says nothing of the rest of the corpus.
        if example.fold == "encoder" or (evidence and example.label is Verdict.NOT_ENOUGH_EVIDENCE):
            continue
        bare = replace(example, claim=replace(example.claim, evidence=()), stances={})
        if chooser.random() < share * SEARCHED[folder.name]:
            rationale = tuple(item.text for item in evidence)
            yield replace(bare, source=f"{example.source} (library)", rationale=rationale), library
        if evidence and chooser.random() < share * ONE_PAGE_DECIDES.get(folder.name, 0):
            emptied = replace(bare, source="removed (library)", rationale=())
            without = LibraryWithout(library, {item.title for item in evidence})
            yield replace(emptied, label=Verdict.NOT_ENOUGH_EVIDENCE), without

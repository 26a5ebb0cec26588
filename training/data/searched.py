"""Labelled claims put to a real library, so that the reasoners learn on what a search brings up."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine.ports import Candidate, Embedder, Library, Matrix, Query, ShelvedPicture
from engine.progress import Report
from engine.readers.corpus import read_corpus
from engine.readers.files import File
from engine.types import Verdict
from storage.database import Database
from storage.library.adding import add, indexer
from storage.library.matching import plan_documents
from storage.library.search import StoredLibrary
from storage.library.shelf import Shelf
from training.data.examples import Example, read_examples

# The share of each set that is searched. In the other sets a label holds for the given text only.
SEARCHED = {"check-covid": 1.0, "fool-me-twice": 1.0, "fever": 0.6}
# Here one page alone decides a claim, so without that page there is not enough evidence.
ONE_PAGE_DECIDES = {"fool-me-twice": 0.3, "fever": 0.08}


@dataclass(frozen=True)
class Without:
    """A library with some pages taken out."""

    library: Library
    titles: Collection[str]

    def search(self, query: Query, count: int) -> list[Candidate]:
        found = self.library.search(query, 3 * count)
        return [one for one in found if one.passage.document.title not in self.titles]

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        return []

    def has_pictures(self) -> bool:
        return False

    def pictures_like(self, vector: Matrix, count: int, collection: str) -> list[ShelvedPicture]:
        return []


def open_corpus(corpus: Path, home: Path, embedder: Embedder, report: Report) -> StoredLibrary:
    library = StoredLibrary(Shelf(Database(home)))
    plan = plan_documents(library.shelf, read_corpus(File.at(corpus)).documents, {})
    add(library.shelf, plan.arrivals, indexer(lambda: embedder), report)
    return library


def is_searchable(example: Example) -> bool:
    """An undecided label that came with evidence says nothing of the rest of the corpus."""
    return example.label is not Verdict.NOT_ENOUGH_EVIDENCE or not example.claim.evidence


def as_search(example: Example) -> Example:
    return replace(
        example,
        source=f"{example.source} (library)",
        claim=replace(example.claim, evidence=()),
        rationale=tuple(item.text for item in example.claim.evidence),
        stances={},
    )


def searched_examples(
    folder: Path, library: Library, chooser: random.Random, share: float
) -> Iterator[tuple[Example, Library]]:
    for example in read_examples(folder / "train.jsonl"):
        if example.fold == "encoder" or not is_searchable(example):
            continue
        if chooser.random() < share * SEARCHED[folder.name]:
            yield as_search(example), library
        titles = {item.title for item in example.claim.evidence}
        if titles and chooser.random() < share * ONE_PAGE_DECIDES.get(folder.name, 0):
            emptied = replace(as_search(example), source="removed (library)", rationale=())
            yield replace(emptied, label=Verdict.NOT_ENOUGH_EVIDENCE), Without(library, titles)

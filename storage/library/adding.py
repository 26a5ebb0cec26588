"""Embeds documents and stores them as it goes, so that adding again goes on where it stopped."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from engine.ports import Embedder
from engine.progress import Report
from engine.retrieval.embedding import embed_documents
from engine.text.passages import split_document
from engine.types import Document
from storage.library.search import StoredLibrary
from storage.library.shelf import SOURCE_FIELDS, Arrival, Indexed

CHARACTERS_A_STEP, DOCUMENTS_A_STEP = 100_000, 500
TASK = "Adding to the library"
Indexer = Callable[[Iterable[Sequence[Arrival]]], Iterator[Sequence[Indexed]]]
"""Embeds groups of documents, and gives them back in order."""


@dataclass(frozen=True)
class Added:
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    problems: tuple[str, ...] = ()

    def __add__(self, other: "Added") -> "Added":
        return Added(
            self.new + other.new,
            self.replaced + other.replaced,
            self.unchanged + other.unchanged,
            self.problems + other.problems,
        )

    def __str__(self) -> str:
        counts = {
            "added": self.new,
            "replaced": self.replaced,
            "already in the library": self.unchanged,
        }
        said = [f"{n:,} document{'s' * (n != 1)} {what}" for what, n in counts.items() if n]
        return f"{', '.join(said) or 'Nothing added'}."


def arrival(document: Document) -> Arrival:
    fields = [getattr(document, name) for name in (*SOURCE_FIELDS, "text")]
    return Arrival(document, hashlib.sha256(repr(fields).encode()).hexdigest())


def index_group(embedder: Embedder, group: Sequence[Arrival]) -> list[Indexed]:
    split = [(one.document, split_document(one.document)) for one in group]
    vectors = embed_documents(split, embedder)
    return [
        Indexed(one, passages, *own)
        for one, (_, passages), own in zip(group, split, vectors, strict=True)
    ]


def indexer(embedder: Callable[[], Embedder]) -> Indexer:
    """The next group is embedded while the last is being stored."""

    def index(groups: Iterable[Sequence[Arrival]]) -> Iterator[Sequence[Indexed]]:
        with ThreadPoolExecutor(2) as pool:
            jobs = []
            for group in groups:
                jobs.append(pool.submit(partial(index_group, embedder()), group))
                if len(jobs) > 1:
                    yield jobs.pop(0).result()
            yield from (job.result() for job in jobs)

    return index


def add(
    library: StoredLibrary,
    arrivals: Sequence[Arrival],
    index: Indexer,
    report: Report,
    *,
    even_if_known: bool = False,
) -> Added:
    known = library.shelf.digests([one.document.id for one in arrivals])
    changed = [one for one in arrivals if even_if_known or known.get(one.document.id) != one.digest]
    total, done = sum(len(one.document.text) for one in changed), 0
    report(TASK, 0, total)
    for entries in index(_groups(changed)):
        library.shelf.put(entries)
        done += sum(len(entry.arrival.document.text) for entry in entries)
        report(TASK, done, total)
    replaced = sum(one.document.id in known for one in changed)
    return Added(len(changed) - replaced, replaced, len(arrivals) - len(changed))


def _groups(arrivals: Sequence[Arrival]) -> Iterator[list[Arrival]]:
    group, size = list[Arrival](), 0
    for one in arrivals:
        group.append(one)
        size += len(one.document.text)
        if size >= CHARACTERS_A_STEP or len(group) >= DOCUMENTS_A_STEP or one is arrivals[-1]:
            yield group
            group, size = [], 0

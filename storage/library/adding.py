"""Embeds documents and stores them as it goes, so that adding again goes on where it stopped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from engine.ports import Embedder
from engine.progress import Report, silent
from engine.retrieval.embedding import embed_documents
from engine.text.passages import split_document
from engine.types import Document
from storage.library import writing
from storage.library.details import Given, details_of, with_details
from storage.library.records import Arrival, Embedded
from storage.library.shelf import Shelf

CHARACTERS_A_STEP, DOCUMENTS_A_STEP = 100_000, 500
TASK = "Adding to the library"
Indexer = Callable[[Iterable[Sequence[Document]]], Iterator[Sequence[Embedded]]]
"""Embeds groups of documents, and gives them back in order."""


def index_group(embedder: Embedder, group: Sequence[Document]) -> list[Embedded]:
    """Cuts each document into passages, and embeds them."""
    split = [(document, split_document(document)) for document in group]
    vectors = embed_documents(split, embedder)
    return [Embedded(passages, *own) for (_, passages), own in zip(split, vectors, strict=True)]


def indexer(embedder: Callable[[], Embedder]) -> Indexer:
    """Embeds in this process: the next group while the last is being stored."""

    def index(groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
        with ThreadPoolExecutor(2) as pool:
            jobs = []
            for group in groups:
                jobs.append(pool.submit(partial(index_group, embedder()), group))
                if len(jobs) > 1:
                    yield jobs.pop(0).result()
            yield from (job.result() for job in jobs)

    return index


def add(shelf: Shelf, arrivals: Sequence[Arrival], index: Indexer, report: Report) -> None:
    """Embeds and stores the documents, a group at a time."""
    for group, embedded in _embedded(arrivals, index, report):
        writing.put(shelf, list(zip(group, embedded, strict=True)))


def embed_again(shelf: Shelf, index: Indexer, report: Report) -> None:
    """Gives every document new vectors."""
    stored = [Arrival(shelf.get(record.id), record.provenance) for record in shelf.records()]
    for group, embedded in _embedded(stored, index, report):
        documents = [arrival.document for arrival in group]
        writing.put_again(shelf, list(zip(documents, embedded, strict=True)))


def edit(shelf: Shelf, doc_id: str, given: Given, seen: Given, index: Indexer) -> None:
    """Sets the details that differ from the document's own, or none if it is not as `seen`."""
    writing.require_as_seen(record := shelf.record(doc_id), seen)
    standing, retitled = details_of(record.source), None
    changes = {name: value for name, value in given.items() if value != standing[name]}
    if "title" in changes:
        new = with_details(stored := shelf.get(doc_id), {"title": changes["title"]})
        ((embedded,),) = index([[new]])
        retitled = stored, new, embedded
    if changes:
        writing.describe(shelf, doc_id, changes, seen, retitled)


def bring_back(shelf: Shelf, doc_id: str, version: int, index: Indexer) -> None:
    """Makes a replaced version the evidence again, with the trust and collection that stand."""
    standing = shelf.record(doc_id).provenance
    earlier, *attachments = shelf.replaced_version(doc_id, version)
    given = {
        name: value
        for name, value in earlier.provenance.given.items()
        if name not in ("trust", "collection")
    }
    provenance = replace(earlier.provenance, origin=standing.origin, given=given)
    add(
        shelf,
        [replace(earlier, provenance=provenance, is_version=True), *attachments],
        index,
        silent,
    )


def _embedded(
    arrivals: Sequence[Arrival], index: Indexer, report: Report
) -> Iterator[tuple[list[Arrival], Sequence[Embedded]]]:
    groups = list(_groups(arrivals))
    total, done = sum(len(arrival.document.text) for arrival in arrivals), 0
    report(TASK, 0, total)
    embedded = index([arrival.document for arrival in group] for group in groups)
    for group, own in zip(groups, embedded, strict=True):
        yield group, own
        done += sum(len(arrival.document.text) for arrival in group)
        report(TASK, done, total)


def _groups(arrivals: Sequence[Arrival]) -> Iterator[list[Arrival]]:
    """A mail and its attachments stay in one group, so that a kill cannot part them."""
    group, size = list[Arrival](), 0
    for arrival in arrivals:
        is_full = size >= CHARACTERS_A_STEP or len(group) >= DOCUMENTS_A_STEP
        if is_full and not arrival.provenance.parent:
            yield group
            group, size = [], 0
        group.append(arrival)
        size += len(arrival.document.text)
    if group:
        yield group

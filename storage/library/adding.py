"""Embeds documents and stores them as it goes, so that adding again goes on where it stopped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from engine.domain.documents import Document, Passage
from engine.domain.progress import Report, silent
from engine.domain.protocols import Embedder
from engine.language.passages import split_document
from engine.models.embedding import embed_documents
from storage.library import describing, framing, writing
from storage.library.details import Given, descriptive, details_of, with_details
from storage.library.documents import DocumentStore
from storage.library.records import Embedded, PendingDocument

CHARACTERS_A_STEP, DOCUMENTS_A_STEP = 100_000, 500
# Files that are slow to read are stored after this many, so that little is read twice.
FILES_A_STEP = 16
TASK = "Adding to the library"
Indexer = Callable[[Iterable[Sequence[Document]]], Iterator[Sequence[Embedded]]]
"""Embeds groups of documents, and gives them back in order."""


def index_group(embedder: Embedder, group: Sequence[Document]) -> list[Embedded]:
    """Cuts each document into passages and frames, and embeds them.

    A picture is indexed under its first passage, so one without words gets an empty passage.
    """
    split = [
        (document, split_document(document, sampled=True) or [Passage(document.source, 0, "")])
        for document in group
    ]
    return [
        Embedded(passages, *pair, framing.frames_for(document, embedder))
        for (document, passages), pair in zip(split, embed_documents(split, embedder), strict=True)
    ]


def indexer(embedder: Callable[[], Embedder]) -> Indexer:
    """Returns an Indexer that embeds in this process, one group while the last is being stored."""

    def index(groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
        with ThreadPoolExecutor(2) as pool:
            jobs = []
            for group in groups:
                jobs.append(pool.submit(index_group, embedder(), group))
                if len(jobs) > 1:
                    yield jobs.pop(0).result()
            yield from (job.result() for job in jobs)

    return index


def add(
    store: DocumentStore, incoming: Sequence[PendingDocument], index: Indexer, report: Report
) -> None:
    """Embeds and stores the documents, a group at a time."""
    for entries in _embedded(incoming, index, report):
        writing.put(store, entries)


def embed_again(store: DocumentStore, index: Indexer, report: Report) -> None:
    """Gives every document new vectors."""
    stored = [PendingDocument(store.get(known.id), known.provenance) for known in store.records()]
    for entries in _embedded(stored, index, report):
        writing.put_again(store, entries)


def edit(store: DocumentStore, doc_id: str, given: Given, seen: Given, index: Indexer) -> None:
    """Sets the details that differ from the document's own, or none if it is not as `seen`."""
    describing.require_as_seen(record := store.record(doc_id), seen)
    standing, retitled = details_of(record.source), None
    changes = {name: value for name, value in given.items() if value != standing[name]}
    if "title" in changes:
        new = with_details(stored := store.get(doc_id), {"title": changes["title"]})
        ((embedded,),) = index([[new]])
        retitled = stored, new, embedded
    if changes:
        describing.describe(store, doc_id, changes, seen, retitled)


def bring_back(store: DocumentStore, doc_id: str, version: int, index: Indexer) -> None:
    """Makes a replaced version the evidence again, with the trust and collection that stand."""
    standing = store.record(doc_id).provenance
    earlier, *attachments = store.replaced_version(doc_id, version)
    given = descriptive(earlier.provenance.given)
    provenance = replace(earlier.provenance, origin=standing.origin, given=given)
    restored = replace(earlier, provenance=provenance, is_version=True)
    add(store, [restored, *attachments], index, silent)


def _embedded(
    incoming: Sequence[PendingDocument], index: Indexer, report: Report
) -> Iterator[writing.Entries]:
    groups = list(_groups(incoming))
    total, done = sum(len(pending.document.text) for pending in incoming), 0
    report(TASK, 0, total)
    embedded = index([pending.document for pending in group] for group in groups)
    for group, vectors in zip(groups, embedded, strict=True):
        yield list(zip(group, vectors, strict=True))
        done += sum(len(pending.document.text) for pending in group)
        report(TASK, done, total)


def _groups(incoming: Sequence[PendingDocument]) -> Iterator[list[PendingDocument]]:
    """A mail and its attachments stay in one group, so that a kill cannot part them."""
    group, size = list[PendingDocument](), 0
    for pending in incoming:
        is_full = size >= CHARACTERS_A_STEP or len(group) >= DOCUMENTS_A_STEP
        if is_full and not pending.provenance.parent:
            yield group
            group, size = [], 0
        group.append(pending)
        size += len(pending.document.text)
    if group:
        yield group

"""Decides what each line of a corpus is to the library. Its ids replace only its own lines."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest.documents import ParsedFile
from engine.ingest.files import File, file_id
from storage.library.details import Given
from storage.library.documents import DocumentStore
from storage.library.plans import (
    Plan,
    as_version_of,
    described,
    free_id,
    set_aside_note,
    was_set_aside,
)
from storage.library.records import PendingDocument, Provenance, Record, content_digest, label


def plan_lines(
    store: DocumentStore, file: File, read: ParsedFile, given: Given, replaces: Record | None
) -> Plan:
    """Plans adding a corpus. A line whose id is taken gets the corpus's id before its own."""
    corpus, digests = _corpus(store, file, replaces), [*map(content_digest, read.lines)]
    stored = {record.provenance.part: record for record in store.records(file_id=corpus.file_id)}
    holders = {held.id: held for held in store.among("id", [line.id for line in read.lines])}
    twins = {record.provenance.digest: record for record in store.among("digest", digests)}
    versions = {record.provenance.digest: record for record in store.versions("digest", digests)}
    unlinked, same_text = _from_format_0001(store, read.lines, holders)
    if same_text or (replaces and replaces.id in unlinked):
        stored = unlinked | stored
    plan = Plan(problems=read.problems)
    for line, digest in zip(read.lines, digests, strict=True):
        former, version = stored.get(line.id), versions.get(digest)
        provenance = replace(corpus, digest=digest, part=line.id)
        if former and (former.provenance.digest == digest or former.id in same_text):
            if former.provenance.original == provenance.original:
                plan.unchanged.append(former)
            else:
                plan.link(former, line, provenance)
        elif former and version and not replaces and was_set_aside(version, former, file.origin):
            plan.unchanged.append(former)
            plan.notes.append(set_aside_note(file.name, version))
        elif former:
            pending = PendingDocument(replace(line, id=former.id), provenance, file.data)
            plan.incoming.append(as_version_of(former, pending, given))
        elif twin := twins.get(digest):
            plan.unchanged.append(twin)
        else:
            is_taken = line.id in holders
            doc_id = free_id(store, f"{corpus.file_id}/{line.id}") if is_taken else line.id
            pending = PendingDocument(replace(line, id=doc_id), provenance, file.data)
            plan.incoming.append(described(pending, given))
    return plan


def _corpus(store: DocumentStore, file: File, replaces: Record | None) -> Provenance:
    """What its lines share. It is the corpus that is named, or from its place, or has its bytes."""
    if replaces and replaces.provenance.original and not replaces.provenance.part:
        raise FactdeskError(f"{file.name} is a corpus, and {label(replaces.source)} is not.")
    shared = partial(Provenance, digest="", original=file.digest, origin=file.origin)
    for record in filter(None, (replaces, *store.records_at(file.origin, 2))):
        if record.provenance.part:
            return shared(file_id=record.provenance.file_id)
    for copy in store.records(1, original=file.digest, parent=""):
        return replace(copy.provenance, given={})
    return shared(file_id=file_id(file.name, (file.origin + file.digest).encode()))


def _from_format_0001(
    store: DocumentStore, lines: Sequence[Document], holders: dict[str, Record]
) -> tuple[dict[str, Record], set[str]]:
    """The stored lines with these ids that know no corpus, and those of them with the same text.

    One line in common shows that they are this corpus's.
    """
    unlinked = {record.id: record for record in holders.values() if not record.provenance.original}
    texts = store.texts(unlinked)
    return unlinked, {line.id for line in lines if texts.get(line.id) == line.text}

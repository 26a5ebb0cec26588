"""Decides what a file is to the library: known, moved, a new version or a new document.

Different content is a new document, unless it comes from the same place or the user says that it
is a new version. Known bytes at another place have moved there.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest.content import OcrContext
from engine.ingest.documents import read_file
from engine.ingest.files import File
from storage.library import describing
from storage.library.corpora import plan_lines
from storage.library.details import Given, details_of
from storage.library.documents import DocumentStore
from storage.library.pending import pending_documents
from storage.library.plans import (
    Plan,
    as_version_of,
    described,
    free_id,
    set_aside_note,
    shared_details,
    was_set_aside,
)
from storage.library.records import PendingDocument, Provenance, Record, content_digest, label


def follow_move(store: DocumentStore, file: File) -> None:
    """Ties a known file to its new place, unless it still lies at the old one and was copied."""
    if not file.origin:
        return
    # Format 0001 kept no places, but made each id from one.
    for record in store.records(id=file.id, origin="", parent=""):
        if record.version == 1:
            describing.move(store, record.provenance.file_id, file.origin)
    holders = store.records(digest=file.digest, parent="")
    holders = holders or store.records(1, original=file.digest, parent="")
    places = {record.provenance.origin: record.provenance.file_id for record in holders}
    if file.origin not in places:
        for place, file_id in places.items():
            if not _still_holds(place, file.digest):
                describing.move(store, file_id, file.origin)
                break


def has_changed(store: DocumentStore, file: File) -> bool:
    """Says whether the library has other content from the same place."""
    here = (record.provenance for record in store.records_at(file.origin, 2))
    return any(file.digest not in (known.digest, known.original) for known in here)


def plan_file(
    store: DocumentStore,
    file: File,
    given: Given,
    replaces: Record | None,
    ocr_context: OcrContext,
) -> Plan:
    """Plans adding a file. One whose bytes are known is not read."""
    digest = file.digest
    candidates = [replaces] if replaces else store.records_at(file.origin, part="")
    outdated = next((known for known in candidates if known.provenance.digest != digest), None)
    copies, earlier = store.records(digest=digest, parent=""), store.versions("digest", [digest])
    same = None if outdated else next((copy for copy in copies if _is_same(copy, given)), None)
    if same and same.provenance.original:
        return Plan(unchanged=[same])
    for version in () if replaces or same else earlier:
        is_own = outdated is None or version.id == outdated.id
        if is_own and was_set_aside(version, standing := store.record(version.id), file.origin):
            return Plan(unchanged=[standing], notes=[set_aside_note(file.name, version)])
    former = outdated or same
    read = read_file(file, former.id if former else free_id(store, file.id), ocr_context)
    if read.lines:
        return plan_lines(store, file, read, given, replaces)
    if replaces:
        _require_whole(replaces)
    is_republished = not former and any(copy.provenance.origin == file.origin for copy in copies)
    origin = same.provenance.origin if same else "" if is_republished else file.origin
    provenance = Provenance(file_id=read.id, digest=digest, origin=origin)
    incoming = list(pending_documents(read, provenance, ocr_context))
    plan = Plan(problems=read.problems)
    if same and len(incoming) == 1:
        plan.link(same, incoming[0].document, replace(same.provenance, original=digest))
    elif former:
        plan.incoming = _as_version(store, incoming, former, given)
        others = (label(copy.source) for copy in copies if copy != same)
        plan.notes = [f"The same file is also there as {other}." for other in others]
    else:
        plan.incoming = _as_new(incoming, given, earlier[-1] if earlier else None)
        if not (file.origin or copies) and (namesakes := store.records(name=file.name, parent="")):
            last = label(namesakes[-1].source)
            plan.notes = [f"{last} has the same name, and stays a document of its own."]
    return plan


def plan_documents(
    store: DocumentStore,
    documents: Sequence[Document],
    given: Given,
    replaces: Record | None = None,
) -> Plan:
    """Plans adding texts that come from no file. A changed one is a new version."""
    if replaces:
        _require_whole(replaces)
        documents = [replace(document, id=replaces.id) for document in documents]
    ids, plan = [document.id for document in documents], Plan()
    stored, texts = {record.id: record for record in store.among("id", ids)}, store.texts(ids)
    for document in documents:
        former = stored.get(document.id)
        if former and texts[document.id] == document.text:
            plan.unchanged.append(former)
            continue
        if former and former.provenance.original and not replaces:
            former, document = None, replace(document, id=free_id(store, document.id))
        provenance = Provenance(file_id=document.id, digest=content_digest(document))
        pending = PendingDocument(document, provenance)
        if former:
            plan.incoming += _as_version(store, [pending], former, given)
        else:
            plan.incoming.append(described(pending, given))
    return plan


def _require_whole(record: Record) -> None:
    """Refuses a part of a file as the target of a new version."""
    if record.provenance.parent or record.provenance.part:
        whole = "e-mail or archive" if record.provenance.parent else "corpus"
        raise FactdeskError(f"{label(record.source)} is a part: give a new version of its {whole}.")


def _still_holds(place: str, digest: str) -> bool:
    if not Path(place).is_absolute():
        return bool(place)  # An address is not fetched again to find out.
    try:
        return File.at(Path(place)).digest == digest
    except FactdeskError:
        return False


def _is_same(copy: Record, given: Given) -> bool:
    """The same picture under another caption or date is another publication of it."""
    if not (copy.source.picture and (copy.source.title or copy.source.date)):
        return True
    standing = details_of(copy.source)
    return all(given.get(name, standing[name]) == standing[name] for name in ("title", "date"))


def _as_new(
    incoming: Sequence[PendingDocument], given: Given, version: Record | None
) -> list[PendingDocument]:
    """A replaced version that turns up elsewhere has the details that it had."""
    had = {}
    if version:
        standing = details_of(version.source)
        had = {name: standing[name] for name in (*version.provenance.given, "trust", "collection")}
    first, *attachments = incoming
    shared = shared_details(first.document.name, given)
    attachments = [described(attached, shared) for attached in attachments]
    return [described(first, {**had, **given}), *attachments]


def _as_version(
    store: DocumentStore, incoming: Sequence[PendingDocument], former: Record, given: Given
) -> list[PendingDocument]:
    """An attachment keeps what was set for the one of its name."""
    first, *attachments = incoming
    shared = shared_details(first.document.name, given)
    family = store.records(file_id=former.id) if attachments else []
    had = {record.source.name: record.provenance.given for record in family}
    attachments = [
        described(attached, {**had.get(attached.document.name, {}), **shared})
        for attached in attachments
    ]
    return [as_version_of(former, first, given), *attachments]

"""Decides what each line of a corpus is to the library. Its ids replace only its own lines."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import FactdeskError
from engine.readers.documents import Read, file_id
from engine.types import Document
from storage.library.details import Given
from storage.library.plans import (
    Item,
    Plan,
    as_version_of,
    described,
    free_id,
    given_before,
    set_aside_note,
    was_set_aside,
)
from storage.library.records import Arrival, Provenance, Record, content_digest, label
from storage.library.shelf import Shelf


def plan_lines(shelf: Shelf, item: Item, read: Read, given: Given, replaces: Record | None) -> Plan:
    """A line whose id another document has goes in under the corpus's id and its own."""
    corpus, digests = _corpus(shelf, item, replaces), [*map(content_digest, read.lines)]
    own = {record.provenance.part: record for record in shelf.records(file_id=corpus.file_id)}
    holders = {record.id: record for record in shelf.among("id", [one.id for one in read.lines])}
    twins = {record.provenance.digest: record for record in shelf.among("digest", digests)}
    versions = {record.provenance.digest: record for record in shelf.versions("digest", digests)}
    unlinked, same_text = _from_format_0001(shelf, read.lines, holders)
    if same_text or (replaces and replaces.id in unlinked):
        own = unlinked | own
    plan = Plan(problems=read.problems)
    for line, digest in zip(read.lines, digests, strict=True):
        former, version = own.get(line.id), versions.get(digest)
        provenance = replace(corpus, digest=digest, part=line.id)
        if former and (former.provenance.digest == digest or former.id in same_text):
            plan.unchanged.append(former)
            if former.provenance.original != provenance.original:
                kept = {**former.provenance.given, **given_before(former, line, is_same_file=True)}
                plan.linked[former.id] = former, replace(provenance, given=kept)
        elif former and version and not replaces and was_set_aside(version, former, item.origin):
            plan.unchanged.append(former)
            plan.notes.append(set_aside_note(item.file.name, version))
        elif former:
            arrival = Arrival(replace(line, id=former.id), provenance, item.file.data)
            plan.arrivals.append(as_version_of(former, arrival, given))
        elif twin := twins.get(digest):
            plan.unchanged.append(twin)
        else:
            doc_id = (
                free_id(shelf, f"{corpus.file_id}/{line.id}") if line.id in holders else line.id
            )
            arrival = Arrival(replace(line, id=doc_id), provenance, item.file.data)
            plan.arrivals.append(described(arrival, given))
    return plan


def _corpus(shelf: Shelf, item: Item, replaces: Record | None) -> Provenance:
    """What its lines share. It is the corpus that is named, or from its place, or has its bytes."""
    digest = item.file.digest
    if replaces and replaces.provenance.original and not replaces.provenance.part:
        raise FactdeskError(f"{item.file.name} is a corpus, and {label(replaces.source)} is not.")
    here = shelf.records(2, origin=item.origin) if item.origin else []
    for record in filter(None, (replaces, *here)):
        if record.provenance.part:
            own_id = record.provenance.file_id
            return Provenance(file_id=own_id, digest="", original=digest, origin=item.origin)
    for copy in shelf.records(1, original=digest, parent=""):
        return replace(copy.provenance, given={})
    own_id = file_id(item.file.name, (item.origin + digest).encode())
    return Provenance(file_id=own_id, digest="", original=digest, origin=item.origin)


def _from_format_0001(
    shelf: Shelf, lines: Sequence[Document], holders: dict[str, Record]
) -> tuple[dict[str, Record], set[str]]:
    """The stored lines with these ids that know no corpus, and those of them with the same text.

    One line in common shows that they are this corpus's.
    """
    unlinked = {doc_id: one for doc_id, one in holders.items() if not one.provenance.original}
    texts = shelf.texts(unlinked)
    return unlinked, {line.id for line in lines if texts.get(line.id) == line.text}

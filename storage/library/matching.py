"""Decides what a file is to the library: known, moved, a new version or a new document.

Different content is a new document, unless it comes from the same place or the user says that it
is a new version. Known bytes at another place have moved there.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.errors import FactdeskError
from engine.pictures.evidence import readable
from engine.pictures.eyes import Eyes
from engine.pictures.picture import Picture
from engine.readers.blocks import Block, joined
from engine.readers.documents import Read
from engine.readers.files import File
from engine.types import Document
from storage.library import writing
from storage.library.corpora import plan_lines
from storage.library.details import Given, details_of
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


def follow_move(shelf: Shelf, item: Item) -> None:
    """Ties a known file to its new place, unless it still lies at the old one and was copied."""
    if not item.origin:
        return
    # Format 0001 kept no places, but made each id from one.
    for record in shelf.records(id=item.id, origin="", parent=""):
        if record.version == 1:
            writing.move(shelf, record.provenance.file_id, item.origin)
    holders = shelf.records(digest=item.file.digest, parent="") or shelf.records(
        1, original=item.file.digest, parent=""
    )
    places = {record.provenance.origin: record.provenance.file_id for record in holders}
    if item.origin not in places:
        for place, own_id in places.items():
            if not _still_holds(place, item.file.digest):
                writing.move(shelf, own_id, item.origin)
                break


def has_changed(shelf: Shelf, item: Item) -> bool:
    """Whether the library has other content from the same place."""
    here = shelf.records(2, origin=item.origin) if item.origin else []
    return any(
        item.file.digest not in (record.provenance.digest, record.provenance.original)
        for record in here
    )


def plan_file(
    shelf: Shelf,
    item: Item,
    given: Given,
    replaces: Record | None,
    read_as: Callable[[str], Read],
    eyes: Eyes,
) -> Plan:
    """`read_as` reads the file under an id. A file whose bytes are known is not read."""
    digest = item.file.digest
    here = shelf.records(origin=item.origin, part="") if item.origin else []
    candidates = [replaces] if replaces else here
    outdated = next((one for one in candidates if one.provenance.digest != digest), None)
    copies, earlier = shelf.records(digest=digest, parent=""), shelf.versions("digest", [digest])
    same = None if outdated else next((one for one in copies if _is_same(one, given)), None)
    if same and same.provenance.original:
        return Plan(unchanged=[same])
    for version in () if replaces or same else earlier:
        is_own = outdated is None or version.id == outdated.id
        if is_own and was_set_aside(version, standing := shelf.record(version.id), item.origin):
            return Plan(unchanged=[standing], notes=[set_aside_note(item.file.name, version)])
    former = outdated or same
    read = read_as(former.id if former else free_id(shelf, item.id))
    if read.lines:
        return plan_lines(shelf, item, read, given, replaces)
    if replaces:
        require_whole(replaces)
    is_republished = not former and any(one.provenance.origin == item.origin for one in copies)
    origin = same.provenance.origin if same else "" if is_republished else item.origin
    arrivals = list(
        _arrivals(read, Provenance(file_id=read.id, digest=digest, origin=origin), eyes)
    )
    plan = Plan(problems=read.problems)
    if same and len(arrivals) == 1:
        own = given_before(same, arrivals[0].document, is_same_file=True)
        provenance = replace(
            same.provenance, original=digest, given={**same.provenance.given, **own}
        )
        plan.unchanged, plan.linked = [same], {same.id: (same, provenance)}
    elif former:
        plan.arrivals = _as_version(shelf, arrivals, former, given)
        plan.notes = [
            f"The same file is also there as {label(one.source)}." for one in copies if one != same
        ]
    else:
        plan.arrivals = _as_new(arrivals, given, earlier[-1] if earlier else None)
        plan.notes = [] if item.origin or copies else list(_namesakes(shelf, item.file.name))
    return plan


def plan_documents(
    shelf: Shelf, documents: Sequence[Document], given: Given, replaces: Record | None = None
) -> Plan:
    """For texts that come from no file, such as pasted ones. A changed one is a new version."""
    if replaces:
        require_whole(replaces)
        documents = [replace(document, id=replaces.id) for document in documents]
    ids, plan = [document.id for document in documents], Plan()
    stored, texts = {record.id: record for record in shelf.among("id", ids)}, shelf.texts(ids)
    for document in documents:
        former = stored.get(document.id)
        if former and texts[document.id] == document.text:
            plan.unchanged.append(former)
            continue
        if former and former.provenance.original and not replaces:
            former, document = None, replace(document, id=free_id(shelf, document.id))
        arrival = Arrival(
            document, Provenance(file_id=document.id, digest=content_digest(document))
        )
        if former:
            plan.arrivals += _as_version(shelf, [arrival], former, given)
        else:
            plan.arrivals.append(described(arrival, given))
    return plan


def require_whole(record: Record) -> None:
    """Refuses a part of a file as the target of a new version."""
    if record.provenance.parent or record.provenance.part:
        whole = "e-mail" if record.provenance.parent else "corpus"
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


def _arrivals(read: Read, provenance: Provenance, eyes: Eyes) -> Iterator[Arrival]:
    """The file's own document, and then its attachments."""
    file = read.file
    provenance = replace(provenance, original=file.digest)
    if read.is_picture:
        look = eyes.look(Picture(file.name, file.data))
        text, marks = joined([Block(file.name), *readable(look)])
        document = Document(id=read.id, name=file.name, picture=look.digest, text=text, marks=marks)
        yield Arrival(
            document, provenance, file.data, picture_vector=look.vector, preview=look.preview
        )
    elif read.text:
        yield Arrival(read.text, provenance, file.data)
    for line in read.lines:
        yield Arrival(replace(line, id=f"{read.id}/{line.id}"), provenance, file.data)
    for attached in read.attachments:
        yield from _arrivals(attached, replace(provenance, origin="", parent=read.id), eyes)


def _as_new(arrivals: Sequence[Arrival], given: Given, version: Record | None) -> list[Arrival]:
    """A replaced version that turns up elsewhere has the details that it had."""
    had = {}
    if version:
        standing = details_of(version.source)
        had = {name: standing[name] for name in (*version.provenance.given, "trust", "collection")}
    own, *attachments = arrivals
    return [
        described(own, {**had, **given}),
        *(described(one, _shared(given)) for one in attachments),
    ]


def _as_version(
    shelf: Shelf, arrivals: Sequence[Arrival], former: Record, given: Given
) -> list[Arrival]:
    """An attachment keeps what was set for the one of its name."""
    own, *attachments = arrivals
    had = {
        record.source.name: record.provenance.given
        for record in (shelf.records(file_id=former.id) if attachments else ())
    }
    return [
        as_version_of(former, own, given),
        *(
            described(one, {**had.get(one.document.name, {}), **_shared(given)})
            for one in attachments
        ),
    ]


def _shared(given: Given) -> Given:
    """What is said of a mail and holds for its attachments, which follow its trust anyway."""
    return {name: given[name] for name in ("date", "publisher") if name in given}


def _namesakes(shelf: Shelf, name: str) -> Iterator[str]:
    for record in shelf.records(name=name, parent="")[-1:]:
        yield f"{label(record.source)} has the same name, and stays a document of its own."

"""Brings files, folders, addresses and pasted text into the library, or in with one claim."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import FactdeskError
from engine.pictures.evidence import readable
from engine.pictures.picture import Picture
from engine.progress import Report, silent
from engine.readers.blocks import Block, joined
from engine.readers.documents import PICTURE_SUFFIXES, Read, fetched_file, file_id, read_file
from engine.readers.files import File, files_in
from engine.text.language import is_foreign
from engine.text.words import shingles
from engine.types import Document
from storage.library.adding import CHARACTERS_A_STEP, Added, Indexer, add, arrival, indexer
from storage.library.shelf import Arrival
from ui.desk import Desk
from ui.work.details import NO_DETAILS, Details

# Files that are slow to read are stored after this many, so that little is read twice.
FILES_A_STEP = 16


@dataclass(frozen=True)
class Item:
    """`origin` is its place on the disk or the web. An upload has none."""

    file: File
    origin: bytes = b""
    url: str = ""


def gather(desk: Desk, places: Iterable[str]) -> Iterator[Item | FactdeskError]:
    """One at a time, so that a large folder is never all in memory."""
    for place in places:
        try:
            if "://" in place:
                yield fetch(desk, place)
                continue
            paths = files_in(Path(place))
        except FactdeskError as error:
            yield error
            continue
        for path in paths:
            try:
                yield Item(File.at(path), os.fsencode(path.resolve()))
            except FactdeskError as error:
                yield error


def fetch(desk: Desk, address: str) -> Item:
    reply = desk.sources.web().get(address.strip())
    return Item(fetched_file(reply), address.strip().encode(), reply.url)


def read_item(desk: Desk, item: Item, report: Report = silent) -> Read:
    doc_id = file_id(item.file.name, item.origin or item.file.data)
    return read_file(item.file, doc_id, desk.models.eyes, report, item.url)


def read_given(desk: Desk, items: Iterable[Item | FactdeskError]) -> Read:
    """Evidence for one claim. A verdict without one of its files would mislead."""
    given = Read()
    for item in items:
        if isinstance(item, FactdeskError):
            raise item
        given.take(read_item(desk, item, desk.models.report))
    return given


def add_documents(
    desk: Desk,
    documents: Sequence[Document],
    details: Details = NO_DETAILS,
    report: Report = silent,
) -> Added:
    return _store(desk, [arrival(details.applied(one)) for one in documents], None, report)


def add_items(
    desk: Desk,
    items: Iterable[Item | FactdeskError],
    details: Details = NO_DETAILS,
    report: Report = silent,
    index: Indexer | None = None,
) -> Added:
    """A bad file is named, and keeps no other out."""
    total, waiting, met, digests = Added(), list[Arrival](), dict[str, str](), set[str]()
    for item in items:
        try:
            if isinstance(item, FactdeskError):
                raise item
            arrivals, remarks = _arrivals(desk, item, details, report, digests)
            if twin := next(
                (a for a in arrivals if met.get(a.document.id, a.digest) != a.digest), None
            ):
                raise FactdeskError(
                    f'{item.file.name} has the id "{twin.document.id}", and so has an earlier file.'
                )
        except FactdeskError as error:
            total += Added(problems=(str(error),))
            continue
        waiting += [one for one in arrivals if one.document.id not in met]
        met |= {one.document.id: one.digest for one in arrivals}
        digests.update(one.digest for one in arrivals)
        total += remarks
        size = sum(len(one.document.text) for one in waiting)
        if len(waiting) >= FILES_A_STEP or size >= CHARACTERS_A_STEP:
            total, waiting = total + _store(desk, waiting, index, report), []
    return total + _store(desk, waiting, index, report)


def _store(desk: Desk, arrivals: Sequence[Arrival], index: Indexer | None, report: Report) -> Added:
    if not arrivals:
        return Added()
    desk.fit_to_embedder()
    added = add(desk.library, arrivals, index or indexer(desk.models.embedder), report)
    desk.library.index.filled()
    return added


def _arrivals(
    desk: Desk, item: Item, details: Details, report: Report, pending: set[str]
) -> tuple[list[Arrival], Added]:
    """A file whose bytes are known is not read again, wherever it now lies."""
    file, doc_id = item.file, file_id(item.file.name, item.origin or item.file.data)
    digest = hashlib.sha256(file.data).hexdigest()
    holders = desk.shelf.ids(digest=digest)
    is_outdated = desk.shelf.digests([doc_id]).get(doc_id, digest) != digest
    # The same picture under another caption or date is another publication of it.
    is_republished = (
        file.suffix in PICTURE_SUFFIXES
        and doc_id not in holders
        and (details.title or details.date)
    )
    if (holders or digest in pending) and not (is_outdated or is_republished):
        for holder in (
            [doc_id] if doc_id in holders and file.suffix in PICTURE_SUFFIXES else holders
        ):
            details.edit(desk, holder)
        return [], Added(unchanged=len(holders) or 1)
    read = read_item(desk, item, report)
    arrivals = [
        Arrival(_as_new_version(desk, details.applied(one), item), digest)
        if one.id.startswith(doc_id)
        else arrival(details.applied(one))
        for one in read.documents
    ]
    for number, picture in enumerate(read.pictures):
        own_id = doc_id if picture.data is file.data else f"{doc_id}/picture-{number + 1}"
        arrivals.append(_picture_arrival(desk, picture, own_id, digest, details))
    foreign = [one.document for one in arrivals[:1] if is_foreign(one.document.text)]
    remarks = [
        f"{file.name} does not seem to be in English, so it decides nothing." for _ in foreign
    ]
    return arrivals, Added(problems=(*read.problems, *remarks))


def _picture_arrival(
    desk: Desk, picture: Picture, doc_id: str, digest: str, details: Details
) -> Arrival:
    look = desk.models.eyes.look(picture)
    text, marks = joined([Block(details.title or picture.name), *readable(look)])
    document = Document(id=doc_id, name=picture.name, picture=look.digest, text=text, marks=marks)
    return Arrival(details.applied(document), digest, (picture, look))


def _as_new_version(desk: Desk, document: Document, item: Item) -> Document:
    """An upload replaces a file of its name only if most of their text is the same."""
    own = shingles(document.text) if not item.origin else set()
    for doc_id in desk.shelf.ids(name=document.name, picture="") if own else ():
        other = shingles(desk.shelf.get(doc_id).document.text)
        if len(own & other) >= max(len(own), len(other)) / 2:
            return replace(document, id=doc_id)
    return document

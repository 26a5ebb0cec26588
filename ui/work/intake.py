"""Brings files, folders, addresses and pasted text into the library, or in with one claim."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from engine.progress import Report, silent
from engine.readers.documents import Read, fetched_file, read_file
from engine.readers.files import files_in
from engine.types import Document
from storage.library.adding import Indexer
from storage.library.details import NO_DETAILS, Details
from storage.library.importing import Import
from storage.library.outcomes import Added
from storage.library.plans import Item
from ui.desk import Desk


@dataclass
class GivenFiles:
    """What the files of one claim gave. `problems` names the parts of them that gave nothing."""

    documents: list[Document] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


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
                yield Item.at(path)
            except FactdeskError as error:
                yield error


def fetch(desk: Desk, address: str) -> Item:
    reply = desk.sources.web().get(address.strip())
    return Item(fetched_file(reply), address.strip(), reply.url)


def read_item(desk: Desk, item: Item, report: Report = silent) -> Read:
    return read_file(item.file, item.id, desk.models.eyes, report, item.url)


def read_given(desk: Desk, items: Iterable[Item | FactdeskError]) -> GivenFiles:
    """Evidence for one claim. A verdict without one of its files would mislead."""
    given = GivenFiles()
    for item in items:
        if isinstance(item, FactdeskError):
            raise item
        read = read_item(desk, item, desk.models.report)
        given.documents += read.documents
        given.pictures += read.pictures
        given.problems += read.problems
    return given


def add_documents(
    desk: Desk,
    documents: Sequence[Document],
    details: Details = NO_DETAILS,
    report: Report = silent,
    replaces: str = "",
) -> Added:
    """Adds texts that come from no file."""
    run = Import(desk.library, desk.models.eyes, desk.indexer(), details.given, replaces, report)
    run.add_documents(documents)
    return run.finish()


def add_items(
    desk: Desk,
    items: Iterable[Item | FactdeskError],
    details: Details = NO_DETAILS,
    report: Report = silent,
    index: Indexer | None = None,
    replaces: str = "",
) -> Added:
    """Adds files. `replaces` is the id of the document that the one file is a new version of."""
    if replaces and len(items := list(islice(items, 2))) != 1:
        raise FactdeskError("A new version is one file: give that file alone.")
    run = Import(
        desk.library, desk.models.eyes, desk.indexer(index), details.given, replaces, report
    )
    run.add_items(items)
    return run.finish()

"""What adding a file comes to, and the rules that whole files and corpora share."""

from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from engine.readers.documents import file_id, title_from_name
from engine.readers.fields import clean_text
from engine.readers.files import File
from engine.types import Source
from storage.library.details import Given, details_of, with_details
from storage.library.records import Arrival, Provenance, Record
from storage.library.shelf import Shelf

DESCRIPTIVE = ("title", "date", "publisher")


@dataclass(frozen=True)
class Item:
    """A file to add. `origin` is its place on the disk or the web, and an upload has none."""

    file: File
    origin: str = ""
    url: str = ""
    path: Path | None = None

    @classmethod
    def at(cls, path: Path) -> "Item":
        return cls(File.at(path), clean_text(str(path.resolve())), path=path)

    @property
    def id(self) -> str:
        """The id that it gets if it is new, and no other document has it."""
        return file_id(self.file.name, self.origin.encode() or self.file.data)


@dataclass
class Plan:
    """What adding one file comes to. `linked` are unchanged documents that get it as original."""

    arrivals: list[Arrival] = field(default_factory=list)
    unchanged: list[Record] = field(default_factory=list)
    linked: dict[str, tuple[Record, Provenance]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def described(arrival: Arrival, given: Given) -> Arrival:
    """With details that a person set."""
    provenance = replace(arrival.provenance, given=given)
    return replace(arrival, document=with_details(arrival.document, given), provenance=provenance)


def as_version_of(former: Record, arrival: Arrival, given: Given) -> Arrival:
    """As a new version, with the title, date and source that were set for the former one."""
    is_same_file = former.provenance.digest == arrival.provenance.digest
    carried = given_before(former, arrival.document, is_same_file=is_same_file)
    return replace(described(arrival, {**carried, **given}), is_version=True)


def given_before(former: Record, fresh: Source, *, is_same_file: bool) -> Given:
    """The title, date and source that a person set.

    Format 0001 did not record that. There it is whatever the file itself does not give.
    """
    given = {name: value for name, value in former.provenance.given.items() if name in DESCRIPTIVE}
    if former.provenance.original:
        return given
    stored, read = details_of(former.source), details_of(fresh)
    from_file = {name for name in DESCRIPTIVE if read[name] and not is_same_file}
    if fresh.title == title_from_name(fresh.name):
        from_file.discard("title")
    differing = [name for name in DESCRIPTIVE if stored[name] and stored[name] != read[name]]
    return {name: stored[name] for name in differing if name not in from_file} | given


def was_set_aside(version: Record, standing: Record, origin: str) -> bool:
    """Whether a person chose another version, so that meeting this one again changes nothing."""
    is_left_behind = version.provenance.origin == origin != standing.provenance.origin
    return version.version > standing.version or (bool(origin) and is_left_behind)


def set_aside_note(name: str, version: Record) -> str:
    """Says why a file that holds a replaced version changed nothing."""
    return f"{name} has version {version.version} of {version.id}, which someone has replaced."


def free_id(shelf: Shelf, wanted: str) -> str:
    """The id, with a number after it if a document has it already."""
    candidates = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(doc_id for doc_id in candidates if not shelf.has(id=doc_id))

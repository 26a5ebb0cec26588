"""What adding a file comes to, and the rules that whole files and corpora share."""

from dataclasses import dataclass, field, replace
from itertools import count

from engine.domain.documents import Source
from engine.ingest.documents import title_from_name
from storage.library.details import DESCRIPTIVE, Given, descriptive, details_of, with_details
from storage.library.documents import DocumentStore
from storage.library.records import PendingDocument, Provenance, Record


@dataclass
class Plan:
    """What adding one file comes to. `linked` are unchanged documents that get it as original."""

    incoming: list[PendingDocument] = field(default_factory=list)
    unchanged: list[Record] = field(default_factory=list)
    linked: dict[str, tuple[Record, Provenance]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def link(self, record: Record, fresh: Source, provenance: Provenance) -> None:
        """Leaves a document unchanged, but for a new provenance that keeps what a person set."""
        given = {**record.provenance.given, **given_before(record, fresh, is_same_file=True)}
        self.unchanged.append(record)
        self.linked[record.id] = record, replace(provenance, given=given)


def described(pending: PendingDocument, given: Given) -> PendingDocument:
    """Returns the pending document with details that a person set."""
    provenance = replace(pending.provenance, given=given)
    return replace(pending, document=with_details(pending.document, given), provenance=provenance)


def shared_details(container: str, given: Given) -> Given:
    """Returns what is said of a file and holds for those in it, which follow its trust anyway.

    Speeches may come in an archive, but a mail's attachments are not its writer's words.
    """
    is_archive = container.lower().endswith(".zip")
    names = ("date", "publisher", "speaker") if is_archive else ("date", "publisher")
    return {name: given[name] for name in names if name in given}


def as_version_of(former: Record, pending: PendingDocument, given: Given) -> PendingDocument:
    """Returns it as the former one's new version, with the details that were set for that."""
    is_same_file = former.provenance.digest == pending.provenance.digest
    carried = given_before(former, pending.document, is_same_file=is_same_file)
    return replace(described(pending, {**carried, **given}), is_version=True)


def given_before(former: Record, fresh: Source, *, is_same_file: bool) -> Given:
    """Returns the title, date, source and speaker that a person set.

    Format 0001 did not record that. There it is whatever the file itself does not give.
    """
    given = descriptive(former.provenance.given)
    if former.provenance.original:
        return given
    stored, read = details_of(former.source), details_of(fresh)
    from_file = {name for name in DESCRIPTIVE if read[name] and not is_same_file}
    if fresh.title == title_from_name(fresh.name):
        from_file.discard("title")
    differing = [name for name in DESCRIPTIVE if stored[name] and stored[name] != read[name]]
    return {name: stored[name] for name in differing if name not in from_file} | dict(given)


def was_set_aside(version: Record, standing: Record, origin: str) -> bool:
    """Says whether a person chose another version, so that this one must not come back."""
    is_left_behind = version.provenance.origin == origin != standing.provenance.origin
    return version.version > standing.version or (bool(origin) and is_left_behind)


def set_aside_note(name: str, version: Record) -> str:
    """Says why a file that holds a replaced version changed nothing."""
    return f"{name} has version {version.version} of {version.id}, which someone has replaced."


def free_id(store: DocumentStore, wanted: str) -> str:
    """Returns the id, with a number after it if a document has it already."""
    candidates = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(doc_id for doc_id in candidates if not store.ids(id=doc_id))

"""Works out what a new reading of a stored file changes. All that a person set stays."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import PurePath

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest import formats
from engine.ingest.content import OcrContext
from engine.ingest.documents import ParsedFile
from storage.library.details import descriptive, with_details
from storage.library.pending import pending_documents
from storage.library.plans import described, shared_details
from storage.library.records import PendingDocument, Record, content_digest

FROM_THE_FILE = (
    "blocks", "notes", "title", "date", "date_precision", "publisher", "speaker", "kind", "rating",
)  # fmt: skip
# The first parsers took every attachment but these, and no removal was recorded then. So any other
# that the library lacks may have been removed by a person, and stays out.
UNREAD_AT_FIRST = (".xls", ".ods", ".odt", ".rtf", ".pptx", ".msg", ".mbox", ".zip")
FAILED = "could not be read again, so its earlier text is kept."
Stored = tuple[Record, Document]
Removal = tuple[str, str]
"""The digests of a stored file and of an attachment that a person removed from it."""


@dataclass
class Reading:
    """What reading one document again comes to, with its attachments.

    It holds as long as the documents are as they were `seen`. `notes` are those of the documents
    that read as before, and `gained` are the attachments that were not read before.
    """

    seen: list[Record] = field(default_factory=list)
    notes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    changed: list[PendingDocument] = field(default_factory=list)
    gained: list[PendingDocument] = field(default_factory=list)
    removals: set[Removal] = field(default_factory=set)


class Comparison:
    """Compares stored documents with a new reading of their file.

    `attached` are their stored attachments at any depth.
    """

    def __init__(
        self, attached: Sequence[Stored], removals: Collection[Removal], ocr_context: OcrContext
    ) -> None:
        self._removals, self._ocr = removals, ocr_context
        self._children = defaultdict[str, dict[str, list[Stored]]](dict)
        for record, document in attached:
            by_number = self._children[record.provenance.parent]
            by_number.setdefault(_place(record)[0], []).append((record, document))

    def readings(self, stored: Sequence[Stored], read: ParsedFile) -> Iterator[Reading]:
        """Yields a reading for each of the file's documents: one, or one for each line."""
        lines = {line.id: line for line in read.lines}
        for entry in stored:
            self._follow(reading := Reading(), entry, read, lines)
            yield reading

    def _follow(
        self, reading: Reading, stored: Stored, read: ParsedFile, lines: dict[str, Document]
    ) -> None:
        record, document = stored
        if line_id := record.provenance.part or _place(record)[1]:
            _take(reading, stored, lines.get(line_id))
            return
        _take(reading, stored, read.text or next(iter(read.lines), None))
        children = self._children[document.id]
        pairs, new = _paired(children, read.attachments)
        for number, attached in pairs:
            inner = {line.id: line for line in attached.lines}
            for child in children[number]:
                self._follow(reading, child, attached, inner)
        # An attachment keeps the number that it has in the file, unless another has that already.
        taken = {*children, *map(_number, new)}
        free = (str(number) for number in count(len(taken) + 1) if str(number) not in taken)
        for attached in new:
            number = next(free) if _number(attached) in children else _number(attached)
            self._gain(reading, record, _renamed(attached, f"{record.id}/{number}"))

    def _gain(self, reading: Reading, parent: Record, attached: ParsedFile) -> None:
        known = parent.provenance
        removal = known.original, attached.file.digest
        was_read = known.parser_version == 0 and attached.file.suffix not in UNREAD_AT_FIRST
        if removal in self._removals:
            return
        if was_read:
            reading.removals.add(removal)
            return
        provenance = replace(
            known, origin="", parent=parent.id, parser_version=formats.PARSER_VERSION
        )
        given = shared_details(parent.source.name, known.given)
        found = pending_documents(attached, provenance, self._ocr)
        reading.gained += [described(pending, given) for pending in found]


def as_before(stored: Stored, error: FactdeskError | None = None) -> Reading:
    """Returns the reading that keeps a document's text, with a note if its file was refused."""
    record, _ = stored
    notes = [note for note in record.notes if FAILED not in note]
    if error:
        notes.append(f"{record.source.name} {FAILED} {error}")
    return Reading([record], {record.id: tuple(notes)})


def _take(reading: Reading, stored: Stored, fresh: Document | None) -> None:
    record, document = stored
    reading.seen.append(record)
    if fresh is None:
        reading.notes[record.id] = record.notes
        return
    new = replace(document, **{name: getattr(fresh, name) for name in FROM_THE_FILE})
    new = with_details(replace(new, url=fresh.url or new.url), descriptive(record.provenance.given))
    if replace(new, notes=document.notes) == document:
        reading.notes[record.id] = new.notes
        return
    known = record.provenance
    digest = content_digest(fresh) if known.part else known.digest
    reading.changed.append(PendingDocument(new, replace(known, digest=digest)))


def _place(record: Record) -> tuple[str, str]:
    """An attachment's number in its mail, and its own id if it is a line of that attachment."""
    if not record.provenance.parent:
        return "", ""
    number, _, line_id = record.id.removeprefix(f"{record.provenance.parent}/").partition("/")
    return number, line_id


def _number(attached: ParsedFile) -> str:
    return attached.id.rpartition("/")[2]


def _paired(
    children: dict[str, list[Stored]], attachments: Sequence[ParsedFile]
) -> tuple[list[tuple[str, ParsedFile]], list[ParsedFile]]:
    """The numbers of the stored attachments, each with its new reading, and the files left over.

    A parser may number attachments anew, and may write out or name a forwarded mail differently.
    """
    keys: list[Callable[[str, str, str], object]] = [
        lambda digest, name, number: (digest, name),
        lambda digest, name, number: digest,
        lambda digest, name, number: name,
        lambda digest, name, number: number if PurePath(name).suffix == ".eml" else object(),
    ]
    unpaired = {number: entries[0][0] for number, entries in children.items()}
    pairs, left = [], list(attachments)
    for key in keys:
        waiting = defaultdict[object, list[str]](list)
        for number, record in sorted(unpaired.items(), key=lambda item: (len(item[0]), item[0])):
            waiting[key(record.provenance.original, record.source.name, number)].append(number)
        candidates, left = left, []
        for attached in candidates:
            if numbers := waiting[key(attached.file.digest, attached.file.name, _number(attached))]:
                pairs.append((number := numbers.pop(0), attached))
                del unpaired[number]
            else:
                left.append(attached)
    return pairs, left


def _renamed(read: ParsedFile, doc_id: str) -> ParsedFile:
    inner = [_renamed(attached, f"{doc_id}/{_number(attached)}") for attached in read.attachments]
    text = replace(read.text, id=doc_id) if read.text else None
    return replace(read, id=doc_id, text=text, attachments=inner)

"""Opens a document for reading: from the library, or at a quote of a past check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from engine.domain.documents import Document, Source
from engine.domain.errors import FactdeskError, or_error
from engine.domain.result import Result
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Stance
from engine.ingest.files import File
from storage import files
from storage.history.checks import History
from storage.library.documents import DocumentStore
from storage.library.records import Record
from ui.services.page_images import ImageKind, count_pages, page_as_jpeg
from ui.services.recent_document import RecentDocument
from ui.views.cell_marks import on_cited_cells
from ui.views.marks import NO_MARK, Mark, find_quote


@dataclass(frozen=True, kw_only=True)
class OpenedDocument:
    """A document with what the viewer says of it.

    `origin` is where it comes from. Of an `online` or `removed` one there is only the excerpt that
    the check kept. `file` is the digest of its original, where that is stored. `version` is set
    on a replaced version, and the present one lists those in `replaced`. `is_newer` says that it
    came into the library after the check, and `has_successor` that another now has its id.
    """

    document: Document
    origin: Literal["library", "given", "online", "removed"]
    file: str = ""
    version: int | None = None
    replaced: Sequence[int] = ()
    parent: Source | None = None
    attachments: Sequence[Source] = ()
    check_id: str = ""
    quote: Evidence | None = None
    mark: Mark = NO_MARK
    is_newer: bool = False
    has_successor: bool = False

    @property
    def image_kind(self) -> ImageKind | None:
        """What its pages are drawn from, if they can be."""
        if self.file and self.document.picture:
            return "picture"
        return "pdf" if self.file and self.document.name.lower().endswith(".pdf") else None


@dataclass(frozen=True)
class ViewerService:
    """Finds the document that a link names, and draws the pages of its file."""

    documents: DocumentStore
    history: History
    recent: RecentDocument = field(default_factory=RecentDocument)

    def open_document(self, doc_id: str, version: int | None = None) -> OpenedDocument:
        """Opens a document of the library, or a replaced version of it."""
        standing = self.documents.records(id=doc_id)
        if version is None or (standing and standing[0].version == version):
            return self._standing(self.documents.record(doc_id))
        for record in self._replaced(doc_id):
            family = self._with_attachments(record) if record.version == version else ()
            for document in family:
                if document.id == doc_id:
                    opened = _opened(document, "library", family)
                    return replace(opened, version=version, has_successor=bool(standing))
        raise FactdeskError(f'"{doc_id}" has no replaced version {version}.', "missing")

    def open_given(self, check_id: str, doc_id: str) -> OpenedDocument:
        """Opens a file, picture or text that was given with a claim."""
        for opened in self._given(self.history.get(check_id), doc_id):
            return opened
        raise FactdeskError(f'Check {check_id} was given no document "{doc_id}".', "missing")

    def open_quote(self, check_id: str, quote_id: str) -> OpenedDocument:
        """Opens the document of a check's quote, in the version that has its words."""
        result = self.history.get(check_id)
        quote = _quote_of(result, quote_id)
        if quote.erased:
            raise FactdeskError("This quote was erased with its document.", "missing")
        fallback = None
        for opened in self._holders(result, quote):
            if _is_about_the_picture(quote, opened.document):
                return replace(opened, check_id=check_id)
            mark = find_quote(opened.document, quote)
            mark = on_cited_cells(opened.document, mark, quote.location)
            if opened.origin == "given" and quote.picture:
                mark = replace(mark, locations=(quote.location,))  # Its text was kept without them.
            opened = replace(opened, check_id=check_id, quote=quote, mark=mark)
            if mark.has_words:
                return opened
            if not (fallback or opened.is_newer):
                fallback = opened
        return fallback or replace(self._excerpt(quote), check_id=check_id)

    def page_count(self, opened: OpenedDocument) -> int:
        """Returns how many pages of its file can be drawn, or 0."""
        kind = opened.image_kind
        return count_pages(self._file(opened.file, kind), kind) if kind else 0

    def page_image(self, digest: str, kind: ImageKind, number: int) -> bytes:
        """Returns a page of a stored file as a JPEG."""
        return page_as_jpeg(self._file(digest, kind), kind, number)

    def original(self, digest: str) -> bytes:
        """Returns a stored file, byte for byte."""
        return files.stored(self.documents.database, digest, "original")

    def _file(self, digest: str, kind: ImageKind) -> File:
        return File(f"original.{kind}" if kind == "pdf" else "The picture", self.original(digest))

    def _standing(self, record: Record) -> OpenedDocument:
        store = self.documents
        (document,) = self.recent.get(("standing", record), lambda: [store.get(record.id)])
        family = store.records(parent=record.id) + store.records(id=document.parent)
        opened = _opened(document, "library", [member.source for member in family])
        versions = store.versions("id", [record.id])
        return replace(opened, replaced=[version.version for version in versions])

    def _with_attachments(self, version: Record) -> Sequence[Document]:
        def load() -> list[Document]:
            members = self.documents.replaced_version(version.id, version.version)
            return [member.document for member in members]

        return self.recent.get(("replaced", version), load)

    def _holders(self, result: Result, quote: Evidence) -> Iterator[OpenedDocument]:
        """What the quote may be from, the likeliest first: last, what came after the check."""
        if quote.fetched_at:
            return
        yield from self._given(result, quote.doc_id)
        records = [*self.documents.records(id=quote.doc_id), *self._replaced(quote.doc_id)]
        records.sort(key=lambda record: record.added_at, reverse=True)
        earlier = [record for record in records if record.added_at <= result.checked_at]
        later = [record for record in records if record.added_at > result.checked_at]
        # A quote that was left out comes from an earlier check, and so may from an earlier version.
        for record in (*(earlier if quote in result.left_out else earlier[:1]), *later):
            opened = or_error(self.open_document, quote.doc_id, record.version)
            if not isinstance(opened, FactdeskError):  # That version had no such attachment.
                yield replace(opened, is_newer=record in later)

    def _given(self, result: Result, doc_id: str) -> Iterator[OpenedDocument]:
        for seen in result.pictures:
            if doc_id == f"picture-{seen.digest[:10]}":
                picture = Document.plain(seen.text, id=doc_id, name=seen.name, picture=seen.digest)
                yield replace(_opened(picture, "given", ()), check_id=result.check_id)
        asked = self.history.asked(result.check_id)
        for document in asked.evidence:
            if document.id == doc_id and document.blocks:
                opened = _opened(document, "given", asked.evidence)
                file = opened.file if opened.file in asked.originals else ""
                yield replace(opened, check_id=result.check_id, file=file)

    def _replaced(self, doc_id: str) -> list[Record]:
        """An attachment's versions are its e-mail's, whose id its own begins with."""
        ids = [doc_id[:end] for end, letter in enumerate(f"{doc_id}/") if letter == "/"]
        return self.documents.versions("id", ids)

    def _excerpt(self, quote: Evidence) -> OpenedDocument:
        document = Document.plain(
            quote.before + quote.text + quote.after,
            id=quote.doc_id,
            title=quote.title,
            name=quote.name,
            url=quote.url,
            publisher=quote.source,
            date=quote.date,
            date_precision=quote.date_precision,
            speaker=quote.speaker,
            trust=quote.trust,
            fetched_at=quote.fetched_at,
        )
        return OpenedDocument(
            document=document,
            origin="online" if quote.fetched_at or "://" in quote.doc_id else "removed",
            quote=quote,
            mark=Mark("exact", len(quote.before), len(quote.before + quote.text)),
            has_successor=bool(self.documents.ids(id=quote.doc_id)),
        )


def _opened(
    document: Document, origin: Literal["library", "given"], family: Sequence[Source]
) -> OpenedDocument:
    """`family` has the document's e-mail and attachments, perhaps among others."""
    attached = [source for source in family if source.id.startswith(f"{document.id}/")]
    return OpenedDocument(
        document=document,
        origin=origin,
        file=document.picture or document.original,
        parent=next((source for source in family if source.id == document.parent), None),
        attachments=sorted(attached, key=lambda source: (len(source.id), source.id)),
    )


def _is_about_the_picture(quote: Evidence, document: Document) -> bool:
    """A caption, or what a picture looks like, is nowhere in its text."""
    is_of_it = bool(quote.picture) and quote.picture == document.picture
    return is_of_it and quote.kind != "picture_text" and quote.text not in document.text


def _quote_of(result: Result, quote_id: str) -> Evidence:
    """Fact-checks by others have no ids of their own, and go by their places: f1, f2 and so on."""
    quotes = {quote.id: quote for quote in (*result.evidence, *result.left_out)}
    for number, check in enumerate(result.earlier_checks, start=1):
        said = check.model_dump(exclude={"rating"})
        quotes[f"f{number}"] = Evidence(id=f"f{number}", stance=Stance.NEUTRAL, weight=0, **said)
    if quote_id not in quotes:
        raise FactdeskError(f'Check {result.check_id} has no passage "{quote_id}".', "missing")
    return quotes[quote_id]

"""Keeps the library: adding, editing, versions and removal."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError, or_error
from engine.domain.progress import Report, silent
from engine.ingest.content import OcrContext
from engine.ingest.files import File, files_in
from engine.ingest.requests import read_sheet
from engine.pictures.analyzer import PictureAnalyzer
from engine.retrieve.tables import frames_in
from storage.accounts import Person
from storage.embedding import StoredVectors
from storage.history.quotes import StillQuoted, still_quoted
from storage.library import adding, removal, rereading
from storage.library.details import NO_DETAILS, Details, Given
from storage.library.importing import Import
from storage.library.outcomes import Added
from storage.library.search import StoredLibrary
from ui.services.sources import SourceService


@dataclass(frozen=True)
class LibraryService:
    """Changes the library's documents, and has its indexes and caches follow."""

    library: StoredLibrary
    vectors: StoredVectors
    analyzer: PictureAnalyzer
    sources: SourceService

    def gather(self, places: Iterable[str]) -> Iterator[File | FactdeskError]:
        """Yields the files at paths, folders and addresses. A bad one gives its error."""
        for place in places:
            if "://" in place:
                yield or_error(self.sources.fetch, place)
            elif isinstance(paths := or_error(files_in, Path(place)), FactdeskError):
                yield paths
            else:
                yield from (or_error(File.at, path) for path in paths)

    def gather_all(self, places: Iterable[str]) -> Iterator[File]:
        """Yields the same, and raises at a bad one, since a verdict without it would mislead."""
        for found in self.gather(places):
            if isinstance(found, FactdeskError):
                raise found
            yield found

    def add_files(
        self,
        files: Iterable[File | FactdeskError],
        details: Details = NO_DETAILS,
        report: Report = silent,
        replaces: str = "",
        index: adding.Indexer | None = None,
    ) -> Added:
        """Adds files. `replaces` is the id of the document that a single file is a version of."""
        if replaces and len(files := list(islice(files, 2))) != 1:
            raise FactdeskError("A new version is one file: give that file alone.")
        ocr_context, indexer = OcrContext(self.analyzer, report), self.vectors.indexer(index)
        run = Import(self.library, ocr_context, indexer, details.given, replaces)
        return run.add_files(files)

    def add_documents(
        self,
        documents: Sequence[Document],
        details: Details = NO_DETAILS,
        report: Report = silent,
        replaces: str = "",
    ) -> Added:
        """Adds texts that come from no file."""
        ocr_context = OcrContext(report=report)
        run = Import(self.library, ocr_context, self.vectors.indexer(), details.given, replaces)
        return run.add_documents(documents)

    def edit(self, doc_id: str, details: Details, seen: Given | None = None) -> None:
        """Changes a document's details, unless they no longer are as the person has `seen` them."""
        adding.edit(self.library.store, doc_id, details.given, seen or {}, self.vectors.indexer())

    def bring_back(self, doc_id: str, version: int) -> None:
        """Makes a replaced version the evidence again. The present one becomes a version."""
        store, index = self.library.store, self.vectors.indexer()
        adding.bring_back(store, doc_id, version, index)
        file_id = store.record(doc_id).provenance.file_id
        rereading.read_again(store, OcrContext(self.analyzer), index, [file_id])
        self.library.index.update()

    def outdated(self) -> int:
        """Returns how many documents are waiting to be read again by improved parsers."""
        return rereading.count_outdated(self.library.store)

    def read_again(self, report: Report = silent, *, wait: bool = False) -> None:
        """Reads the outdated documents again, unless another process is at work on the index."""
        if not self.outdated():
            return
        with self.library.index.held_back(wait=wait) as is_held:
            if not is_held:
                return
            ocr_context = OcrContext(self.analyzer, report)
            rereading.read_again(self.library.store, ocr_context, self.vectors.indexer())
        self.library.index.update()

    def remove(
        self, ids: Sequence[str], by: Person, *, everywhere: bool = False
    ) -> removal.Removed:
        """Removes documents. `everywhere` erases their quotes in past checks too."""
        by.require_admin()
        removed = removal.remove(self.library.store, ids, everywhere=everywhere)
        self.library.index.update()
        self.forget()
        return removed

    def remove_version(self, doc_id: str, version: int, by: Person) -> None:
        """Deletes one replaced version for good."""
        by.require_admin()
        removal.remove_version(self.library.store, doc_id, version)
        self.library.index.update()

    def still_quoted(self, ids: Collection[str] = ()) -> list[StillQuoted]:
        """Lists the removed documents that past checks quote: all, or those with these ids."""
        return still_quoted(self.library.store.database, ids)

    def forget(self) -> None:
        """Empties what is held in memory of pictures, fetched pages and tables."""
        self.analyzer.forget()
        self.sources.forget()
        self.library.frames.forget()
        frames_in.cache_clear()
        read_sheet.cache_clear()

"""One run of adding to the library: files are matched, read, and stored a few at a time."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from engine.domain.blocks import text_of
from engine.domain.documents import Document, Trust
from engine.domain.errors import FactdeskError
from engine.ingest.content import OcrContext
from engine.ingest.files import File
from engine.language.foreign import is_foreign
from storage.library import adding, describing, matching, rereading
from storage.library.details import LABELS, Given, details_of
from storage.library.outcomes import Added, Change, Outcome
from storage.library.plans import Plan
from storage.library.records import PendingDocument, Record, label, name_of
from storage.library.search import StoredLibrary

BYTES_A_STEP = 50_000_000
UNSET = {"trust": Trust.ORDINARY, "collection": ""}


class Import:
    """Adds files or texts to the library.

    `given` holds for everything added, and `replaces` names what it is a new version of.
    """

    def __init__(
        self,
        library: StoredLibrary,
        ocr_context: OcrContext,
        index: adding.Indexer,
        given: Given,
        replaces: str,
    ) -> None:
        self._library, self._documents, self._ocr = library, library.store, ocr_context
        self._index, self._given = index, given
        self._replaces = self._documents.record(replaces) if replaces else None
        self._waiting: list[PendingDocument] = []
        self._known_files: set[str] = set()
        self._outcomes: list[Outcome] = []
        self._notes: list[str] = []
        self._problems: list[str] = []

    def add_documents(self, documents: Sequence[Document]) -> Added:
        """Adds texts that come from no file."""
        self._take(matching.plan_documents(self._documents, documents, self._given, self._replaces))
        return self._finish()

    def add_files(self, files: Iterable[File | FactdeskError]) -> Added:
        """Adds files. A bad one is named, and keeps no other out.

        Changed files come last, because their old content may turn up elsewhere in the same run.
        """
        changed: list[Path] = []
        for file in files:
            if isinstance(file, FactdeskError):
                self._problems.append(str(file))
                continue
            if self._is_waiting(file):
                self._store()
            matching.follow_move(self._documents, file)
            if file.path and matching.has_changed(self._documents, file):
                changed.append(file.path)
            else:
                self._add(file)
        for path in changed:
            self._store()
            try:
                self._add(File.at(path))
            except FactdeskError as error:
                self._problems.append(str(error))
        return self._finish()

    def _finish(self) -> Added:
        self._store()
        if self._known_files and rereading.count_outdated(self._documents):
            rereading.read_again(self._documents, self._ocr, self._index, self._known_files)
            self._library.index.update()
        changes = [outcome.change for outcome in self._outcomes]
        return Added(
            new=changes.count("added"),
            replaced=changes.count("replaced"),
            unchanged=changes.count("unchanged"),
            problems=tuple(self._problems),
            notes=tuple(self._notes),
            documents=tuple(self._outcomes),
        )

    def _is_waiting(self, file: File) -> bool:
        """Whether the library must have what is waiting, to tell what this file is."""
        return any(
            pending.provenance.digest == file.digest
            or pending.document.name == file.name
            or pending.provenance.part
            for pending in self._waiting
        )

    def _add(self, file: File) -> None:
        try:
            plan = matching.plan_file(self._documents, file, self._given, self._replaces, self._ocr)
        except FactdeskError as error:
            self._problems.append(str(error))
            return
        describing.link_to_file(self._documents, file, plan.linked)
        self._known_files |= {record.provenance.file_id for record in plan.unchanged}
        self._known_files |= {provenance.file_id for _, provenance in plan.linked.values()}
        plan.problems += _foreign_files(plan.incoming)
        self._take(plan)

    def _take(self, plan: Plan) -> None:
        self._notes += plan.notes
        self._problems += plan.problems
        for record in plan.unchanged:
            self._outcomes.append(Outcome(record.id, name_of(record.source), "unchanged"))
            self._describe(record)
        for pending in plan.incoming:
            change: Change = "replaced" if pending.is_version else "added"
            self._outcomes.append(Outcome(pending.document.id, name_of(pending.document), change))
        waiting = self._waiting = self._waiting + plan.incoming
        if (
            len(waiting) >= adding.FILES_A_STEP
            or sum(len(pending.document.text) for pending in waiting) >= adding.CHARACTERS_A_STEP
            or sum(len(pending.data) for pending in waiting) >= BYTES_A_STEP
        ):
            self._store()

    def _describe(self, record: Record) -> None:
        """Adding a known file again undoes nothing that a person set, except to distrust it."""
        standing, changes = details_of(record.source), {}
        for name, value in self._given.items():
            if value == standing[name]:
                continue
            is_default = name not in UNSET or standing[name] == UNSET[name]
            is_set = name in record.provenance.given or not is_default
            if is_set and (name, value) != ("trust", Trust.UNRELIABLE):
                self._notes.append(
                    f"{label(record.source)} keeps its {LABELS[name]}, “{standing[name]}”: "
                    "edit the document to change that."
                )
            else:
                changes[name] = value
        if changes:
            adding.edit(self._documents, record.id, changes, {}, self._index)

    def _store(self) -> None:
        waiting, self._waiting = self._waiting, []
        if waiting:
            adding.add(self._documents, waiting, self._index, self._ocr.report)
            self._library.index.update()


def _foreign_files(incoming: Sequence[PendingDocument]) -> Iterator[str]:
    """A file is judged by its first document, and an archive by its members, not their names."""
    firsts = {pending.provenance.original: pending.document for pending in reversed(incoming)}
    for document in reversed(firsts.values()):
        if is_foreign(text_of(block for block in document.blocks if not block.caveat)):
            yield f"{document.name} does not seem to be in English, so it decides nothing."

"""One run of adding to the library: files are matched, read, and stored a few at a time."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.errors import FactdeskError
from engine.pictures.eyes import Eyes
from engine.progress import Report
from engine.readers.documents import Read, read_file
from engine.text.language import is_foreign
from engine.types import Document, Trust
from storage.library import adding, matching, writing
from storage.library.details import LABELS, Given, details_of
from storage.library.outcomes import Added, Outcome
from storage.library.plans import Item, Plan
from storage.library.records import Arrival, Record, label, name_of
from storage.library.search import StoredLibrary

# Files that are slow to read are stored after this many, so that little is read twice.
FILES_A_STEP, BYTES_A_STEP = 16, 50_000_000
UNSET = {"trust": Trust.ORDINARY, "collection": ""}


class Import:
    """`given` holds for everything added, and `replaces` names what it is a new version of."""

    def __init__(
        self,
        library: StoredLibrary,
        eyes: Eyes,
        index: adding.Indexer,
        given: Given,
        replaces: str,
        report: Report,
    ) -> None:
        self._library, self._shelf, self._eyes = library, library.shelf, eyes
        self._index, self._given, self._report = index, given, report
        self._replaces = self._shelf.record(replaces) if replaces else None
        self._waiting: list[Arrival] = []
        self._outcomes: list[Outcome] = []
        self._notes: list[str] = []
        self._problems: list[str] = []

    def add_documents(self, documents: Sequence[Document]) -> None:
        self._take(matching.plan_documents(self._shelf, documents, self._given, self._replaces))

    def add_items(self, items: Iterable[Item | FactdeskError]) -> None:
        """A bad file is named, and keeps no other out.

        Changed files come last, because their old content may turn up elsewhere in the same run.
        """
        changed: list[Path] = []
        for item in items:
            if isinstance(item, FactdeskError):
                self._problems.append(str(item))
                continue
            if self._is_waiting(item):
                self._store()
            matching.follow_move(self._shelf, item)
            if item.path and matching.has_changed(self._shelf, item):
                changed.append(item.path)
            else:
                self._add(item)
        for path in changed:
            self._store()
            try:
                self._add(Item.at(path))
            except FactdeskError as error:
                self._problems.append(str(error))

    def finish(self) -> Added:
        """Stores what is left, and says what became of everything."""
        self._store()
        changes = [outcome.change for outcome in self._outcomes]
        return Added(
            new=changes.count("added"),
            replaced=changes.count("replaced"),
            unchanged=changes.count("unchanged"),
            problems=tuple(self._problems),
            notes=tuple(self._notes),
            documents=tuple(self._outcomes),
        )

    def _is_waiting(self, item: Item) -> bool:
        """Whether the library must have what is waiting, to tell what this file is."""
        return any(
            one.provenance.digest == item.file.digest
            or one.document.name == item.file.name
            or one.provenance.part
            for one in self._waiting
        )

    def _add(self, item: Item) -> None:
        def read_as(doc_id: str) -> Read:
            return read_file(item.file, doc_id, self._eyes, self._report, item.url)

        try:
            plan = matching.plan_file(
                self._shelf, item, self._given, self._replaces, read_as, self._eyes
            )
        except FactdeskError as error:
            self._problems.append(str(error))
            return
        writing.link_to_file(self._shelf, item.file, plan.linked)
        if any(is_foreign(one.document.text) for one in plan.arrivals[:1]):
            plan.problems.append(
                f"{item.file.name} does not seem to be in English, so it decides nothing."
            )
        self._take(plan)

    def _take(self, plan: Plan) -> None:
        self._notes += plan.notes
        self._problems += plan.problems
        for record in plan.unchanged:
            self._outcomes.append(Outcome(record.id, name_of(record.source), "unchanged"))
            self._describe(record)
        for arrival in plan.arrivals:
            document = arrival.document
            self._outcomes.append(
                Outcome(
                    document.id, name_of(document), "replaced" if arrival.is_version else "added"
                )
            )
        waiting = self._waiting = self._waiting + plan.arrivals
        if (
            len(waiting) >= FILES_A_STEP
            or sum(len(one.document.text) for one in waiting) >= adding.CHARACTERS_A_STEP
            or sum(len(one.data) for one in waiting) >= BYTES_A_STEP
        ):
            self._store()

    def _describe(self, record: Record) -> None:
        """Adding a known file again undoes nothing that a person set, except to distrust it."""
        standing, changes = details_of(record.source), {}
        for name, value in self._given.items():
            is_set = name in record.provenance.given or standing[name] != UNSET.get(
                name, standing[name]
            )
            if value == standing[name]:
                continue
            if is_set and (name, value) != ("trust", Trust.UNRELIABLE):
                self._notes.append(
                    f"{label(record.source)} keeps its {LABELS[name]}, “{standing[name]}”: "
                    "edit the document to change that."
                )
            else:
                changes[name] = value
        if changes:
            adding.edit(self._shelf, record.id, changes, {}, self._index)

    def _store(self) -> None:
        waiting, self._waiting = self._waiting, []
        if waiting:
            adding.add(self._shelf, waiting, self._index, self._report)
            self._library.index.filled()

"""Checks an uploaded sheet in the background, and gives it back with its verdicts."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from sqlalchemy import Connection

from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.sheets import EXCEL_SUFFIXES
from storage import files
from storage.accounts import Person
from storage.sheet_runs import SheetRuns
from storage.tables import sheet_rows
from storage.work import Queue
from ui.services.batches import Batch, Row, read_batch
from ui.services.checks import CheckService
from ui.views.sheets import left_out, results_sheet
from ui.views.wording import who

UNCHECKED, DELETED = "This row has not been checked.", "This row's check was deleted."


class Download(NamedTuple):
    """A format in which a checked sheet can be had, and what that format leaves out."""

    name: str
    suffix: str
    left_out: str


class SheetRunService:
    """Starts runs, and does the work of their rows. `wake` rouses the worker."""

    at_once = None

    def __init__(self, store: SheetRuns, checks: CheckService, wake: Callable[[], None]) -> None:
        self.store, self._checks, self._wake = store, checks, wake
        self.queue = Queue(store.database, sheet_rows)
        self._batch = lru_cache(2)(self._read)

    def start(self, file: File, by: Person) -> str:
        """Stores a sheet that can be read, and returns the id of its run."""
        run_id = self.store.start(file, len(read_batch(file).rows), by.name)
        self._wake()
        return run_id

    def resume(self, run_id: str, by: Person) -> None:
        """Takes up the rows that were stopped."""
        self.store.resume(run_id, by.name)
        self._wake()

    def delete(self, run_id: str, by: Person) -> None:
        """Deletes a run with its sheet, for an admin."""
        by.require_admin()
        self.store.delete(run_id)
        self._batch.cache_clear()

    def results(self, run_id: str, limit: int | None = None) -> list[Row]:
        """Returns each row's result as it stands, or the reason why it has none."""
        batch = self._batch(*self.store.stored_file(run_id=run_id))
        rows = self.store.rows(run_id, limit)
        found = self._checks.history.among([row.check_id for row in rows if row.check_id])
        outcomes = (
            found.get(row.check_id)
            or FactdeskError((row.problem or DELETED) if row.state == "done" else UNCHECKED)
            for row in rows
        )
        return [batch.result_row(*placed) for placed in enumerate(outcomes)]

    def downloads(self, run_id: str) -> list[Download]:
        """Returns the two formats on offer, the user's own first."""
        name, digest = self.store.stored_file(run_id=run_id)
        sheet, path = self._batch(name, digest).sheet, PurePath(name)
        first = path.suffix.lower() if sheet else ".xlsx"
        return [
            Download(
                f"{path.stem}-checked{suffix}", suffix, left_out(sheet, suffix) if sheet else ""
            )
            for suffix in (first, ".csv" if first in EXCEL_SUFFIXES else ".xlsx")
        ]

    def checked_sheet(self, run_id: str, suffix: str) -> tuple[str, bytes]:
        """Returns the name and bytes of the sheet with its results."""
        sheet = self._batch(*self.store.stored_file(run_id=run_id)).sheet
        for download in self.downloads(run_id):
            if download.suffix == suffix:
                rows = [*map(_as_decided, self.results(run_id))]
                return download.name, results_sheet(sheet, rows, suffix)
        raise FactdeskError("The sheet is not offered in that format.", "missing")

    def prepare(self) -> None:
        """Loads the models."""
        self._checks.load_for(Claim("Anything"))

    def run(self, row: Any) -> None:
        """Checks one row."""
        request = self._batch(*self.store.stored_file(number=row.owner)).request(row.place)
        if isinstance(request, FactdeskError):
            raise request

        def link(connection: Connection, number: int) -> bool:
            return self.queue.change(connection, row, state="done", check_number=number)

        claim, asker = self._checks.claim_of(request), Person(row.asked_by, is_admin=False)
        self._checks.keep(claim, self._checks.unkept(claim), asker, link=link)

    def _read(self, name: str, digest: str) -> Batch:
        return read_batch(File(name, files.stored(self.store.database, digest, "original")))


def _as_decided(row: Row) -> Row:
    """A row that a person has corrected has their verdict, and nothing of the model's."""
    if not (flag := row.get("flag")) or flag["verdict"] == row["verdict"]:
        return row
    notes = filter(None, (f"Decided by {who(flag['made_by'])}.", flag["note"]))
    return row | {"verdict": flag["verdict"], "confidence": "", "evidence": [], "notes": [*notes]}

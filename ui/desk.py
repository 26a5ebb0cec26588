"""The desk: the functions that the pages and the command line both call."""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from engine.ports import Embedder
from engine.progress import Report, silent
from engine.result import Result
from engine.settings import Settings
from engine.types import Claim, Document, ReasonerChoice
from storage.database import Database
from storage.history import History
from storage.library import Added, StoredLibrary
from storage.shelf import Shelf

if TYPE_CHECKING:
    from engine.check import Checker

CLAIMS_TOGETHER = 8


class Desk:
    """Opens nothing until it is needed, so that `--help` and `history` load no model."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._loading = threading.RLock()
        self._embedder: Embedder | None = None
        self._checker: Checker | None = None

    @cached_property
    def _database(self) -> Database:
        return Database(self.settings.home.expanduser())

    @cached_property
    def history(self) -> History:
        return History(self._database)

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self._database)

    @cached_property
    def library(self) -> StoredLibrary:
        return StoredLibrary(self._database.path.parent, self.shelf)

    def embedder(self, report: Report = silent) -> Embedder:
        with self._loading:
            if self._embedder is None:
                from engine.models.loading import load_embedder

                self._embedder = load_embedder(self.settings, report)
            return self._embedder

    def checker(self, report: Report = silent) -> "Checker":
        with self._loading:
            if self._checker is None:
                from engine.models.loading import load_checker

                self._checker = load_checker(self.settings, self.embedder(report), report)
            return self._checker

    def add(self, documents: Sequence[Document], report: Report = silent) -> Added:
        return self.library.add(documents, self.embedder(report), report)

    def check(
        self, claim: Claim, choice: ReasonerChoice = ReasonerChoice.AUTO, report: Report = silent
    ) -> Result:
        result = self._ready(claim, report).check(claim, self.library, choice)
        self.history.save(claim, result)
        return result

    def check_all(
        self, claims: Iterable[Claim], choice: ReasonerChoice, report: Report, *, keep: bool = True
    ) -> Iterator[Result]:
        """In order, a few at a time. Claims that ran together share their time evenly."""
        waiting = iter(claims)
        with ThreadPoolExecutor(min(CLAIMS_TOGETHER, (os.cpu_count() or 1) + 1)) as pool:
            while group := list(islice(waiting, CLAIMS_TOGETHER)):
                checks = [self._ready(claim, report).check for claim in group]
                started = time.perf_counter()
                jobs = [
                    pool.submit(run, one, self.library, choice)
                    for run, one in zip(checks, group, strict=True)
                ]
                results = [job.result() for job in jobs]
                seconds = round((time.perf_counter() - started) / len(group), 4)
                for claim, result in zip(group, results, strict=True):
                    timed = result.model_copy(update={"seconds": seconds})
                    if keep:
                        self.history.save(claim, timed)
                    yield timed

    def _ready(self, claim: Claim, report: Report) -> "Checker":
        """Loads what the claim needs first, so that its time is that of the check alone."""
        checker = self.checker(report)
        if claim.searches_library:
            self.library.open()
        return checker

"""Retrains a desk: in this thread for the command line, and behind the page for the button."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import FactdeskError
from engine.models.prepared import fingerprint
from engine.progress import Report
from storage.accounts import Person
from storage.versions import Version
from ui.desk import Desk

if TYPE_CHECKING:
    from engine.research import Researcher


def retrain_desk(desk: Desk, report: Report, *, adapters: bool) -> Version:
    from engine.models.loading import load_researcher
    from training.retraining.run import Retraining

    @lru_cache(1)
    def load(weights: Path, _fingerprint: str) -> "Researcher":
        settings = desk.settings.model_copy(update={"weights": weights})
        return load_researcher(settings, desk.models.embedder(), desk.models.eyes, report)

    retraining = Retraining(
        desk.history,
        desk.versions,
        desk.settings,
        lambda one: load(one, fingerprint([one])),
        report,
    )
    return retraining.run(adapters=adapters)


class BackgroundRetraining:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._running, self._cancelled = desk, threading.Lock(), threading.Event()
        self.progress, self.problem = ("", 0, 1), ""

    @property
    def is_running(self) -> bool:
        return self._running.locked()

    def start(self, by: Person, *, adapters: bool) -> None:
        by.require_admin()
        if self._running.acquire(blocking=False):
            self._cancelled.clear()
            self.progress, self.problem = ("Gathering the flags", 0, 1), ""
            threading.Thread(target=self._run, args=[adapters], daemon=True).start()

    def cancel(self, by: Person) -> None:
        by.require_admin()
        self._cancelled.set()

    def _run(self, adapters: bool) -> None:
        self.problem = "Retraining failed, and the model in use is as it was."
        try:
            retrain_desk(self._desk, self._report, adapters=adapters)
            self.problem = ""
        except FactdeskError as error:
            self.problem = str(error)
        finally:
            self._running.release()

    def _report(self, task: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise FactdeskError("Retraining was cancelled, and the model in use is as it was.")
        self.progress = task, done, total

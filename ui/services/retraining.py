"""Retrains a desk: in this thread for the command line, and behind the page for the button."""

import threading

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from engine.loading import Models
from storage.accounts import Person
from storage.history.checks import History
from storage.model_versions import ModelVersions, Version


class RetrainingService:
    """Retrains the model from the flags, at once or in the background."""

    def __init__(self, history: History, versions: ModelVersions, models: Models) -> None:
        self._history, self._versions, self._models = history, versions, models
        self._running, self._cancelled = threading.Lock(), threading.Event()
        self.progress, self.problem = ("", 0, 1), ""

    def retrain(self, report: Report, *, adapters: bool) -> Version:
        """Makes a new version, and switches to it if it passes the gate."""
        from training.retraining.run import Retraining

        retraining = Retraining(self._history, self._versions, self._models, report)
        return retraining.run(adapters=adapters)

    @property
    def is_running(self) -> bool:
        """Whether a retraining is under way in the background."""
        return self._running.locked()

    def start(self, by: Person, *, adapters: bool) -> None:
        """Starts a retraining in the background, for an admin, unless one is under way."""
        by.require_admin()
        if self._running.acquire(blocking=False):
            self._cancelled.clear()
            self.progress, self.problem = ("Gathering the flags", 0, 1), ""
            threading.Thread(target=self._run, args=[adapters], daemon=True).start()

    def cancel(self, by: Person) -> None:
        """Stops the background retraining at its next step, for an admin."""
        by.require_admin()
        self._cancelled.set()

    def _run(self, adapters: bool) -> None:
        self.problem = "Retraining failed, and the model in use is as it was."
        try:
            self.retrain(self._report, adapters=adapters)
            self.problem = ""
        except FactdeskError as error:
            self.problem = str(error)
        finally:
            self._running.release()

    def _report(self, task: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise FactdeskError("Retraining was cancelled, and the model in use is as it was.")
        self.progress = task, done, total

"""Retrains a desk: in this process for the command line, and in another for the page."""

import threading
from collections.abc import Callable
from functools import partial

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from engine.domain.result import Result
from engine.domain.settings import Settings
from engine.loading import Models
from storage.accounts import Person
from storage.history.checks import Filter, History
from storage.model_versions import ModelVersions, Version
from storage.stories.store import StoryStore
from training.retraining.reviewed import ReviewedCheck, reviewed_checks
from ui.services.subprocesses import run_in_a_subprocess

WEIGHED, SUGGESTED = 40, 5


class RetrainingService:
    """Retrains the model from the reviewed checks, at once or in the background."""

    def __init__(
        self, history: History, stories: StoryStore, versions: ModelVersions, settings: Settings
    ) -> None:
        self._history, self._stories = history, stories
        self._versions, self._settings = versions, settings
        self._running, self._cancelled = threading.Lock(), threading.Event()
        self.progress, self.problem = ("", 0, 1), ""

    def retrain(self, report: Report, *, adapters: bool) -> Version:
        """Makes a new version, and switches to it if it passes the gate."""
        return self._job(adapters)(report)

    def most_to_teach(self) -> list[Result]:
        """The least sure of the unreviewed claims, led by those like one that was corrected."""
        signed, by_claim = set(self._stories.signed_checks()), dict[str, Result]()
        for result in self._history.search(Filter(queue=True), WEIGHED):
            has_prose = any(quote.counted and not quote.is_computed for quote in result.evidence)
            if has_prose and result.check_id not in signed:
                by_claim.setdefault(result.claim, result)
        return sorted(by_claim.values(), key=_is_like_a_correction, reverse=True)[:SUGGESTED]

    @property
    def is_running(self) -> bool:
        """Whether a retraining is under way in the background."""
        return self._running.locked()

    def start(self, by: Person, *, adapters: bool) -> None:
        """Starts a retraining in the background, for an admin, unless one is under way."""
        by.require_admin()
        if self._running.acquire(blocking=False):
            self._cancelled.clear()
            self.progress, self.problem = ("Gathering the reviewed checks", 0, 1), ""
            threading.Thread(target=self._run, args=[adapters], daemon=True).start()

    def cancel(self, by: Person) -> None:
        """Stops the background retraining at its next step, for an admin."""
        by.require_admin()
        self._cancelled.set()

    def _job(self, adapters: bool) -> Callable[[Report], Version]:
        reviewed = reviewed_checks(self._history, self._stories.signed_checks())
        return partial(_retrain, reviewed, self._versions, self._settings, adapters)

    def _run(self, adapters: bool) -> None:
        self.problem = "Retraining failed, and the model in use is as it was."
        try:
            if run_in_a_subprocess(self._job(adapters), self._settings.home, self._report):
                self.problem = ""
        except FactdeskError as error:
            self.problem = str(error)
        finally:
            self._running.release()

    def _report(self, task: str, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise FactdeskError("Retraining was cancelled.")
        self.progress = task, done, total


def _retrain(
    reviewed: list[ReviewedCheck],
    versions: ModelVersions,
    settings: Settings,
    adapters: bool,
    report: Report,
) -> Version:
    from training.retraining.run import Retraining

    return Retraining(reviewed, versions, Models(settings, report), report).run(adapters=adapters)


def _is_like_a_correction(result: Result) -> bool:
    return any(seen.flag and seen.flag.verdict is not seen.verdict for seen in result.seen_before)

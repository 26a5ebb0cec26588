"""Does the work that stories and sheets are waiting for, behind the desk or in a command."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from engine.domain.errors import FactdeskError
from storage.work import Queue
from ui.services.log import for_the_user, logged
from ui.services.parallel import at_once

# Another process's work is noticed, and rows that were taken are held on to, this often.
LOOK_EVERY, HOLD_EVERY, WAITS_AT_A_STOP = 1.0, 3.0, 5.0


class Work(Protocol):
    """One kind of work, with a row for each piece of it."""

    @property
    def queue(self) -> Queue:
        """The rows that wait for it."""

    @property
    def at_once(self) -> int | None:
        """How many of them may run together, or None for as many as keep the cores busy."""

    def prepare(self) -> None:
        """Loads what every row needs."""

    def run(self, row: Any) -> None:
        """Does one row's work, and marks it as done. A FactdeskError is that row's problem."""


class Worker:
    """Runs due rows in threads. The earlier kinds of work go first. `news` is set to rouse it."""

    def __init__(self, kinds: Sequence[Work], news: threading.Event) -> None:
        self._kinds, self._news, self._is_stopping = kinds, news, False
        self._running: dict[tuple[Work, int], tuple[Any, threading.Thread]] = {}
        self._held_at = 0.0

    def begin(self) -> None:
        """Goes on in the background until it is stopped."""
        threading.Thread(target=self._keep_going, daemon=True).start()

    def finish(self, owner: int | None = None, watch: Callable[[], None] = lambda: None) -> None:
        """Works until one owner's rows, or all, are done. `watch` is called as they get done."""
        self._is_stopping = False
        try:
            while self._running or any(kind.queue.has_due(owner) for kind in self._kinds):
                self._step(owner)
                watch()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Takes no more rows, waits a little for those under way, and lets go of the rest."""
        self._is_stopping, deadline = True, time.monotonic() + WAITS_AT_A_STOP
        for _, thread in list(self._running.values()):
            thread.join(max(0, deadline - time.monotonic()))
        self._hold(longer=False)

    def _keep_going(self) -> None:
        while not self._is_stopping:
            try:
                self._step(None)
            except FactdeskError:  # The database is busy, damaged or away, as the pages will say.
                time.sleep(HOLD_EVERY)
            except Exception as error:  # noqa: BLE001  It is logged, and the work must go on.
                logged(error)
                time.sleep(HOLD_EVERY)

    def _step(self, owner: int | None) -> None:
        for kind in self._kinds:
            while not self._is_stopping and self._has_room(kind):
                if not (row := kind.queue.take(owner, [row.number for row in self._busy(kind)])):
                    break
                thread = threading.Thread(target=self._run, args=[kind, row], daemon=True)
                self._running[kind, row.number] = row, thread
                thread.start()
        if time.monotonic() - self._held_at > HOLD_EVERY:
            self._hold()
        self._news.wait(LOOK_EVERY)
        self._news.clear()

    def _has_room(self, kind: Work) -> bool:
        if kind.at_once:
            return len(self._busy(kind)) < kind.at_once
        # Asking for the number of cores loads torch, which an idle desk is spared.
        return not self._running or len(self._running) < at_once()

    def _busy(self, kind: Work) -> list[Any]:
        return [row for (work, _), (row, _) in list(self._running.items()) if work is kind]

    def _hold(self, *, longer: bool = True) -> None:
        self._held_at = time.monotonic()
        for kind in self._kinds:
            kind.queue.hold(self._busy(kind), longer=longer)

    def _run(self, kind: Work, row: Any) -> None:
        is_prepared = False
        try:
            kind.prepare()
            is_prepared = True
            kind.run(row)
        except Exception as error:  # noqa: BLE001  It is logged.
            if not self._is_stopping:
                self._record(kind.queue, row, str(for_the_user(error)), is_its_own=is_prepared)
        finally:
            del self._running[kind, row.number]
            self._news.set()

    def _record(self, queue: Queue, row: Any, problem: str, *, is_its_own: bool) -> None:
        """A model that cannot be loaded stops every row, so that they can be taken up again."""
        try:
            if is_its_own:
                queue.finish(row, problem=problem)
            else:
                queue.stop(row.owner, problem)
        except FactdeskError as error:
            logging.error("%s", error)

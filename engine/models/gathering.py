"""Joins the calls of several checks into one batch, since a GPU takes many as fast as one."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Generic, TypeVar

from engine.models.hardware import has_gpu

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Gathered(Generic[Item, Answer]):
    """No call waits for others. Those that arrive while a batch runs make up the next."""

    def __init__(self, run: Callable[[Sequence[Item]], Sequence[Answer]]) -> None:
        self._run, self._worker = run, ThreadPoolExecutor(1)
        self._waiting = deque[tuple[Sequence[Item], Future[list[Answer]]]]()

    def __call__(self, items: Sequence[Item]) -> list[Answer]:
        self._waiting.append((items, answers := Future[list[Answer]]()))
        self._worker.submit(self._run_waiting)
        return answers.result()

    def _run_waiting(self) -> None:
        if not (calls := [self._waiting.popleft() for _ in range(len(self._waiting))]):
            return
        try:
            answers = iter(self._run([item for items, _ in calls for item in items]))
        except Exception as error:  # noqa: BLE001  Each caller raises it.
            for _, own in calls:
                own.set_exception(error)
        else:
            for items, own in calls:
                own.set_result(list(islice(answers, len(items))))


def gathered_on_a_gpu(
    run: Callable[[Sequence[Item]], list[Answer]],
) -> Callable[[Sequence[Item]], list[Answer]]:
    """On a CPU each call runs alone, so that its answer never depends on another's."""
    return Gathered(run) if has_gpu() else run

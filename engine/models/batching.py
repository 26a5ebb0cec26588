"""Joins the calls of several checks into one batch, since a GPU takes many as fast as one."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Generic, TypeVar

from engine.models.hardware import has_gpu

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class DynamicBatcher(Generic[Item, Answer]):
    """Runs the calls of several threads in batches.

    No call waits for others. Those that arrive while a batch runs make up the next.
    """

    def __init__(self, run: Callable[[Sequence[Item]], Sequence[Answer]]) -> None:
        self._run, self._worker = run, ThreadPoolExecutor(1)
        self._waiting = deque[tuple[Sequence[Item], Future[list[Answer]]]]()

    def __call__(self, items: Sequence[Item]) -> list[Answer]:
        """The answers to these items, once their batch has run."""
        self._waiting.append((items, answers := Future[list[Answer]]()))
        self._worker.submit(self._run_waiting)
        return answers.result()

    def _run_waiting(self) -> None:
        if not (calls := [self._waiting.popleft() for _ in range(len(self._waiting))]):
            return
        try:
            answers = iter(self._run([item for items, _ in calls for item in items]))
        except Exception as error:  # noqa: BLE001  Each caller raises it.
            for _, future in calls:
                future.set_exception(error)
        else:
            for items, future in calls:
                future.set_result(list(islice(answers, len(items))))


def batched_on_a_gpu(
    run: Callable[[Sequence[Item]], list[Answer]],
) -> Callable[[Sequence[Item]], list[Answer]]:
    """The function, batched on a GPU. On a CPU no answer may depend on another call's."""
    return DynamicBatcher(run) if has_gpu() else run

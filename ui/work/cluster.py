"""Spreads `batch` and `add` over a Ray cluster. The workers compute, and this process stores."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import cycle
from typing import Any

from engine.environment import set_up_libraries
from engine.errors import FactdeskError
from engine.result import Checked
from engine.settings import Settings
from engine.types import Claim, Document, ReasonerChoice
from storage.library.adding import index_group
from storage.library.records import Embedded
from ui.desk import Desk
from ui.work.many import judged

RESTARTS = 5


class Worker:
    def __init__(self, settings: Settings) -> None:
        set_up_libraries()
        self._desk = Desk(settings)

    def judge(
        self, claim: Claim, choice: ReasonerChoice, wanted: tuple[str, str]
    ) -> Checked | FactdeskError:
        if (self._desk.versions.active().name, self._desk.database.value("library")) != wanted:
            return FactdeskError("A worker has another model version or library than this desk.")
        try:
            self._desk.load_for(claim)
        except FactdeskError as error:
            return error
        return judged(self._desk, claim, choice)

    def index(self, group: Sequence[Document]) -> list[Embedded]:
        return index_group(self._desk.models.embedder(), group)


class Cluster:
    def __init__(self, desk: Desk, workers: Sequence[Any]) -> None:
        self._size, self._turns = len(workers), cycle(workers)
        self._wanted = desk.versions.active().name, desk.database.value("library")

    def submit(self, claim: Claim, choice: ReasonerChoice) -> Future[Checked | FactdeskError]:
        asked = next(self._turns).judge.remote(claim, choice, self._wanted)
        job: Future[Checked | FactdeskError] = asked.future()
        return job

    def index(self, groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
        jobs = deque[Future[list[Embedded]]]()
        for group in groups:
            jobs.append(next(self._turns).index.remote(group).future())
            if len(jobs) > 2 * self._size:
                yield jobs.popleft().result()
        yield from (job.result() for job in jobs)


@contextmanager
def on_cluster(desk: Desk) -> Iterator[Cluster]:
    """A worker that dies is started again, and its work is done again."""
    # A cluster that Ray starts for itself asks a cloud's metadata address about the machine.
    if desk.settings.ray_address == "local":
        raise FactdeskError("FACTDESK_RAY_ADDRESS must name a cluster that is running.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
        from ray.exceptions import RayError
    except ImportError:
        raise FactdeskError('Ray needs an extra: pip install ".[cluster]".') from None
    try:
        ray.init(desk.settings.ray_address, log_to_driver=False, logging_level="error")
    except (ConnectionError, ValueError) as error:
        raise FactdeskError(f"There is no Ray cluster at {desk.settings.ray_address}.") from error
    try:
        kind = ray.remote(num_cpus=1, max_restarts=RESTARTS, max_task_retries=RESTARTS)(Worker)
        settings = desk.settings.model_copy(update={"home": desk.home.resolve()})
        count = max(1, int(ray.available_resources().get("CPU", 1)))
        yield Cluster(desk, [kind.remote(settings) for _ in range(count)])
    except RayError as error:
        raise FactdeskError("The Ray cluster failed: run the command again to go on.") from error
    finally:
        ray.shutdown()

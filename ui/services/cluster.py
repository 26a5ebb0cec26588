"""Spreads `batch` and `add` over a Ray cluster. The workers compute, and this process stores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from engine.domain.checked import Checked
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.settings import Settings
from engine.domain.verdicts import ReasonerChoice
from engine.loading import Models
from engine.models.environment import set_up_libraries
from storage.library.adding import index_group
from storage.library.records import Embedded
from ui.services.bundle import Services
from ui.services.parallel import Job

RESTARTS = 5
Build = Callable[[Settings, Models], Services]


class Worker:
    """One process of the cluster, with its own models."""

    def __init__(self, build: Build, chosen: dict[str, Any]) -> None:
        """Takes the settings that were chosen for the command, but for paths that are not here."""
        set_up_libraries()
        settings = Settings(
            **{
                name: value
                for name, value in chosen.items()
                if not isinstance(value, Path) or os.access(value, os.R_OK)
            }
        )
        self._services = build(settings, Models(settings))

    def judge(
        self, claim: Claim, choice: ReasonerChoice, wanted: tuple[str, str]
    ) -> Checked | FactdeskError:
        """Checks a claim, if this worker has the model version and library that are wanted."""
        if _identity(self._services) != wanted:
            return FactdeskError("A worker has another model version or library than this desk.")
        try:
            self._services.checks.load_for(claim)
            return self._services.checks.judge(claim, choice)
        except FactdeskError as error:
            return error

    def index(self, group: Sequence[Document]) -> list[Embedded]:
        """Embeds documents."""
        return index_group(self._services.checks.models.embedder(), group)


class Cluster:
    """Hands work to the workers in turn."""

    def __init__(self, workers: Sequence[Any], wanted: tuple[str, str]) -> None:
        self._size, self._turns, self._wanted = len(workers), cycle(workers), wanted

    def submit(self, claim: Claim, choice: ReasonerChoice) -> Job:
        """Starts a check on the next worker."""
        job: Job = next(self._turns).judge.remote(claim, choice, self._wanted).future()
        return job

    def index(self, groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
        """Embeds groups of documents on the workers, and yields them in order."""
        jobs = deque[Future[list[Embedded]]]()
        for group in groups:
            jobs.append(next(self._turns).index.remote(group).future())
            if len(jobs) > 2 * self._size:
                yield jobs.popleft().result()
        yield from (job.result() for job in jobs)


def _identity(services: Services) -> tuple[str, str]:
    return services.versions.active().name, services.database.value("library")


def _chosen(settings: Settings) -> dict[str, Any]:
    """The data folder and what the user set. Other defaults, such as the weights, are a node's."""
    settings.cache.mkdir(parents=True, exist_ok=True)  # Or a worker here would pass it over.
    chosen = settings.model_dump(exclude_unset=True) | {"home": settings.home}
    return {
        name: value.resolve() if isinstance(value, Path) else value
        for name, value in chosen.items()
    }


@contextmanager
def on_cluster(settings: Settings, services: Services, build: Build) -> Iterator[Cluster | None]:
    """Starts workers on the Ray cluster that the settings name. Without one, it gives None.

    A worker that dies is started again, and its work is done again.
    """
    if not settings.ray_address:
        yield None
        return
    # A cluster that Ray starts for itself asks a cloud's metadata address about the machine.
    if settings.ray_address == "local":
        raise FactdeskError("FACTDESK_RAY_ADDRESS must name a cluster that is running.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
        from ray.exceptions import RayError
    except ImportError:
        raise FactdeskError('Ray needs an extra: pip install ".[cluster]".') from None
    try:
        ray.init(settings.ray_address, log_to_driver=False, logging_level="error")
    except (ConnectionError, ValueError) as error:
        raise FactdeskError(f"There is no Ray cluster at {settings.ray_address}.") from error
    try:
        actor = ray.remote(num_cpus=1, max_restarts=RESTARTS, max_task_retries=RESTARTS)(Worker)
        chosen, count = _chosen(settings), max(1, int(ray.available_resources().get("CPU", 1)))
        yield Cluster([actor.remote(build, chosen) for _ in range(count)], _identity(services))
    except RayError as error:
        raise FactdeskError("The Ray cluster failed: run the command again to go on.") from error
    finally:
        ray.shutdown()

"""Checks many claims, several at a time, and gives their results in order."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

from engine.domain.checked import Checked
from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError, or_error
from engine.domain.result import Result
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER, Person
from ui.services.checks import CheckService, with_fields

LEAST_TOGETHER = 8
Job = Future[Checked | FactdeskError]
Submit = Callable[[Claim, ReasonerChoice], Job]


@contextmanager
def in_threads(checks: CheckService) -> Iterator[Submit]:
    """Gives a function that starts a check in a pool of threads."""
    pool = ThreadPoolExecutor(at_once())
    try:
        yield lambda claim, choice: pool.submit(or_error, checks.judge, claim, choice)
    finally:
        pool.shutdown(cancel_futures=True)


def check_all(
    checks: CheckService,
    requests: Iterable[CheckRequest | FactdeskError],
    submit: Submit,
    choice: ReasonerChoice = ReasonerChoice.AUTO,
    by: Person = OWNER,
    *,
    keep: bool = True,
) -> Iterator[Result | FactdeskError]:
    """Checks each request, and yields its result or its error, in order.

    The next group runs while one is stored. Claims that ran together share their time evenly.
    Without `keep`, nothing goes into the history.
    """
    waiting, together = iter(requests), max(LEAST_TOGETHER, at_once())
    started = time.perf_counter()

    def start(request: CheckRequest | FactdeskError) -> tuple[Claim, Job] | FactdeskError:
        nonlocal started
        if isinstance(request, FactdeskError):
            return request
        try:
            checks.require_checkable(claim := checks.claim_of(request))
        except FactdeskError as error:
            return error
        # A claim's own fault is its result, but a model that cannot be loaded stops them all.
        loading = time.perf_counter()
        checks.load_for(claim)
        started += time.perf_counter() - loading
        return claim, submit(claim, choice)

    def finish(claim: Claim, job: Job) -> tuple[Claim, Checked] | FactdeskError:
        if isinstance(done := job.result(), FactdeskError):
            return done
        return claim, checks.with_precedents(done) if keep else done

    def store(claim: Claim, checked: Checked, seconds: float) -> Result:
        timed = with_fields(checked, seconds=round(seconds, 4))
        return checks.keep(claim, timed, by) if keep else timed.result

    running = [start(request) for request in islice(waiting, together)]
    while group := running:
        running = [start(request) for request in islice(waiting, together)]
        finished = [job if isinstance(job, FactdeskError) else finish(*job) for job in group]
        ended = time.perf_counter()
        seconds, started = max(0, ended - started) / len(group), ended
        for outcome in finished:
            yield outcome if isinstance(outcome, FactdeskError) else store(*outcome, seconds)


def at_once() -> int:
    """Returns how many checks keep the cores busy."""
    from engine.models.hardware import checks_at_once

    return checks_at_once()

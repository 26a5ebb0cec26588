"""Checks many claims, several at a time, and gives their results in order."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

from engine.errors import FactdeskError
from engine.result import Checked, Result
from engine.screening import screen
from engine.types import Claim, ReasonerChoice
from storage.accounts import OWNER, Person
from ui.desk import Desk

LEAST_TOGETHER = 8
Job = Future[Checked | FactdeskError]
Submit = Callable[[Claim, ReasonerChoice], Job]


def judged(desk: Desk, claim: Claim, choice: ReasonerChoice) -> Checked | FactdeskError:
    try:
        return desk.judge(claim, choice)
    except FactdeskError as error:
        return error


@contextmanager
def in_threads(desk: Desk) -> Iterator[Submit]:
    pool = ThreadPoolExecutor(_at_once())
    try:
        yield lambda claim, choice: pool.submit(judged, desk, claim, choice)
    finally:
        pool.shutdown(cancel_futures=True)


def check_all(
    desk: Desk,
    claims: Iterable[Claim | FactdeskError],
    submit: Submit,
    choice: ReasonerChoice = ReasonerChoice.AUTO,
    by: Person = OWNER,
    *,
    keep: bool = True,
) -> Iterator[Result | FactdeskError]:
    """The next group runs while one is stored. Claims that ran together share their time evenly."""
    waiting, together = iter(claims), max(LEAST_TOGETHER, _at_once())
    started = time.perf_counter()

    def start() -> list[tuple[Claim, Job] | FactdeskError]:
        nonlocal started
        taken, loading = list(islice(waiting, together)), time.perf_counter()
        group = [_screened(desk, one) for one in taken]
        started += time.perf_counter() - loading
        return [(one, submit(one, choice)) if isinstance(one, Claim) else one for one in group]

    def finish(claim: Claim, job: Job) -> tuple[Claim, Checked] | FactdeskError:
        if isinstance(done := job.result(), FactdeskError):
            return done
        return claim, desk.with_precedents(claim, done) if keep else done

    def store(claim: Claim, checked: Checked, seconds: float) -> Result:
        return desk.keep(claim, checked, by, seconds) if keep else checked.result

    running = start()
    while running:
        group, running = running, start()
        finished = [one if isinstance(one, FactdeskError) else finish(*one) for one in group]
        ended = time.perf_counter()
        seconds, started = max(0, ended - started) / len(group), ended
        for one in finished:
            yield one if isinstance(one, FactdeskError) else store(*one, seconds)


def _screened(desk: Desk, claim: Claim | FactdeskError) -> Claim | FactdeskError:
    """A claim's own fault is its result. A model that cannot be loaded stops them all."""
    if isinstance(claim, Claim):
        try:
            screen(claim)
        except FactdeskError as error:
            return error
        desk.load_for(claim)
    return claim


def _at_once() -> int:
    from engine.models.hardware import checks_at_once

    return checks_at_once()

"""Checks many claims, several at a time, and gives their results in order."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

from engine.errors import FactdeskError
from engine.result import Checked, Result
from engine.types import Claim, ReasonerChoice
from storage.accounts import OWNER, Person
from ui.desk import Desk

TOGETHER = 8
Submit = Callable[[Claim, ReasonerChoice], Future[Checked | FactdeskError]]


def judged(desk: Desk, claim: Claim, choice: ReasonerChoice) -> Checked | FactdeskError:
    try:
        desk.ready(claim)
        return desk.judge(claim, choice)
    except FactdeskError as error:
        return error


@contextmanager
def in_threads(desk: Desk) -> Iterator[Submit]:
    pool = ThreadPoolExecutor(min(TOGETHER, (os.cpu_count() or 1) + 1))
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
    waiting, started = iter(claims), time.perf_counter()

    def start() -> list[tuple[Claim, Future[Checked | FactdeskError]] | FactdeskError]:
        nonlocal started
        group = list(islice(waiting, TOGETHER))
        loading = time.perf_counter()
        for claim in (one for one in group if isinstance(one, Claim)):
            desk.ready(claim)
        started += time.perf_counter() - loading
        return [(one, submit(one, choice)) if isinstance(one, Claim) else one for one in group]

    def finish(
        claim: Claim, job: Future[Checked | FactdeskError]
    ) -> tuple[Claim, Checked] | FactdeskError:
        if isinstance(done := job.result(), FactdeskError):
            return done
        return claim, desk.with_precedents(claim, done) if keep else done

    running = start()
    while running:
        group, running = running, start()
        finished = [one if isinstance(one, FactdeskError) else finish(*one) for one in group]
        ended = time.perf_counter()
        seconds, started = max(0, ended - started) / len(group), ended
        for one in finished:
            if isinstance(one, FactdeskError):
                yield one
            else:
                yield desk.keep(*one, by, seconds) if keep else one[1].result

"""Runs long work in another process, so that checks do not wait for it and its memory goes back."""

import multiprocessing
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from ui.services.log import for_the_user, start_log

Work = Callable[[Report], object]


def run_in_a_subprocess(work: Work, home: Path, report: Report) -> bool:
    """Whether the work ended well. Its problem is raised here, and its faults logged in `home`.

    If `report` raises, or this process ends, the work stops at its next step.
    """
    spawn = multiprocessing.get_context("spawn")
    heard, told = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_work_and_tell, args=[work, home, told], daemon=True)
    process.start()
    told.close()
    try:
        with heard, suppress(EOFError):
            while not isinstance(news := heard.recv(), str):
                report(*news)
            raise FactdeskError(news)
    finally:
        process.join()
    return process.exitcode == 0


def _work_and_tell(work: Work, home: Path, told: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the desk, which then stops this.
    warnings.simplefilter("ignore")
    start_log(home)
    try:
        work(lambda *step: told.send(step))
    except BrokenPipeError:
        sys.exit(1)
    except Exception as error:  # noqa: BLE001  It is logged.
        told.send(str(for_the_user(error)))

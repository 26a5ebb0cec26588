"""The log of unexpected errors. It holds where each happened, and none of the users' text."""

import logging
import re
import threading
import time
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from engine.domain.errors import FactdeskError

FILE_NAME, MOST_BYTES = "factdesk.log", 1_000_000
UNEXPECTED = (
    f"Something went wrong that factdesk did not expect. {FILE_NAME} in the data folder says where."
)
# uvicorn reports as errors the open pages that it cuts off, and a second Ctrl+C.
STOPPING = re.compile(r"timeout graceful shutdown exceeded|CancelledError\s*$")


class _ErrorLog(RotatingFileHandler):
    """Writes an error's type and frames. Its message may quote a claim, a document or a name."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and isinstance(record.exc_info[1], Exception):
            with suppress(OSError):  # The error may have come before the data was first opened.
                Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            super().emit(record)

    def format(self, record: logging.LogRecord) -> str:
        errors: list[BaseException] = []
        error = record.exc_info[1] if record.exc_info else None
        while error is not None and error not in errors:
            errors.append(error)
            error = error.__cause__ or error.__context__
        lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} {record.module}:{record.lineno}\n"]
        for error in errors:
            lines += [f"{type(error).__qualname__}\n", *traceback.format_tb(error.__traceback__)]
        return "".join(lines)


def start_log(home: Path) -> None:
    """Sends errors with a traceback to the data folder's log, and the rest to standard error."""
    file = _ErrorLog(home / FILE_NAME, "a", MOST_BYTES, backupCount=1, encoding="utf-8", delay=True)
    terminal = logging.StreamHandler()
    terminal.addFilter(lambda record: not (record.exc_info or STOPPING.search(str(record.msg))))
    logging.raiseExceptions = False  # Or a full disk prints the record, with its text.
    logging.basicConfig(level=logging.ERROR, handlers=[file, terminal], format="%(message)s")
    threading.excepthook = lambda failed: logging.error("", exc_info=failed.exc_value)


def logged(error: Exception) -> FactdeskError:
    """Logs an unexpected error, and gives the one to show in its place."""
    logging.error("", exc_info=error, stacklevel=2)
    return FactdeskError(UNEXPECTED)


def for_the_user(error: Exception) -> FactdeskError:
    """The error to show. An unexpected one is logged, and a general message takes its place."""
    return error if isinstance(error, FactdeskError) else logged(error)

"""Keeps to the waits that hosts ask for with the Retry-After header."""

import math
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Protocol

import anyio

from engine.domain.errors import FactdeskError
from engine.sources.choices import host_name, host_of

LONGEST_SLEEP = 3.0
# Without a limit, one mistaken header would bar a host for good.
LONGEST_WAIT = 24 * 3600.0


class RetryTimes(Protocol):
    """For each host and port, the Unix time before which it is not to be asked."""

    def get(self, host: str, default: float, /) -> float:
        """Returns the host's time, or `default` if it has none."""

    def __setitem__(self, host: str, until: float, /) -> None: ...


def seconds_asked(headers: Mapping[str, str]) -> float:
    """Returns the wait that a reply asks for, in seconds or as an HTTP date, or else 0."""
    value = headers.get("retry-after", "")
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return 0.0
    return min(seconds, LONGEST_WAIT) if seconds > 0 else 0.0


async def remember_wait(times: RetryTimes, address: str, headers: Mapping[str, str]) -> None:
    """Stores the wait that a reply asks for, if there is one."""
    if seconds := seconds_asked(headers):
        # In a thread, because the store may have to queue behind another writer.
        await anyio.to_thread.run_sync(
            times.__setitem__, host_of(address), time.time() + seconds, abandon_on_cancel=True
        )


async def wait_for_host(times: RetryTimes, address: str) -> None:
    """Sleeps through a short wait that the host asked for, and raises if it is a long one."""
    while (seconds := times.get(host_of(address), 0.0) - time.time()) > 0:
        if seconds > LONGEST_SLEEP:
            raise FactdeskError(
                f"{host_name(address)} is limiting requests, and will not be asked for another "
                f"{math.ceil(seconds):,} seconds."
            )
        await anyio.sleep(seconds)

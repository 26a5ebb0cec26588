"""What every process must agree on about online sources: the choices, and the hosts' waits."""

import hashlib
import json
import time

from engine.sources.choices import Choices
from storage.database import Database, set_value


class StoredChoices:
    """The user's choice of online sources."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self) -> Choices:
        """Returns the choices as they are stored at this moment."""
        return Choices.model_validate_json(self._database.value("sources") or "{}")

    def change(self, **changes: str) -> None:
        """Changes some fields, under the writers' lock so that no other change is undone."""
        with self._database.transaction(writes=True) as connection:
            set_value(connection, "sources", self.read().changed(**changes).model_dump_json())


class StoredRetryTimes:
    """For each host that asked for a wait, the Unix time at which the wait ends.

    A host is stored as a digest, because the name of one that a search found hints at the claim.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, host: str, default: float, /) -> float:
        """Returns the host's time, or `default` if it has none to come."""
        return self._unexpired().get(_digest(host), default)

    def __setitem__(self, host: str, until: float, /) -> None:
        with self._database.transaction(writes=True) as connection:
            times, key = self._unexpired(), _digest(host)
            times[key] = max(until, times.get(key, until))
            set_value(connection, "retry_times", json.dumps(times))

    def _unexpired(self) -> dict[str, float]:
        times = json.loads(self._database.value("retry_times") or "{}")
        return {key: until for key, until in times.items() if until > time.time()}


def _digest(host: str) -> str:
    return hashlib.sha256(host.encode()).hexdigest()

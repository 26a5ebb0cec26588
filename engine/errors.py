"""The one exception whose message is meant for the user."""

from typing import Literal

Cause = Literal["input", "missing", "forbidden", "stale"]


class FactdeskError(Exception):
    """Carries one sentence that names the cause. The API picks its status by `cause`."""

    def __init__(self, message: str, cause: Cause = "input") -> None:
        super().__init__(message)
        self.cause = cause

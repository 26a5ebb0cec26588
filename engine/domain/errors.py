"""The one exception whose message is meant for the user."""

from collections.abc import Callable
from typing import Literal, TypeVar

Answer = TypeVar("Answer")
Cause = Literal["input", "missing", "forbidden", "stale"]


class FactdeskError(Exception):
    """Carries one sentence that names the cause. The API picks its status by `cause`."""

    def __init__(self, message: str, cause: Cause = "input") -> None:
        super().__init__(message)
        self.cause = cause


def or_error(work: Callable[..., Answer], *arguments: object) -> Answer | FactdeskError:
    """What the work gives, or else its error, where one bad item must not stop the others."""
    try:
        return work(*arguments)
    except FactdeskError as error:
        return error

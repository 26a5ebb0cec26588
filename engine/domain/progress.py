"""How long work tells an interface where it has got to."""

from collections.abc import Callable, Sequence

from engine.domain.documents import Passage

Report = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""

CheckObserver = Callable[[Sequence[str], Sequence[Passage]], None]
"""Called with the statements once they are known, and again with the passages about to be read."""


def no_observer(statements: Sequence[str], passages: Sequence[Passage]) -> None:
    """Ignores a check's progress, for a caller that shows only the result."""


def silent(task: str, done: int, total: int) -> None:
    """Ignores a task's progress, for a caller that shows none."""

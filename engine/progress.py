"""How long work tells an interface where it has got to."""

from collections.abc import Callable, Sequence

from engine.types import Part, Passage

Report = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""

Watch = Callable[[Sequence[Part], Sequence[Passage]], None]
"""Called with the parts once they are known, and again with the passages about to be read."""


def unwatched(parts: Sequence[Part], passages: Sequence[Passage]) -> None:
    """For a caller that shows only the result."""


def silent(task: str, done: int, total: int) -> None:
    """For a caller that shows no progress."""

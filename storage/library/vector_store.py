"""What the vector index needs of the place where its vectors are kept."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from engine.domain.errors import FactdeskError
from engine.domain.vectors import Matrix
from storage.library.rows import IndexKind, Position

Batch = Mapping[IndexKind, Mapping[int, Matrix]]


class VectorStoreError(FactdeskError):
    """Says that the vectors cannot be reached. The cause may be damage, or may pass."""

    def __init__(self, name: str, cause: object) -> None:
        line = str(cause).partition("\n")[0].rstrip(".")
        super().__init__(f"{name} cannot be used ({line}).")


class OldFilesError(FactdeskError):
    """Says that files of the index that must go cannot be deleted. They are never used again."""


class Progress(NamedTuple):
    """A store holds every passage up to the id `last`, and the kinds `filled` hold some."""

    last: int = 0
    filled: frozenset[str] = frozenset()


class VectorStore(Protocol):
    """Keeps the vectors of the library at the position `now`. Faults are VectorStoreErrors."""

    def progress(self, now: Position) -> Progress:
        """Returns how far it has got: nowhere, if passages were removed and are not yet erased."""

    def erase_removed(self) -> bool:
        """Erases all that it holds of removed passages, and says whether there were removals."""

    def add(self, now: Position, batch: Batch, after: int, last: int) -> None:
        """Stores the vectors of all passages with an id above `after`, and up to `last`."""

    def nearest(self, now: Position, kind: IndexKind, vector: Matrix, count: int) -> list[int]:
        """Returns passage ids, nearest first, from a kind that is filled."""

    def ids(self, now: Position, kind: IndexKind) -> set[int]:
        """Returns all the passage ids of a kind that is filled."""

    def verify(self, now: Position) -> None:
        """Raises unless every kind that is filled can be searched."""

    def start_again(self, now: Position) -> None:
        """Sets the progress back to nowhere, unless Chroma could not store the vectors again."""

    def prepare(self, now: Position) -> None:
        """Begins whatever the first search would have to wait for, and returns at once."""

    def close(self) -> None:
        """Lets go of Chroma until the next use."""


def has_only_grown(earlier: Position, now: Position) -> bool:
    """Says whether the library is the same one, with nothing removed in between."""
    return (earlier.library, earlier.removals) == (now.library, now.removals)

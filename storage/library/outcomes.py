"""What adding and removing did, in words that name the documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Change = Literal["added", "replaced", "unchanged"]
WORDS: dict[Change, str] = {
    "added": "added",
    "replaced": "replaced",
    "unchanged": "already in the library",
}
MOST_NAMED = 30


@dataclass(frozen=True)
class Outcome:
    """What became of one document."""

    id: str
    name: str
    change: Change


@dataclass(frozen=True)
class Added:
    """What one run of adding did.

    `problems` name what could not be read, and `notes` what a person may not expect.
    """

    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    documents: tuple[Outcome, ...] = ()

    def sentences(self, *, with_ids: bool = True) -> Iterator[str]:
        """Yields one for each kind of change, and then the notes. Only commands show ids."""
        for change, words in WORDS.items():
            if labels := [
                f"{outcome.name} ({outcome.id})" if with_ids else outcome.name
                for outcome in self.documents
                if outcome.change == change
            ]:
                yield f"{counted(len(labels), 'document')} {words}: {listed(labels)}."
        if self.replaced:
            yield "What was replaced is kept as an earlier version, and can be brought back."
        yield from self.notes


def counted(count: int, noun: str) -> str:
    """Returns a count with its noun, such as "1 check" or "1,200 checks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(labels: Sequence[str]) -> str:
    """Returns the first labels in a list, and how many more there are."""
    rest = len(labels) - MOST_NAMED
    return ", ".join(labels[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")

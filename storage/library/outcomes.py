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
    """`problems` name what could not be read, and `notes` what a person may not expect."""

    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    documents: tuple[Outcome, ...] = ()

    def sentences(self, *, with_ids: bool = True) -> Iterator[str]:
        """One for each kind of change, and then the notes. Only commands have a use for ids."""
        for change, words in WORDS.items():
            if labels := [
                f"{one.name} ({one.id})" if with_ids else one.name
                for one in self.documents
                if one.change == change
            ]:
                yield f"{counted(len(labels), 'document')} {words}: {listed(labels)}."
        if self.replaced:
            yield "What was replaced is kept as an earlier version, and can be brought back."
        yield from self.notes


def counted(count: int, noun: str) -> str:
    """Such as "1 check" or "1,200 checks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(labels: Sequence[str]) -> str:
    """The first of them, and how many more there are."""
    rest = len(labels) - MOST_NAMED
    return ", ".join(labels[:MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")

"""A claim's parts with the pair encoder's readings of the evidence kept for each."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.ports import Matrix
from engine.text.pairs import Pair
from engine.types import Part, Passage, Source

REPORTS_A_CHANGE = re.compile(
    r"\b(?:now|no longer|any ?more|since|again|today|this week|has been|have been|has become"
    r"|re-?(?:open|sum|instat|stor|vers|tract|vis)\w+|lifted|updated?|correct(?:ed|ion)"
    r"|withdr[ae]wn?|overturned|replaced|ended|started|stopped)\b",
    re.I,
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """`chances` are of supports, refutes and neutral. `lag` is its score less the part's best."""

    part: int
    passages: tuple[Passage, ...]
    pair: Pair
    chances: Matrix
    token: Matrix | None = None
    likeness: float = 0.85
    lag: float = 0.0
    sees_all: bool = False
    origin: Literal["text", "photo", "dates"] = "text"

    @property
    def decides(self) -> float:
        return float(self.chances[:2].max())

    @property
    def is_joint(self) -> bool:
        return len(self.passages) > 1


@dataclass(frozen=True)
class Case:
    """`topic` is the claim's own vector. A joint reading, where there is one, comes last."""

    parts: Sequence[Part]
    readings: Sequence[Reading]
    topic: Matrix
    date: dt.date | None = None

    @property
    def nodes(self) -> list[tuple[Passage, ...]]:
        return list(dict.fromkeys(reading.passages for reading in self.readings))

    def replaced(self) -> set[Passage]:
        return {earlier for earlier, _ in self._replacements()}

    def replacing(self) -> set[Passage]:
        return {later for _, later in self._replacements()}

    def _replacements(self) -> Iterator[tuple[Passage, Passage]]:
        """Pairs that disagree, where the later is from the same source or reports a change."""
        alone = [one for one in self.readings if not one.is_joint and one.origin == "text"]
        dated = [one for one in alone if one.passages[0].document.date]
        for old in dated:
            for new in dated:
                sides = {int(old.chances.argmax()), int(new.chances.argmax())}
                earlier, later = old.passages[0], new.passages[0]
                if old.part == new.part and sides == {0, 1} and self._replaces(later, earlier):
                    yield earlier, later

    def _replaces(self, later: Passage, earlier: Passage) -> bool:
        first, second = earlier.document.date, later.document.date
        if not (first and second and first < second <= (self.date or second)):
            return False
        same_source = _origins(earlier.document) & _origins(later.document)
        return bool(same_source or REPORTS_A_CHANGE.search(later.text))


def _origins(source: Source) -> set[str]:
    host = re.sub(r"^\w+://(?:www\.)?|/.*", "", source.url)
    return {name.casefold() for name in (source.publisher or source.title, host) if name}


def chances_of(logits: Matrix) -> Matrix:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum(), np.float32)

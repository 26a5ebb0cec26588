"""A claim's parts with the pair encoder's readings of the evidence kept for each."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.ports import Encoder, Matrix
from engine.retrieval.rethink import Kept
from engine.text.pairs import Pair, make_pair, read_together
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
    token: Matrix
    likeness: float
    lag: float
    sees_all: bool

    @property
    def is_joint(self) -> bool:
        return len(self.passages) > 1


@dataclass(frozen=True)
class Case:
    parts: Sequence[Part]
    readings: Sequence[Reading]
    date: dt.date | None = None

    def replaced(self) -> set[Passage]:
        return {earlier for earlier, _ in self._replacements()}

    def replacing(self) -> set[Passage]:
        return {later for _, later in self._replacements()}

    def _replacements(self) -> Iterator[tuple[Passage, Passage]]:
        """Pairs that disagree, where the later is from the same source or reports a change."""
        dated = [one for one in self.readings if not one.is_joint and one.passages[0].document.date]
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


def read_evidence(
    parts: Sequence[Part], kept: Sequence[Sequence[Kept]], encoder: Encoder, together: int
) -> list[Reading]:
    """Reads each part beside each of its passages, and the claim beside its best ones together."""
    groups = [(part, [one]) for part, own in enumerate(kept) for one in own]
    best = [own[0] for own in kept[1:] if own] + list(kept[0][:together])
    by_passage = {one.passage: one for one in reversed(best)}
    joint = read_together(list(dict.fromkeys(one.passage for one in best)))
    if len(joint) > 1:
        groups.append((0, [by_passage[passage] for passage in joint]))
    if not groups:
        return []
    pairs = [
        make_pair(parts[part].statement, [one.passage for one in group]) for part, group in groups
    ]
    rows = encoder.read([(pair.premise, pair.statement) for pair in pairs])
    odds = np.exp(rows[:, :3] - rows[:, :3].max(1, keepdims=True))
    return [
        Reading(
            part=part,
            passages=tuple(one.passage for one in group),
            pair=pair,
            chances=own_odds / own_odds.sum(),
            token=row[3:],
            likeness=max(one.likeness for one in group),
            lag=max(one.lag for one in group),
            sees_all=len(group) >= len(kept[part]),
        )
        for (part, group), pair, row, own_odds in zip(groups, pairs, rows, odds, strict=True)
    ]

"""Finds the sources that a later one replaces."""

import re
from collections.abc import Iterator
from itertools import permutations

from engine.domain.documents import Passage, Source
from engine.domain.readings import Case
from engine.domain.verdicts import Stance
from engine.language.cues import REPORTS_A_CHANGE


def replacements(case: Case) -> Iterator[tuple[Passage, Passage]]:
    """Pairs that disagree, where the later is from the same source or reports a change."""
    alone = [reading for reading in case.edges if reading.kind == "text" and not reading.is_joint]
    for old, new in permutations(
        [reading for reading in alone if reading.passages[0].source.date], 2
    ):
        (earlier,), (later,) = old.passages, new.passages
        disagree = {old.stance, new.stance} == {Stance.SUPPORTS, Stance.REFUTES}
        if old.part == new.part and disagree and _replaces(later, earlier, case):
            yield earlier, later


def _replaces(later: Passage, earlier: Passage, case: Case) -> bool:
    first, second = earlier.source.date, later.source.date
    if not (first and second and first < second <= (case.date or second)):
        return False
    same_source = _origins(earlier.source) & _origins(later.source)
    return bool(same_source or REPORTS_A_CHANGE.search(later.text))


def _origins(source: Source) -> set[str]:
    host = re.sub(r"^\w+://(?:www\.)?|/.*", "", source.url)
    return {name.casefold() for name in (source.publisher or source.title, host) if name}

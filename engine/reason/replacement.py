"""Finds the sources that a later one replaces."""

import re
from collections.abc import Iterator
from itertools import permutations

from engine.domain.documents import Passage, Source, Trust
from engine.domain.readings import Case
from engine.domain.verdicts import Stance
from engine.language.changes import is_about_the_present, reports_a_change


def replacements(case: Case) -> Iterator[tuple[Passage, Passage]]:
    """Pairs that disagree, where the later reports a change in that fact."""
    alone = [reading for reading in case.edges if reading.kind == "text" and not reading.is_joint]
    for old, new in permutations([reading for reading in alone if reading.passages[0].said_on], 2):
        (earlier,), (later,) = old.passages, new.passages
        disagree = {old.stance, new.stance} == {Stance.SUPPORTS, Stance.REFUTES}
        if old.part == new.part and disagree and _replaces(later, earlier, old.part, case):
            yield earlier, later


def _replaces(later: Passage, earlier: Passage, part: int, case: Case) -> bool:
    first, second, statement = earlier.said_in, later.said_in, case.statements[part]
    # A month or a year is earlier than something only if all of it is.
    if not (first and second and first.last < second.first):
        return False
    if case.date and second.last > case.date:
        return False
    # A source that describes the present anew reports a change by doing so.
    if _origins(earlier.source) & _origins(later.source) and is_about_the_present(statement):
        return True
    outranks = earlier.source.trust is Trust.PRIMARY and later.source.trust is not Trust.PRIMARY
    return reports_a_change(later.text, statement, plainly=outranks)


def _origins(source: Source) -> set[str]:
    host = re.sub(r"^\w+://(?:www\.)?|/.*", "", source.url)
    return {name.casefold() for name in (source.publisher or source.title, host) if name}

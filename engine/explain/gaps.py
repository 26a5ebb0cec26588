"""What the tables lack, where that is why a claim stays open."""

from engine.domain.computed import is_gap, quoted_in
from engine.domain.readings import Case, Decision, Reading
from engine.domain.trail_evidence import Gap
from engine.domain.verdicts import Verdict


def write_gaps(case: Case, decision: Decision) -> tuple[Gap, ...]:
    """Each gap once for each document that it tells of, so that it is erased with any of them."""
    gaps = (
        Gap(doc_id=source.id, title=source.title or source.name, text=gap.text)
        for reading in _open_gaps(case, decision)
        for gap in reading.passages
        for source in (passage.source for passage in (gap, *quoted_in(gap)))
    )
    return tuple(dict.fromkeys(gaps))


def explained_parts(case: Case, decision: Decision) -> set[int]:
    """The open parts whose lack a gap names. The whole claim's gap explains its only open part."""
    parts, still_open = {gap.part for gap in _open_gaps(case, decision)}, _open_parts(decision)
    return still_open if parts and len(still_open) == 1 else still_open & parts


def _open_parts(decision: Decision) -> set[int]:
    rulings = decision.rulings
    return {ruling.part for ruling in rulings if ruling.verdict is Verdict.NOT_ENOUGH_EVIDENCE}


def _open_gaps(case: Case, decision: Decision) -> list[Reading]:
    if decision.verdict is not Verdict.NOT_ENOUGH_EVIDENCE:
        return []
    parts = {0} | _open_parts(decision)
    return [
        reading
        for reading in case.readings
        if reading.part in parts and is_gap(reading.passages[0])
    ]

"""Picks out the workings that a verdict stands on, and those that a page shows in full."""

from engine.domain.result import Finding, Result
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import SIDES, Stance


def is_doubted(result: Result, working: Evidence) -> bool:
    """Whether a person marked it or one of its inputs, or gave a verdict that it goes against."""
    if not (flag := result.flag):
        return False
    is_overruled = flag.verdict is not result.verdict and working.stance not in SIDES[flag.verdict]
    return is_overruled or any(marked in flag.passages for marked in (working.id, *working.inputs))


def standing_workings(result: Result) -> list[Evidence]:
    """The workings that back the verdict that stands, and so may be shown with it alone."""
    return [
        item
        for item in result.evidence
        if item.is_computed
        and item.counted
        and item.stance in SIDES[result.standing_verdict]
        and not (item.erased or is_doubted(result, item))
    ]


def is_repeat(result: Result, finding: Finding) -> bool:
    """Whether its evidence takes a side on an earlier part too, and so is shown there in full."""
    sided = (
        found
        for part in result.parts
        for found in part.findings
        if found.evidence == finding.evidence and found.stance is not Stance.NEUTRAL
    )
    return next(sided, finding) is not finding

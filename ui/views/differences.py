"""Where a refuted claim's words differ from those of the source that refutes it."""

from collections.abc import Iterator

from engine.domain.result import Result
from engine.domain.text import Difference
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Stance, Verdict
from engine.language.differences import changed_figures
from ui.views.workings import is_doubted, standing_workings


def differences_of(result: Result) -> list[Difference]:
    """The misspelt names, altered quotations and changed figures, unless a person disagrees."""
    if result.standing_verdict not in (Verdict.REFUTED, Verdict.CONFLICTING):
        return []
    against = [
        item
        for item in result.evidence
        if item.stance is Stance.REFUTES
        and item.counted
        and not (item.erased or is_doubted(result, item))
    ]
    found = (difference for item in against for difference in _against(result, item))
    first = {difference.written: difference for difference in reversed(list(found))}
    return list(reversed(first.values()))


def short_correction(result: Result) -> str:
    """What the source has in place of the wrong words, where a few words can say it."""
    worked_out = (working.correction for working in standing_workings(result))
    quoted = (difference.source.marked for difference in differences_of(result))
    return next(filter(None, (*worked_out, *quoted)), "")


def _against(result: Result, item: Evidence) -> Iterator[Difference]:
    if item.difference:
        yield item.difference
    elif not item.is_computed:
        others = [other.text for other in result.evidence if other.stance is Stance.SUPPORTS]
        yield from changed_figures(result.claim, item.text, ". ".join([*others, item.title]))

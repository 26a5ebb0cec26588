"""Says in plain words what a retrained version got better and worse at."""

from collections.abc import Mapping
from typing import Any

from engine.domain.verdicts import Verdict

SKILLS = {
    Verdict.SUPPORTED: "seeing that the evidence supports a claim",
    Verdict.REFUTED: "seeing that the evidence contradicts a claim",
    Verdict.NOT_ENOUGH_EVIDENCE: "holding back where the evidence does not settle a claim",
    Verdict.CONFLICTING: "seeing that the sources disagree",
}


def changes_in(report: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A retraining's changes, gains first, each with its `words`. A report of 0.1.0 has none."""
    changes = sorted(report.get("changes", ()), key=lambda change: change["old"] - change["new"])
    return [change | {"words": _words(change, report["rival"])} for change in changes]


def sides_of(test: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The keys of a gate test's two shares, each with its name."""
    return list(zip(("old", "new"), test.get("sides", ("old", "new")), strict=True))


def _words(change: Mapping[str, Any], rival: str) -> str:
    old, new = change["old"], change["new"]
    way = "Better" if new > old else "Worse" if new < old else "As good"
    cases = "of your checks" if change["is_of_the_desk"] else "claims on other subjects"
    return (
        f"{way} at {SKILLS[Verdict(change['verdict'])]}: right on {new} of {change['cases']} "
        f"{cases}, where {rival} was right on {old}."
    )

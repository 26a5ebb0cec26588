"""What is kept with a version: the gate's tests, and what the version got better and worse at."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from engine.domain.frozen import now
from engine.domain.verdicts import VERDICTS, Verdict
from training.retraining.gate import LEAST_CONFIRMED, Compared, Test
from training.retraining.reviewed import HELD_OUT, ReviewedCheck

# On the set that ships, a smaller change than this is not worth a reader's time.
LEAST_TOLD = 3


@dataclass(frozen=True)
class Change:
    """How many claims with this right verdict each model got right.

    `gained` and `lost` are ids of the desk's checks. Their words are not kept, so that deleting a
    check deletes them.
    """

    verdict: Verdict
    is_of_the_desk: bool
    cases: int
    old: int
    new: int
    gained: Sequence[str]
    lost: Sequence[str]


def report_of(
    reviewed: Sequence[ReviewedCheck],
    tests: Sequence[Test],
    desk: Sequence[Compared],
    fixed: Sequence[Compared],
    rival: str,
) -> dict[str, Any]:
    """The report of a retraining. `rival` names the version that it was compared with."""
    held_out = sum(check.is_held_out for check in reviewed)
    made = f"Learned from {len(reviewed) - held_out} reviewed checks on {now():%Y-%m-%d}"
    changes = [change for change in _changes(desk) if change.gained or change.lost]
    changes += [change for change in _changes(fixed) if abs(change.new - change.old) >= LEAST_TOLD]
    return {
        "summary": f"{made}, and {_outcome(tests, rival)}",
        "passed": all(test.passed for test in tests),
        "tests": [asdict(test) for test in tests],
        "held_out": held_out,
        "rival": rival,
        "changes": [asdict(change) for change in changes],
    }


def _outcome(tests: Sequence[Test], rival: str) -> str:
    """The first test is whether there were enough confirmed checks."""
    if not (failed := [test.name.lower() for test in tests if not test.passed]):
        return f"passed the gate against {rival}."
    outcome = f"did not pass the gate against {rival} ({'; '.join(failed)})."
    if tests[0].passed:
        return outcome
    lacking = HELD_OUT * (LEAST_CONFIRMED - tests[0].cases)
    return f"{outcome} Confirm about {lacking} more right verdicts on the subjects you corrected."


def _changes(compared: Sequence[Compared]) -> Iterator[Change]:
    for verdict in VERDICTS:
        items = [item for item in compared if item.label is verdict]
        old = [item.check_id for item in items if item.old.verdict is verdict]
        new = [item.check_id for item in items if item.new.verdict is verdict]
        gained, lost = (
            [one for one in new if one not in old],
            [one for one in old if one not in new],
        )
        is_of_the_desk = any(item.check_id for item in items)
        yield Change(verdict, is_of_the_desk, len(items), len(old), len(new), gained, lost)

"""What the buttons under a result do, wherever the result is shown."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.domain.errors import FactdeskError
from engine.domain.flags import PassageMark
from engine.domain.result import Result
from engine.domain.verdicts import Verdict
from storage.accounts import Person
from ui.services.bundle import Services

MARKS: dict[str, PassageMark | None] = {
    "irrelevant": "irrelevant",
    "misread": "misread",
    "unmark": None,
}
CHECKING_AGAIN = ("again", "without", "with", "put-back")
SAVING_A_FORM = ("flag", "confirm", "with")


class Reviewed(NamedTuple):
    """The result that stands after an action, or None if it was deleted, and what changed."""

    result: Result | None
    changes: Sequence[str] = ()


def review(
    services: Services, action: str, value: str, fields: Mapping[str, str], by: Person
) -> Reviewed:
    """Does what a button asks. Its `value` is the check's id, and then any passage's."""
    reviews, (check_id, _, passage) = services.reviews, value.partition(" ")
    if action in CHECKING_AGAIN:
        without = [passage] if action == "without" else []
        put_back = [passage] if action == "put-back" else []
        added = fields.get("passage", "")
        return Reviewed(*reviews.check_again(check_id, by, without, added, put_back))
    if action == "delete":
        reviews.delete([check_id], by)
        return Reviewed(None)
    if action == "open":
        return Reviewed(services.history.get(check_id))
    if action in ("withdraw", "restore"):
        undo = reviews.withdraw if action == "withdraw" else reviews.restore
        return Reviewed(undo(check_id, by, int(fields["seen"])))
    return Reviewed(_flagged(services, check_id, fields, by, confirms=action == "confirm"))


def _flagged(
    services: Services, check_id: str, fields: Mapping[str, str], by: Person, *, confirms: bool
) -> Result:
    result = services.history.get(check_id)
    verdict = result.verdict if confirms else fields.get("verdict", "")
    if verdict not in tuple(Verdict):
        raise FactdeskError("Choose the right verdict.")
    # One that the form came with was not said by this person, nor of this verdict.
    note, rating = (
        None if fields[name] == getattr(result.flag, name, "") else fields[name]
        for name in ("note", "rating")
    )
    marks = {name[5:]: MARKS[mark] for name, mark in fields.items() if name.startswith("mark-")}
    seen = int(fields["seen"])
    return services.reviews.flag(check_id, by, Verdict(verdict), note, rating, marks, seen)

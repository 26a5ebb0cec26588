"""Changes one claim of a story: asks for its check, gives it one, and records remarks on it."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select, update

from engine.domain.errors import FactdeskError
from engine.domain.stories import Remark, StoryClaim
from storage import work
from storage.stories.loading import load_claims
from storage.tables import checks, story_checks, story_claims, story_remarks

# With more changed documents than this, a claim is simply checked again.
MOST_CHANGED = 50
IS_CHECKED = story_claims.c.is_current & story_claims.c.kind.in_(("claim", "selection"))


def read_claim(connection: Connection, story: int, claim_id: int) -> StoryClaim:
    """Returns a claim that must be in the story's draft now."""
    column = story_claims.c
    which = (column.number == claim_id) & (column.owner == story) & column.is_current
    for claim in load_claims(connection, which):
        return claim
    raise FactdeskError(f"The story's draft has no sentence {claim_id} now.", "missing")


def sentence_before(connection: Connection, story: int, start: int) -> str:
    """Returns the last sentence that starts before this place in the draft, if there is one."""
    column = story_claims.c
    earlier = select(column.text).filter_by(owner=story, is_current=True, kind="claim")
    last = earlier.where(column.start < start).order_by(column.start.desc()).limit(1)
    return connection.scalar(last) or ""


def change(connection: Connection, claim_id: int, **values: Any) -> None:
    """Sets some of a claim's columns."""
    connection.execute(update(story_claims).filter_by(number=claim_id).values(values))


def ask_again(
    connection: Connection,
    which: ColumnElement[bool],
    by: str | None,
    changed: Collection[str] = (),
) -> None:
    """Makes claims due. Given `changed` documents, each is checked only if those bear on it."""
    column, which = story_claims.c, which & IS_CHECKED
    if not changed:
        work.ask(connection, story_claims, which, by, changed_documents=[])
        return
    groups: dict[tuple[str, ...], list[int]] = {}
    for row in connection.execute(select(story_claims).where(which)):
        ids = sorted({*row.changed_documents, *changed})
        is_wholly_due = row.problem or (row.state != "done" and not row.changed_documents)
        is_all = is_wholly_due or len(ids) > MOST_CHANGED
        groups.setdefault(() if is_all else tuple(ids), []).append(row.number)
    for listed, numbers in groups.items():
        work.ask(connection, story_claims, column.number.in_(numbers), by, changed_documents=listed)


def give_check(
    connection: Connection, claim_id: int, check_number: int, *, takes_over: bool = True
) -> None:
    """Makes a check the claim's own, or its newer one where a person has decided on the last."""
    connection.execute(
        insert(story_checks), {"check_number": check_number, "claim_number": claim_id}
    )
    if not takes_over:
        return
    (claim,) = load_claims(connection, story_claims.c.number == claim_id)
    if claim.check_id and claim.is_decided:
        change(connection, claim_id, newer_number=check_number)
    else:
        change(connection, claim_id, check_number=check_number, newer_number=None, problem="")


def claim_of_check(connection: Connection, check_id: str) -> Any:
    """Returns the row of the claim for which a check was made, or None."""
    wanted = select(story_claims).select_from(story_checks).join(story_claims)
    wanted = wanted.join(checks, checks.c.number == story_checks.c.check_number)
    return connection.execute(wanted.where(checks.c.check_id == check_id)).first()


def add_remark(connection: Connection, claim_id: int, remark: Remark) -> None:
    """Records a comment, a sign-off or its withdrawal."""
    row = {"claim_number": claim_id, "remark": remark.model_dump(mode="json")}
    connection.execute(insert(story_remarks), row)

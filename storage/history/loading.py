"""Reads stored results together with what people have decided on them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Select, select

from engine.domain.result import SeenBefore
from storage.tables import checks, decisions, trails


def load_seen_before(
    connection: Connection, precedents: Mapping[str, bool]
) -> tuple[SeenBefore, ...]:
    """Returns earlier checks as they stand: a correction shows, and a deleted check is gone."""
    if not precedents:
        return ()
    rows = with_decisions(connection, select_trails().where(checks.c.check_id.in_(precedents)))
    found = {result["check_id"]: result for result, _ in rows}
    return tuple(
        SeenBefore(**result, same=same, has_left_out=bool(result.get("left_out")))
        for check_id, same in precedents.items()
        if (result := found.get(check_id))
    )


def select_trails() -> Select[Any]:
    """Returns the query for every check's number, result and precedents."""
    return select(checks.c.number, trails.c.result, trails.c.precedents).join_from(checks, trails)


def with_decisions(
    connection: Connection, wanted: Select[Any]
) -> list[tuple[dict[str, Any], dict[str, bool]]]:
    """Returns each stored result with its decisions and standing flag, and its precedents."""
    steps = defaultdict[int, list[dict[str, Any]]](list)
    numbers = wanted.with_only_columns(checks.c.number).scalar_subquery()
    made = select(decisions).where(decisions.c.check_number.in_(numbers))
    for row in connection.execute(made.order_by(decisions.c.number)):
        steps[row.check_number].append(row.decision)
    flags = {number: taken[-1]["flag"] for number, taken in steps.items()}
    rows: Sequence[Any] = connection.execute(wanted).all()
    return [
        (result | {"decisions": steps[number], "flag": flags.get(number)}, precedents)
        for number, result, precedents in rows
    ]

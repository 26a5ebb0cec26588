"""People's verdicts on past checks. The model's own is never changed."""

from sqlalchemy import Connection, insert, update

from engine.result import Flag
from storage.database import Database
from storage.history.checks import number_of
from storage.packing import stored_time
from storage.tables import checks, flags


def set_flag(database: Database, check_id: str, flag: Flag | None) -> None:
    """Replaces the standing flag, or with None withdraws it."""
    with database.transaction(writes=True) as connection:
        number = number_of(connection, check_id)
        _end_standing(connection, number)
        if flag:
            row = {"check_number": number, "flag": flag.model_dump(mode="json")}
            connection.execute(insert(flags), row)
        verdict = flag.verdict.value if flag else None
        connection.execute(update(checks).where(checks.c.number == number).values(flagged=verdict))


def _end_standing(connection: Connection, number: int) -> None:
    standing = update(flags).where(flags.c.check_number == number, flags.c.ended_at.is_(None))
    connection.execute(standing.values(ended_at=stored_time()))

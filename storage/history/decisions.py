"""People's decisions on past checks. None is ever changed, and nor is the model's verdict."""

from sqlalchemy import func, insert, select, update

from engine.result import ReviewStep
from storage.database import Database
from storage.history.checks import number_of
from storage.tables import checks, decisions


def add_decision(database: Database, check_id: str, step: ReviewStep, seen: int) -> bool:
    """Records a decision, unless there are more than the `seen` ones that it was made on."""
    with database.transaction(writes=True) as connection:
        number = number_of(connection, check_id)
        if (
            connection.scalar(select(func.count()).where(decisions.c.check_number == number))
            != seen
        ):
            return False
        row = {"check_number": number, "decision": step.model_dump(mode="json")}
        connection.execute(insert(decisions), row)
        verdict = step.flag.verdict.value if step.flag else None
        connection.execute(update(checks).where(checks.c.number == number).values(flagged=verdict))
    return True

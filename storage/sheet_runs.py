"""Sheets that were given to the page, and how far the check of each has got."""

import datetime as dt
import uuid
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from storage import files, work
from storage.database import Database
from storage.packing import stored_time
from storage.tables import checks, sheet_rows, sheet_runs


@dataclass(frozen=True)
class SheetRun:
    """A sheet, with how many rows it has and how many are due or stopped. `problem` stopped it."""

    id: str
    name: str
    made_by: str
    started_at: dt.datetime
    total: int
    due: int
    stopped: int
    problem: str

    @property
    def done(self) -> int:
        """How many rows have their result."""
        return self.total - self.due - self.stopped

    @property
    def stamp(self) -> str:
        """A text that changes whenever the run moves on."""
        return f"{self.due}-{self.stopped}"


class SheetRuns:
    """Keeps each sheet with a row of work for each of its claims."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def start(self, file: File, rows: int, by: str) -> str:
        """Stores a sheet with all its rows due, and returns the run's id."""
        run_id = uuid.uuid4().hex[:12]
        run = {"run_id": run_id, "name": file.name, "original": file.digest, "made_by": by}
        with self.database.transaction(writes=True) as connection:
            files.keep(connection, file.digest, file.data)
            new = insert(sheet_runs).values(started_at=stored_time(), **run)
            due = work.new_work(by) | {
                "owner": connection.scalar(new.returning(sheet_runs.c.number))
            }
            connection.execute(
                insert(sheet_rows), [due | {"place": place} for place in range(rows)]
            )
        return run_id

    def get(self, run_id: str) -> SheetRun:
        """Returns a run as it stands."""
        with self.database.transaction() as connection:
            return _counted(connection, _run(connection, run_id))

    def latest(self, limit: int | None = None, skip: int = 0) -> list[SheetRun]:
        """Returns runs, newest first."""
        wanted = select(sheet_runs).order_by(sheet_runs.c.number.desc()).limit(limit).offset(skip)
        with self.database.transaction() as connection:
            return [_counted(connection, run) for run in connection.execute(wanted).all()]

    def count(self) -> int:
        """Returns how many runs there are."""
        return int(self.database.scalar(select(func.count()).select_from(sheet_runs)))

    def stored_file(self, **wanted: object) -> tuple[str, str]:
        """Returns the name and digest of the sheet of the run whose columns have these values."""
        query = select(*sheet_runs.c["name", "original"]).filter_by(**wanted)
        for name, digest in self.database.fetch(query):
            return name, digest
        raise FactdeskError("There is no such sheet.", "missing")

    def rows(self, run_id: str, limit: int | None = None) -> list[Any]:
        """Returns the rows in order, each with its `state`, `problem` and `check_id`."""
        wanted = select(*sheet_rows.c["state", "problem"], checks.c.check_id).outerjoin(checks)
        with self.database.transaction() as connection:
            own = wanted.where(sheet_rows.c.owner == _run(connection, run_id).number)
            return list(connection.execute(own.order_by(sheet_rows.c.place).limit(limit)))

    def cancel(self, run_id: str) -> None:
        """Stops the rows that are waiting. What is done stays."""
        with self.database.transaction(writes=True) as connection:
            work.stop(connection, sheet_rows, _run(connection, run_id).number)

    def resume(self, run_id: str, by: str) -> None:
        """Takes up the rows that were stopped."""
        with self.database.transaction(writes=True) as connection:
            work.resume(connection, sheet_rows, _run(connection, run_id).number, by)

    def delete(self, run_id: str) -> None:
        """Deletes a run with its sheet. Its checks stay in the history."""
        with self.database.transaction(writes=True) as connection:
            run = _run(connection, run_id)
            connection.execute(delete(sheet_runs).filter_by(number=run.number))
            files.release(connection, [run.original])
        self.database.forget_deleted()


def _run(connection: Connection, run_id: str) -> Any:
    if not (run := connection.execute(select(sheet_runs).filter_by(run_id=run_id)).first()):
        raise FactdeskError(f'There is no sheet with the id "{run_id}".', "missing")
    return run


def _counted(connection: Connection, run: Any) -> SheetRun:
    states = select(sheet_rows.c.state, func.count(), func.max(sheet_rows.c.problem))
    rows = connection.execute(states.filter_by(owner=run.number).group_by(sheet_rows.c.state)).all()
    counts = {state: count for state, count, _ in rows}
    return SheetRun(
        id=run.run_id,
        name=run.name,
        made_by=run.made_by,
        started_at=run.started_at.replace(tzinfo=dt.UTC),
        total=sum(counts.values()),
        due=counts.get("due", 0),
        stopped=counts.get("stopped", 0),
        problem=next((problem for state, _, problem in rows if state == "stopped"), ""),
    )

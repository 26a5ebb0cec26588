"""Rows that wait for background work, which any process on the data may take up.

A row is `due` until its work is `done` or `stopped`. A worker takes it for a few seconds at a time,
so the work of one that was killed passes to the next. Asking again raises its `revision`, and a
result for an earlier one is thrown away.
"""

import datetime as dt
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, or_, select, true, tuple_, update

from storage.database import Database
from storage.packing import stored_time

TAKEN_FOR = dt.timedelta(seconds=8)


def new_work(by: str, *, is_due: bool = True) -> dict[str, Any]:
    """Returns the work columns of a new row."""
    state = "due" if is_due else "done"
    return {"state": state, "asked_by": by, "asked_at": stored_time(), "problem": "", "revision": 0}


def ask(
    connection: Connection, table: Table, which: ColumnElement[bool], by: str | None, **values: Any
) -> None:
    """Makes these rows due, ahead of all that was asked for earlier."""
    due = {"state": "due", "asked_at": stored_time(), "problem": "", "taken_until": None}
    asker = {} if by is None else {"asked_by": by}
    changed = update(table).where(which).values(revision=table.c.revision + 1)
    connection.execute(changed.values(**due, **asker, **values))


def stop(connection: Connection, table: Table, owner: int, problem: str = "") -> None:
    """Stops all the work that one story or sheet is waiting for."""
    due = update(table).filter_by(owner=owner, state="due")
    connection.execute(due.values(state="stopped", problem=problem, revision=table.c.revision + 1))


def resume(connection: Connection, table: Table, owner: int, by: str) -> None:
    """Makes a story's or a sheet's stopped work due again."""
    ask(connection, table, (table.c.owner == owner) & (table.c.state == "stopped"), by)


class Queue:
    """The due rows of one table. A row is not taken while it is not `ready`."""

    def __init__(
        self, database: Database, table: Table, ready: ColumnElement[bool] | None = None
    ) -> None:
        self.database, self._table = database, table
        self._ready = true() if ready is None else ready

    def take(self, owner: int | None, busy: Collection[int]) -> Any:
        """Returns the next row, of one owner or of any, or None. It passes over the `busy` ones."""
        table, now = self._table, stored_time()
        is_free = or_(table.c.taken_until.is_(None), table.c.taken_until < now)
        wanted = select(table).where(self._is_due(owner), self._ready, is_free)
        wanted = wanted.where(table.c.number.not_in(busy))
        wanted = wanted.order_by(table.c.asked_at.desc(), table.c.number).limit(1)
        if not self.database.fetch(wanted):  # An idle desk must not queue for the writers' lock.
            return None
        with self.database.transaction(writes=True) as connection:
            if row := connection.execute(wanted).first():
                taken = update(table).filter_by(number=row.number)
                connection.execute(taken.values(taken_until=now + TAKEN_FOR))
        return row

    def has_due(self, owner: int | None) -> bool:
        """Says whether any row is due, whoever has taken it."""
        due = select(self._table.c.number).where(self._is_due(owner)).limit(1)
        return bool(self.database.fetch(due))

    def hold(self, rows: Collection[Any], *, longer: bool = True) -> None:
        """Keeps taken rows from other workers for a few seconds more, or lets go of them.

        One that has been asked for again is left free, or its new work would wait for the hold.
        """
        if taken := [(row.number, row.revision) for row in rows]:
            keys = tuple_(*self._table.c["number", "revision"])
            held = update(self._table).where(keys.in_(taken))
            self.database.write(held.values(taken_until=stored_time() + TAKEN_FOR * longer))

    def change(self, connection: Connection, row: Any, **values: Any) -> bool:
        """Changes a row that was taken, and says whether its work is still wanted."""
        same = update(self._table).filter_by(number=row.number, revision=row.revision, state="due")
        return bool(connection.execute(same.values(**values)).rowcount)

    def finish(self, row: Any, **values: Any) -> None:
        """Marks a row's work as done, unless it has been asked for again."""
        with self.database.transaction(writes=True) as connection:
            self.change(connection, row, state="done", **values)

    def stop(self, owner: int, problem: str) -> None:
        """Stops an owner's work, for a reason that would fail every row."""
        with self.database.transaction(writes=True) as connection:
            stop(connection, self._table, owner, problem)

    def _is_due(self, owner: int | None) -> ColumnElement[bool]:
        is_due = self._table.c.state == "due"
        return is_due if owner is None else is_due & (self._table.c.owner == owner)

"""Past checks, each stored whole with its trail."""

import datetime as dt
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import ColumnElement, Connection, Select, Table, func, insert, select

from engine.errors import FactdeskError
from engine.result import Result
from engine.types import Claim
from storage.database import Database, has_words
from storage.tables import check_evidence, check_parts, checks


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, claim: Claim, result: Result) -> None:
        """The verdict, its parts and its quotes go in together or not at all."""
        row = result.model_dump()
        children = {check_parts: row.pop("parts"), check_evidence: row.pop("evidence")}
        row["given_evidence"] = to_jsonable_python([asdict(item) for item in claim.evidence])
        with self._database.transaction(writes=True) as connection:
            number = connection.scalar(insert(checks).values(row).returning(checks.c.number))
            for table, rows in children.items():
                placed = [one | {"check_number": number, "place": n} for n, one in enumerate(rows)]
                if placed:
                    connection.execute(insert(table), placed)

    def search(self, query: str = "", *, limit: int | None = None, skip: int = 0) -> list[Result]:
        """Newest first. Each word of the query is in the claim, the speaker or the id."""
        newest = select(checks).where(_matching(query)).order_by(checks.c.number.desc())
        return self._load(newest.limit(limit).offset(skip))

    def count(self, query: str = "") -> int:
        with self._database.transaction() as connection:
            return (
                connection.scalar(select(func.count()).select_from(checks).where(_matching(query)))
                or 0
            )

    def get(self, check_id: str) -> Result:
        if not (found := self._load(select(checks).where(checks.c.check_id == check_id))):
            raise FactdeskError(f'There is no check with the id "{check_id}".')
        return found[0]

    def _load(self, wanted: Select[Any]) -> list[Result]:
        with self._database.transaction() as connection:
            rows = connection.execute(wanted).mappings().all()
            parts = _children(connection, check_parts, wanted)
            evidence = _children(connection, check_evidence, wanted)
        return [
            Result.model_validate(
                {
                    **row,
                    "parts": parts[row["number"]],
                    "evidence": evidence[row["number"]],
                    "checked_at": row["checked_at"].replace(tzinfo=dt.UTC),
                }
            )
            for row in rows
        ]


def _matching(query: str) -> ColumnElement[bool]:
    return has_words(checks.c.claim + " " + checks.c.speaker + " " + checks.c.check_id, query)


def _children(connection: Connection, table: Table, wanted: Select[Any]) -> dict[int, list[object]]:
    numbers = wanted.with_only_columns(checks.c.number)
    query = select(table).where(table.c.check_number.in_(numbers)).order_by(table.c.place)
    grouped = defaultdict[int, list[object]](list)
    for row in connection.execute(query).mappings():
        grouped[row["check_number"]].append(dict(row))
    return grouped

"""Conditions and queries that several stores need."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, and_, true
from sqlalchemy.sql.dml import ReturningDelete

IDS_A_QUERY = 5000


def has_words(folded: ColumnElement[str], query: str) -> ColumnElement[bool]:
    """Says whether every word of the query is in the text, which is in lower case already."""
    wanted = query.casefold().split()
    return and_(true(), *(folded.contains(word, autoescape=True) for word in wanted))


def where_in(
    connection: Connection,
    statement: Select[Any] | ReturningDelete[Any],
    column: ColumnElement[Any],
    values: Collection[Any],
) -> list[RowMapping]:
    """Runs a statement on the rows whose column has one of the values, however many those are."""
    listed, rows = list(values), list[RowMapping]()
    for start in range(0, len(listed), IDS_A_QUERY):
        step = statement.where(column.in_(listed[start : start + IDS_A_QUERY]))
        rows += connection.execute(step).mappings()
    return rows

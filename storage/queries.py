"""Conditions and queries that several stores need."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, Select, and_, false, or_, true
from sqlalchemy.sql.dml import ReturningDelete

from engine.language.typed_search import terms_of

IDS_A_QUERY = 5000


def has_words(query: str, *columns: ColumnElement[str]) -> ColumnElement[bool]:
    """Says whether each of the query's words and phrases is in one of the searchable columns."""
    if not (terms := terms_of(query)):
        return false() if query.strip() else true()
    return and_(
        *(or_(*(text.contains(term.needle, autoescape=True) for text in columns)) for term in terms)
    )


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

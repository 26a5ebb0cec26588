"""Copies every table from one database to another, a few rows at a time."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, MetaData, Table
from sqlalchemy.exc import IntegrityError

from engine.domain.errors import FactdeskError
from storage.database import DamageError, Database, SqlDatabase, renew
from storage.library.keywords import Keywords
from storage.tables import accounts, checks, documents, files, metadata, sheet_runs, stories

ROWS_A_FETCH, ROWS_AN_INSERT, BYTES_AN_INSERT = 50, 500, 4 << 20
Row = dict[str, Any]
Write = Callable[[Connection, Table, list[Row]], None]


def copy_data(source: SqlDatabase, target: Database, *, replace: bool = False) -> None:
    """Gives the target the source's data, in one transaction. Both are in the newest format."""
    keywords = Keywords(target)
    with target.transaction(writes=True) as writing:
        held = (documents, checks, accounts, stories, sheet_runs)
        is_filled = (sa.select(table.select().exists()) for table in held)
        if not replace and any(map(writing.scalar, is_filled)):
            raise FactdeskError(f"{target.name} holds data already: give --replace to delete it.")
        copy_tables(source, writing, metadata)
        keywords.rebuild(writing)
    target.forget_deleted()


def copy_tables(source: SqlDatabase, writing: Connection, schema: MetaData) -> None:
    """Replaces the rows of the schema's tables with the source's, as they were at one moment."""
    for table in reversed(schema.sorted_tables):
        writing.execute(sa.delete(table))
    with closing(_steps(source, schema)) as steps:
        for write, table, rows in steps:
            try:
                write(writing, table, rows)
            except IntegrityError as error:
                raise DamageError(source.name, f"its {table.name} do not fit together") from error
    if writing.dialect.name == "postgresql":
        for table in schema.sorted_tables:
            if (key := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, key.name)
                writing.execute(
                    sa.select(sa.func.setval(sequence, sa.func.coalesce(sa.func.max(key), 1)))
                )
    renew(writing, "library")  # So that no vector index is taken for this data's.


def stored_schema(connection: Connection) -> MetaData:
    """Returns the tables that the migrations have made in a new database, in any format."""
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: name != "alembic_version")
    for table in schema.tables.values():
        for column in table.columns:
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=bool(column.nullable))
    return schema


def _steps(source: SqlDatabase, schema: MetaData) -> Generator[tuple[Write, Table, list[Row]]]:
    """A generator, so that an error in writing is never taken for one of the source's."""
    with source.transaction() as reading:
        for table in schema.sorted_tables:
            # A row may point at a later row of its own table, so such links are written last.
            links = [key.parent for key in table.foreign_keys if key.column.table is table]
            others = [column for column in table.columns if column not in set(links)]
            try:
                for rows in _batches(reading, table, sa.select(*others)):
                    yield _insert, table, rows
                for link in links:
                    linked = sa.select(*table.primary_key, link).where(link.is_not(None))
                    for rows in _batches(reading, table, linked):
                        yield _update, table, rows
            except (ValueError, TypeError) as error:  # From a date or JSON that cannot be parsed.
                raise DamageError(source.name, f"one of its {table.name} is garbled") from error


def _batches(reading: Connection, table: Table, query: sa.Select[Any]) -> Iterator[list[Row]]:
    step = 1 if table.name == files.name else ROWS_A_FETCH
    rows, size = list[Row](), 0
    with reading.execute(query.execution_options(yield_per=step)) as result:
        for row in result.mappings():
            rows.append(dict(row))
            size += sum(map(sys.getsizeof, row.values()))
            if size >= BYTES_AN_INSERT or len(rows) >= ROWS_AN_INSERT:
                yield rows
                rows.clear()  # The caller still holds this list while the next row is read.
                size = 0
    if rows:
        yield rows


def _insert(writing: Connection, table: Table, rows: list[Row]) -> None:
    writing.execute(sa.insert(table), rows)


def _update(writing: Connection, table: Table, rows: list[Row]) -> None:
    for row in rows:
        same = [key == row.pop(key.name) for key in table.primary_key]
        writing.execute(sa.update(table).where(*same).values(row))

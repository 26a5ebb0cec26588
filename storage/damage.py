"""Finds damage in the data folder's SQLite file, and mends what can be made again from the data."""

import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import inspect

from engine.domain.errors import FactdeskError
from storage.database import DamageError, SqlDatabase, known_formats, open_sqlite, refuse_if_emptied
from storage.library.keywords import ALL_TABLES, TABLES
from storage.tables import metadata

SMALLEST_PAGE = 512
LOG_MAGIC = bytes.fromhex("377f06")  # sqlite.org/fileformat.html#wal_file_format


@dataclass(frozen=True)
class Damage:
    """What is wrong with a file. Unless it is `in_data`, `drop_keyword_tables` mends it."""

    reason: str
    in_data: bool


def find_damage(path: Path) -> Damage | None:
    """Reads the whole file, in whatever format it is stored, and returns its worst fault."""
    if not path.exists():
        return None
    with closing(open_sqlite(path)) as database:
        in_data = True
        try:
            refuse_if_emptied(path)
            _check_data(database, path)
            in_data = False
            _check_the_rest(database)
        except DamageError as error:
            return Damage(error.reason, in_data)
        except FactdeskError as error:
            written = [path.parent, *path.parent.glob(f"{path.name}*")]
            if "readonly" in str(error) and all(os.access(file, os.W_OK) for file in written):
                return Damage("its header forbids writing", in_data=True)
            raise
    return None


def has_garbled_log(path: Path) -> bool:
    """Says whether the file has a log that SQLite will pass over, and delete, without a word."""
    try:
        with path.with_name(f"{path.name}-wal").open("rb") as log:
            return log.read(len(LOG_MAGIC)) not in (LOG_MAGIC, b"")
    except FileNotFoundError:
        return False


def drop_keyword_tables(path: Path) -> None:
    """Rewrites the file without its keyword tables, which the next use makes again.

    DROP TABLE fails on a damaged table. So they are struck from the schema, and VACUUM copies the
    rest without reading them.
    """
    with closing(open_sqlite(path)) as database:
        with database.transaction(writes=True) as connection:
            version = connection.exec_driver_sql("PRAGMA schema_version").scalar_one()
            connection.exec_driver_sql("PRAGMA writable_schema=ON")
            names = [(table,) for table in ALL_TABLES]
            connection.exec_driver_sql("DELETE FROM sqlite_master WHERE instr(name, ?)", names)
            connection.exec_driver_sql(f"PRAGMA schema_version={version + 1}")
        database.close()  # A new connection reads the schema afresh.
        with database.connection() as connection:
            connection.exec_driver_sql("VACUUM")


def check_pages(database: SqlDatabase, table: str = "") -> None:
    """Raises a DamageError unless SQLite finds one table, or else the whole file, in order."""
    argument = f"'{table}'" if table else "1"
    with database.transaction() as connection:
        report = connection.exec_driver_sql(f"PRAGMA integrity_check({argument})").scalar() or ""
    if report != "ok":
        faults = (line for line in report.splitlines() if not line.startswith("***"))
        raise DamageError(database.name, next(faults, report))


def _check_data(database: SqlDatabase, path: Path) -> None:
    is_newest = database.stored_format() == known_formats()[-1]
    if path.stat().st_size % SMALLEST_PAGE:
        raise DamageError(database.name, "the file is cut short")
    with database.transaction() as connection:
        stored = inspect(connection).get_table_names(sqlite_include_internal=True)
    # SQLite refuses to check a table that is missing, which is the answer wanted.
    for table in sorted({*stored, *(metadata.tables if is_newest else ())}):
        if not table.startswith(ALL_TABLES):
            check_pages(database, table)


def _check_the_rest(database: SqlDatabase) -> None:
    check_pages(database)
    for table in TABLES.values():
        with database.transaction(writes=True) as connection:  # FTS5's check is an INSERT.
            if table in inspect(connection).get_table_names():
                connection.exec_driver_sql(
                    f"INSERT INTO {table}({table}) VALUES ('integrity-check')"
                )

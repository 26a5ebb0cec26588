"""Opens the data folder's SQLite file, and brings it up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, ColumnElement, Connection, and_, create_engine, event, func, true
from sqlalchemy.exc import DatabaseError, IntegrityError

from engine.errors import FactdeskError


class Database:
    def __init__(self, home: Path) -> None:
        self.path = home / "factdesk.sqlite"
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        except OSError as error:
            raise FactdeskError(
                f"The data folder {home} cannot be used: {error.strerror}."
            ) from None
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)), connect_args={"timeout": 60}
        )
        event.listen(self._engine, "connect", _configure)
        self._migrate()

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """A writer takes the lock at once, so that two of them queue and neither fails."""
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise FactdeskError(f"{self.path} cannot be used: {error.orig}.") from error

    def _migrate(self) -> None:
        config = Config()
        scripts = str(Path(__file__).parent / "migrations")
        config.set_main_option("script_location", scripts.replace("%", "%%"))
        with self.transaction(writes=True) as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise FactdeskError(
                    f"{self.path} was made by a newer factdesk: upgrade to open it."
                ) from error


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own transactions leave out reads and table changes, so ours replace them.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII.
    connection.create_function("casefold", 1, str.casefold, deterministic=True)


def has_words(text: ColumnElement[str], query: str) -> ColumnElement[bool]:
    """Every word of the query is somewhere in the text, in any letter case."""
    wanted = query.casefold().split()
    return and_(true(), *(func.instr(func.casefold(text), word) > 0 for word in wanted))

"""Opens the data folder's SQLite file or a PostgreSQL database, and brings it up to date."""

import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import ArgumentError, DatabaseError, DisconnectionError, IntegrityError
from sqlalchemy.pool import ConnectionPoolEntry

from engine.domain.errors import FactdeskError
from storage.scratch import delete_abandoned
from storage.tables import state

FILE_NAME = "factdesk.sqlite"
INDEX_FOLDER = "chroma"
MIGRATIONS = Path(__file__).parent / "migrations"
WRITERS_LOCK = 0xFAC7
# SQLite gives its plain error for a missing table, or a header that names an unknown format.
DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class DamageError(FactdeskError):
    """Says that a SQLite file is not as factdesk left it, and keeps SQLite's `reason`."""

    def __init__(self, name: str, reason: str, advice: str = "run factdesk doctor") -> None:
        super().__init__(f"{name} cannot be used ({reason}): {advice}.")
        self.name, self.reason = name, reason


class SqlDatabase:
    """Runs transactions on any database of factdesk's, in whatever format it is stored."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine, self.name, self.is_sqlite = engine, name, engine.name == "sqlite"

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Lends a connection, and turns the database's errors into sentences for the user."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).partition("\n")[0]
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF in DAMAGE_CODES:
                raise DamageError(self.name, cause) from error
            advice = ": make room on the disk" if "full" in cause or "I/O" in cause else ""
            raise FactdeskError(f"{self.name} cannot be used ({cause}){advice}.") from error

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """Lends a connection inside one transaction.

        Writers queue for one lock, so none fails and ids rise in the order of their commits.
        """
        with self.connection() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            elif writes:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(WRITERS_LOCK)))
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def fetch(self, query: sa.Executable) -> Sequence[Any]:
        """Returns the rows of one query, read in a transaction of its own."""
        with self.transaction() as connection:
            return connection.execute(query).all()

    def scalars(self, query: sa.Executable) -> list[Any]:
        """Returns the first column of one query."""
        return [row[0] for row in self.fetch(query)]

    def scalar(self, query: sa.Executable) -> Any:
        """Returns the first value of one query, or None if it has no rows."""
        return next(iter(self.scalars(query)), None)

    def write(self, statement: sa.Executable) -> None:
        """Runs one change in a transaction of its own."""
        with self.transaction(writes=True) as connection:
            connection.execute(statement)

    def stored_format(self) -> str | None:
        """Returns the number of the last migration that ran, and refuses one that is unknown."""
        try:
            with self.transaction() as connection:
                if not sa.inspect(connection).has_table("alembic_version"):
                    return None
                stored: str | None = connection.scalar(sa.text("SELECT * FROM alembic_version"))
        except UnicodeDecodeError as error:  # SQLite's message quotes the garbled schema.
            raise DamageError(self.name, "its list of tables is garbled") from error
        if stored and stored not in known_formats():
            raise FactdeskError(
                f"{self.name} has the format {stored}, which this factdesk does not know: it may "
                "come from a newer factdesk, so upgrade to open it."
            )
        return stored

    def migrate(self, wanted: str | None = None) -> None:
        """Brings the tables to a stored format, by default the newest."""
        wanted = wanted or known_formats()[-1]
        if self.stored_format() == wanted:
            return
        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self.transaction(writes=True) as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, wanted)
            if not connection.scalar(sa.select(sa.func.count()).select_from(state)):
                renew(connection, "library")

    def close(self) -> None:
        """Closes the connections. A later transaction opens one again."""
        self._engine.dispose()


class Database(SqlDatabase):
    """The desk's own database: made if it is missing, and migrated if it is old."""

    def __init__(self, home: Path, url: str = "") -> None:
        self.home, self.path, self.url = home, home / FILE_NAME, url
        self._closers: list[Callable[[], None]] = []
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(home.iterdir()):
                home.chmod(0o700)
            if not url and self.path.exists():
                refuse_if_emptied(self.path)
            elif not url:
                self.path.touch(mode=0o600)
        except OSError as error:
            raise FactdeskError(
                f"The data folder {home} cannot be used: {error.strerror}."
            ) from None
        delete_abandoned(home)
        opened = open_postgresql(url) if url else open_sqlite(self.path)
        super().__init__(opened._engine, opened.name)
        try:
            self.migrate()
        except FactdeskError:
            self.close()  # Windows cannot replace a file that is open.
            raise

    def value(self, name: str) -> str:
        """Returns a value of the `state` table, or "" if there is none."""
        return self.scalar(sa.select(state.c.value).where(state.c.name == name)) or ""

    def set_value(self, name: str, value: str) -> None:
        """Stores a value in the `state` table."""
        with self.transaction(writes=True) as connection:
            set_value(connection, name, value)

    def forget_deleted(self) -> None:
        """Empties SQLite's log, which still holds the earlier pages of what was deleted."""
        if self.is_sqlite:
            with self.connection() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def rewrite(self) -> None:
        """Writes SQLite's file anew. A row that moved in it left a copy that no delete wipes."""
        if self.is_sqlite:
            with self.connection() as connection:
                connection.exec_driver_sql("VACUUM")

    def on_close(self, closer: Callable[[], None]) -> None:
        """Has something that depends on this database closed whenever it is."""
        self._closers.append(closer)

    def close(self) -> None:
        """Closes what depends on the database, and then its connections."""
        for closer in self._closers:
            closer()
        super().close()


def known_formats() -> list[str]:
    """Returns the numbers of the stored formats, oldest first."""
    return sorted(path.name[1:5] for path in (MIGRATIONS / "versions").glob("m*.py"))


def refuse_if_emptied(path: Path) -> None:
    """Raises if a library's file was cut to nothing, which SQLite would take for a new one."""
    if not path.stat().st_size and path.with_name(INDEX_FOLDER).exists():
        raise DamageError(str(path), "the file is empty")


def set_value(connection: Connection, name: str, value: str) -> None:
    """Stores a value in the `state` table, within the caller's transaction."""
    connection.execute(sa.delete(state).where(state.c.name == name))
    connection.execute(sa.insert(state).values(name=name, value=value))


def renew(connection: Connection, name: str) -> None:
    """Gives a value of the `state` table a new, random content."""
    set_value(connection, name, uuid.uuid4().hex)


def open_sqlite(path: Path) -> SqlDatabase:
    """Opens a data folder's file for reading and writing, without migrating it."""

    def configure(connection: sqlite3.Connection, entry: ConnectionPoolEntry) -> None:
        entry.info["inode"] = _inode(path)
        _configure(connection, "journal_mode=WAL")

    def drop_if_replaced(_: object, entry: ConnectionPoolEntry, __: object) -> None:
        # A restore replaces a damaged file, and a running desk must not write on in the old one.
        if _inode(path) not in (entry.info["inode"], None):
            raise DisconnectionError

    url = sa.URL.create("sqlite", database=str(path))
    engine = sa.create_engine(url, connect_args={"timeout": 60}, pool_size=8, max_overflow=-1)
    sa.event.listen(engine, "connect", configure)
    sa.event.listen(engine, "checkout", drop_if_replaced)
    return SqlDatabase(engine, str(path))


def open_sqlite_uri(uri: str, name: str, *pragmas: str) -> SqlDatabase:
    """Opens a SQLite URI on a single connection. The empty URI is a file without a name."""
    engine = sa.create_engine(
        "sqlite://",
        creator=lambda: sqlite3.connect(uri, timeout=60, uri=True),
        poolclass=sa.StaticPool,
    )
    sa.event.listen(engine, "connect", lambda connection, _: _configure(connection, *pragmas))
    return SqlDatabase(engine, name)


def open_postgresql(url: str) -> SqlDatabase:
    """Opens a PostgreSQL database, without migrating it."""
    try:
        address = sa.make_url(url)
        if not address.drivername.startswith("postgres"):
            raise ArgumentError(url)
        address = address.set(drivername="postgresql+psycopg")
        engine = sa.create_engine(address, pool_pre_ping=True, max_overflow=40)
    except (ArgumentError, ValueError):
        raise FactdeskError("The database's address must start with postgresql://.") from None
    except ImportError:
        raise FactdeskError('PostgreSQL needs an extra: pip install ".[newsroom]".') from None
    return SqlDatabase(engine, "The PostgreSQL database")


def _inode(path: Path) -> int | None:
    return path.stat().st_ino if path.exists() else None


def _configure(connection: sqlite3.Connection, *pragmas: str) -> None:
    # The driver's own transactions leave out reads and table changes, so ours replace them.
    connection.isolation_level = None
    try:
        for pragma in (*pragmas, "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
    except (sqlite3.Error, UnicodeDecodeError):
        connection.close()
        raise
    # SQLite's own knows only ASCII.
    connection.create_function("lower", 1, str.casefold, deterministic=True)

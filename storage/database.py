"""Opens the data folder's SQLite file or a PostgreSQL database, and brings it up to date."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Engine
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError

from engine.errors import FactdeskError
from storage.tables import state

FILE_NAME = "factdesk.sqlite"
MIGRATIONS = Path(__file__).parent / "migrations"
WRITERS_LOCK = 0xFAC7


class Database:
    def __init__(self, home: Path, url: str = "") -> None:
        self.home, self.path, self.is_sqlite = home, home / FILE_NAME, not url
        self.name = str(self.path) if self.is_sqlite else "The PostgreSQL database"
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any(home.iterdir()):
                home.chmod(0o700)
            if self.is_sqlite and not self.path.exists():
                self.path.touch(mode=0o600)
        except OSError as error:
            raise FactdeskError(
                f"The data folder {home} cannot be used: {error.strerror}."
            ) from None
        self._engine = _sqlite(self.path) if self.is_sqlite else _postgresql(url)
        self._migrate()

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """Writers queue for one lock, so none fails and ids rise in the order of their commits."""
        try:
            with self._engine.begin() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                elif writes:
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(WRITERS_LOCK)))
                else:
                    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).partition("\n")[0]
            advice = ": make room on the disk" if "full" in cause or "I/O" in cause else ""
            raise FactdeskError(f"{self.name} cannot be used ({cause}){advice}.") from error

    def value(self, name: str) -> str:
        with self.transaction() as connection:
            return connection.scalar(sa.select(state.c.value).where(state.c.name == name)) or ""

    def set_value(self, name: str, value: str) -> None:
        with self.transaction(writes=True) as connection:
            set_value(connection, name, value)

    def forget_deleted(self) -> None:
        """SQLite blanks what is deleted, but its log still holds the earlier pages."""
        if self.is_sqlite:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        formats = sorted(path.name[1:5] for path in (MIGRATIONS / "versions").glob("m*.py"))
        with self.transaction() as connection:
            is_made = sa.inspect(connection).has_table("alembic_version")
            stored = is_made and connection.scalar(sa.text("SELECT * FROM alembic_version"))
        if stored and stored not in formats:
            raise FactdeskError(
                f"{self.name} has the format {stored}, which this factdesk does not know: it may "
                "come from a newer factdesk, so upgrade to open it."
            )
        if stored != formats[-1]:
            from alembic import command
            from alembic.config import Config

            config = Config()
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            with self.transaction(writes=True) as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                if not connection.scalar(sa.select(sa.func.count()).select_from(state)):
                    renew(connection, "library")


def set_value(connection: Connection, name: str, value: str) -> None:
    connection.execute(sa.delete(state).where(state.c.name == name))
    connection.execute(sa.insert(state).values(name=name, value=value))


def renew(connection: Connection, name: str) -> None:
    set_value(connection, name, uuid.uuid4().hex)


def has_words(folded: ColumnElement[str], query: str) -> ColumnElement[bool]:
    """Every word of the query is somewhere in the text, which is in lower case already."""
    wanted = query.casefold().split()
    return sa.and_(sa.true(), *(folded.contains(word, autoescape=True) for word in wanted))


def _sqlite(path: Path) -> Engine:
    url = sa.URL.create("sqlite", database=str(path))
    engine = sa.create_engine(url, connect_args={"timeout": 60}, pool_size=8, max_overflow=-1)
    sa.event.listen(engine, "connect", _configure)
    return engine


def _postgresql(url: str) -> Engine:
    try:
        address = sa.make_url(url)
        if not address.drivername.startswith("postgres"):
            raise ArgumentError(url)
        address = address.set(drivername="postgresql+psycopg")
        return sa.create_engine(address, pool_pre_ping=True, max_overflow=40)
    except (ArgumentError, ValueError):
        raise FactdeskError("The database's address must start with postgresql://.") from None
    except ImportError:
        raise FactdeskError('PostgreSQL needs an extra: pip install ".[newsroom]".') from None


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # The driver's own transactions leave out reads and table changes, so ours replace them.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own knows only ASCII.
    connection.create_function("lower", 1, str.casefold, deterministic=True)

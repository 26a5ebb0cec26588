"""Who may use a shared desk. Passwords and tokens are stored only as hashes."""

import datetime as dt
import hashlib
import re
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, insert, or_, select, update

from engine.domain.errors import FactdeskError
from storage.database import Database
from storage.packing import stored_time
from storage.tables import accounts, tokens

SHORTEST_PASSWORD = 10
ATTEMPTS, LOCKED_FOR = 5, dt.timedelta(minutes=15)
SESSION = dt.timedelta(days=14)
NAME = re.compile(r"[\w.@-]{1,64}")


@dataclass(frozen=True)
class Person:
    """Whoever is signed in, with their role."""

    name: str
    is_admin: bool

    def require_admin(self) -> None:
        """Refuses anyone who is not an admin."""
        if not self.is_admin:
            raise FactdeskError("Only an admin may do that.", "forbidden")


# On a desk without accounts, whoever is at the computer.
OWNER = Person("", is_admin=True)


class Accounts:
    """The accounts, and the tokens that browsers and API clients hold."""

    def __init__(self, database: Database) -> None:
        self._database, self._hasher = database, PasswordHasher()
        self._hashing = threading.Semaphore(2)  # Each hash takes 64 MB.

    def all(self) -> list[Person]:
        """Returns everyone who has an account, by name."""
        rows = self._database.fetch(select(accounts).order_by(accounts.c.name))
        return [Person(row.name, row.is_admin) for row in rows]

    def put(self, name: str, password: str, *, is_admin: bool | None = None) -> Person:
        """Makes the account, or sets its password anew and ends its tokens.

        It keeps its role unless one is given.
        """
        if not NAME.fullmatch(name):
            raise FactdeskError("A name has up to 64 letters, digits and . @ _ -, and no spaces.")
        if len(password) < SHORTEST_PASSWORD:
            raise FactdeskError(f"A password needs {SHORTEST_PASSWORD} characters or more.")
        row = {"name": name.lower(), "attempts": 0, "password_hash": self._hasher.hash(password)}
        with self._database.transaction(writes=True) as connection:
            removal = delete(accounts).where(accounts.c.name == name.lower())
            was_admin = bool(connection.scalar(removal.returning(accounts.c.is_admin)))
            person = Person(name.lower(), was_admin if is_admin is None else is_admin)
            connection.execute(insert(accounts), row | {"is_admin": person.is_admin})
            if was_admin:
                _require_an_admin(connection, name)
        return person

    def remove(self, name: str) -> None:
        """Deletes an account and its tokens, unless that leaves the others without an admin."""
        with self._database.transaction(writes=True) as connection:
            removal = delete(accounts).where(accounts.c.name == _known(connection, name))
            if connection.scalar(removal.returning(accounts.c.is_admin)):
                _require_an_admin(connection, name)

    def sign_in(self, name: str, password: str) -> str:
        """Returns a token for the browser. An attempt counts first, so many at once count too."""
        named, moment, stored_hash = accounts.c.name == name.lower(), stored_time(), None
        with self._database.transaction(writes=True) as connection:
            wanted = select(accounts).where(named)
            if NAME.fullmatch(name) and (row := connection.execute(wanted).first()):
                is_recent = row.attempts and row.attempted_at > moment - LOCKED_FOR
                if (attempts := row.attempts if is_recent else 0) < ATTEMPTS:
                    counted = {"attempts": attempts + 1, "attempted_at": moment}
                    connection.execute(update(accounts).where(named), counted)
                    stored_hash = row.password_hash
        if not self._matches(stored_hash, password):
            raise FactdeskError(
                f"The name or password is wrong. After {ATTEMPTS} tries, wait 15 minutes.",
                "forbidden",
            )
        self._database.write(update(accounts).where(named).values(attempts=0))
        return self.new_token(name, moment + SESSION)

    def new_token(self, name: str, expires_at: dt.datetime | None = None) -> str:
        """Makes a token for an account. It is returned once, and only its hash is stored."""
        token = secrets.token_urlsafe(32)
        with self._database.transaction(writes=True) as connection:
            row = {"digest": _digest(token), "account": _known(connection, name)}
            connection.execute(insert(tokens), row | {"expires_at": expires_at})
        return token

    def end_token(self, token: str) -> None:
        """Makes a token invalid."""
        self._database.write(delete(tokens).where(tokens.c.digest == _digest(token)))

    def holder(self, token: str) -> Person | None:
        """Returns whose token it is, or None if it is unknown or has expired."""
        is_live = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > stored_time())
        wanted = select(accounts).join(tokens).where(tokens.c.digest == _digest(token), is_live)
        return next((Person(row.name, row.is_admin) for row in self._database.fetch(wanted)), None)

    def _matches(self, stored: str | None, password: str) -> bool:
        """An unknown or locked name takes as long as a known one, and so gives nothing away."""
        with self._hashing, suppress(VerificationError):
            if stored:
                return self._hasher.verify(stored, password)
            self._hasher.hash(password)
        return False


def _require_an_admin(connection: Connection, name: str) -> None:
    roles = connection.scalars(select(accounts.c.is_admin)).all()
    if roles and not any(roles):
        raise FactdeskError(f"{name} is the only admin: make another admin first.")


def _known(connection: Connection, name: str) -> str:
    if not connection.scalar(select(accounts.c.name).where(accounts.c.name == name.lower())):
        raise FactdeskError(f'There is no account named "{name}".', "missing")
    return name.lower()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()

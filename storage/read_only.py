"""Reads a SQLite file without writing to it or beside it. See sqlite.org/wal.html#readonly."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from engine.domain.errors import FactdeskError
from storage.database import SqlDatabase, open_sqlite_uri

VFS_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


class ChangedError(FactdeskError):
    """Says that another process wrote to the file while it was read without locks."""


class ReadOnlyFile:
    """A SQLite file with the commits that are still in its log."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        self._log = path.with_name(f"{path.name}-wal")
        # SQLite keeps its locks in the -shm file, which is there while any process has it open.
        self._has_locks = self._log.exists() and path.with_name(f"{path.name}-shm").exists()
        self._first_stamp = self._stamp()

    @contextmanager
    def opened(self) -> Iterator[SqlDatabase]:
        """Lends the database. An error that a writer may have caused becomes a ChangedError."""
        uri, pragmas = f"{self._path.absolute().as_uri()}?mode=ro", []
        if self._has_locks:
            uri += "&readonly_shm=1"
        elif self._log.exists() and self._log.stat().st_size:
            # In this mode SQLite indexes the log in memory, and makes no -shm file.
            uri, pragmas = f"{uri}&vfs={VFS_WITHOUT_LOCKS}", ["locking_mode=EXCLUSIVE"]
        else:
            uri += "&immutable=1"
        with closing(open_sqlite_uri(uri, self._name, *pragmas)) as database:
            try:
                yield database
            except FactdeskError:
                self.require_unchanged()
                raise

    def require_unchanged(self) -> None:
        """Raises a ChangedError unless all that was read is from one moment."""
        if not self._has_locks and self._stamp() != self._first_stamp:
            raise ChangedError(f"{self._name} changed while it was being read: try again.")

    def _stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_mtime_ns, status.st_size

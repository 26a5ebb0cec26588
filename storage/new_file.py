"""Makes a SQLite file that only its owner can read, and that appears whole or not at all.

On Linux the unfinished file has no name, so a kill leaves nothing. Elsewhere it lies in a scratch
folder, which the next run deletes.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from storage.database import FILE_NAME, SqlDatabase, open_sqlite_uri
from storage.scratch import scratch_folder

BYTES_A_STEP = 8 << 20


@contextmanager
def new_sqlite_file(path: Path) -> Iterator[SqlDatabase]:
    """Lends an empty database. If the block succeeds, it takes the place of any file at `path`."""
    with ExitStack() as stack:
        folder = stack.enter_context(ExitStack())
        draft = folder.enter_context(scratch_folder(path.parent)) / FILE_NAME
        draft.touch(mode=0o600)
        # A draft that fails is thrown away, so it needs no journal.
        database = open_sqlite_uri(draft.absolute().as_uri(), str(path), "journal_mode=OFF")
        stack.enter_context(closing(database))
        unnamed = _unnamed_file(path.parent)
        if unnamed is None:
            yield database
            database.close()
            _replace(path, draft)
            return
        # SQLite opens files only by name, and a file that has lost its name cannot get another.
        # So SQLite writes into such a one, whose bytes then move to one that never had a name.
        stack.enter_context(unnamed)
        written = stack.enter_context(draft.open("r+b"))
        with database.connection():
            folder.close()
        yield database
        database.close()
        _move_bytes(written, unnamed)
        if path.exists():
            draft = folder.enter_context(scratch_folder(path.parent)) / FILE_NAME
            _give_name(unnamed, draft)
            _replace(path, draft)
        else:
            _give_name(unnamed, path)


def _unnamed_file(folder: Path) -> BinaryIO | None:
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):  # Not every file system has them.
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600), "wb")
    return None


def _move_bytes(source: BinaryIO, target: BinaryIO) -> None:
    """From the end backwards, so that the disk never holds the data twice."""
    for start in reversed(range(0, source.seek(0, os.SEEK_END), BYTES_A_STEP)):
        source.seek(start)
        data = source.read()
        source.truncate(start)
        target.seek(start)
        target.write(data)
        target.flush()
    os.fsync(target.fileno())


def _give_name(file: BinaryIO, path: Path) -> None:
    # The absolute path overrides src_dir_fd. Without one, Python would link the symlink itself.
    os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())


def _replace(path: Path, draft: Path) -> None:
    # The old file's log goes first, or SQLite would apply it to the new file.
    for suffix in ("-wal", "-shm", "-journal"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
    draft.replace(path)

"""Private folders for unfinished work, and the deletion of those that a killed command left."""

import logging
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

# The names that tempfile makes, and all that factdesk has ever put in such a folder. A folder that
# differs in either is the user's own.
NAME = re.compile(r"\.(backup|restore)-[a-z0-9_]{8}")
CONTENT = re.compile(r"factdesk\.sqlite(-wal|-shm|-journal)?|models|in-use\.lock")
LOCK = "in-use.lock"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Lends a hidden folder that only its owner can read, locked for as long as it is in use."""
    with (
        tempfile.TemporaryDirectory(dir=parent, prefix=".backup-") as folder,
        FileLock(Path(folder) / LOCK),
    ):
        yield Path(folder)


def delete_abandoned(parent: Path) -> None:
    """Deletes the scratch folders in `parent` that no running command holds."""
    for folder in parent.glob(".*-*"):
        if not NAME.fullmatch(folder.name) or folder.is_symlink() or not folder.is_dir():
            continue
        try:
            with suppress(Timeout, FileNotFoundError):  # It is in use, or has just been deleted.
                _delete_if_ours(folder)
        except OSError as error:
            logging.error("%s may hold a copy of the data: delete it (%s).", folder, error.strerror)


def _delete_if_ours(folder: Path) -> None:
    names = [entry.name for entry in folder.iterdir()]
    if all(map(CONTENT.fullmatch, names)):
        if LOCK in names:
            FileLock(folder / LOCK).acquire(blocking=False).lock.release()
        shutil.rmtree(folder)

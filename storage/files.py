"""Files as they were given, each under the hash of its content, and kept while anything has it."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from engine.domain.errors import FactdeskError
from storage.database import Database
from storage.tables import (
    check_files,
    documents,
    drafts,
    files,
    replaced,
    sheet_runs,
    story_uploads,
)

# Files that hold other files. The text of the first two is a list of those files' names.
ARCHIVE_SUFFIXES = (".zip", ".mbox")
CONTAINER_SUFFIXES = (*ARCHIVE_SUFFIXES, ".eml", ".msg")


def keep(connection: Connection, digest: str, data: bytes, preview: bytes = b"") -> None:
    """Stores a file unless it is there. `preview` is a picture's copy without metadata."""
    same = files.c.digest == digest
    stored_preview = connection.scalar(select(func.length(files.c.preview)).where(same))
    if stored_preview is None:
        connection.execute(insert(files), {"digest": digest, "preview": preview, "original": data})
    elif preview and not stored_preview:
        connection.execute(update(files).where(same).values(preview=preview))


def release(connection: Connection, digests: Collection[str]) -> None:
    """Deletes those files that no document, version, trail, story or sheet has any more."""
    tables = (documents, replaced, drafts, story_uploads, sheet_runs)
    holders = (check_files.c.digest, *(table.c.original for table in tables))
    unused = [~exists().where(holder == files.c.digest) for holder in holders]
    connection.execute(delete(files).where(files.c.digest.in_(digests), *unused))


def stored(database: Database, digest: str, form: Literal["preview", "original"]) -> bytes:
    """Returns a file's bytes, or a picture's preview."""
    if data := database.scalar(select(files.c[form]).where(files.c.digest == digest)):
        return bytes(data)
    raise FactdeskError(
        f"There is no such {'picture' if form == 'preview' else 'file'}.", "missing"
    )

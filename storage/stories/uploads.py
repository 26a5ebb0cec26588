"""Holds a story's sources until they are in the library, so that a restart loses none."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, insert

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from storage import files, work
from storage.database import Database
from storage.tables import story_claims, story_uploads

# A story's claims wait for its sources.
SOURCES_ARE_IN = ~exists().where(
    story_uploads.c.owner == story_claims.c.owner, story_uploads.c.state == "due"
)


def add(connection: Connection, story: int, sources: Sequence[File], by: str) -> None:
    """Stores files that are to become the story's sources."""
    asked = work.new_work(by) | {"owner": story, "percent": 0}
    for file in sources:
        if not file.data:
            raise FactdeskError(f"{file.name} is empty.")
        files.keep(connection, file.digest, file.data)
        details = {name: getattr(file, name) for name in ("name", "origin", "url", "encoding")}
        connection.execute(insert(story_uploads), asked | details | {"original": file.digest})


def file_of(database: Database, row: Any) -> File:
    """Returns an upload as it was given."""
    data = files.stored(database, row.original, "original")
    return File(row.name, data, row.encoding, row.origin, row.url)


def drop(connection: Connection, which: ColumnElement[bool]) -> None:
    """Forgets uploads, and deletes the files that the library did not take."""
    dropped = delete(story_uploads).where(which).returning(story_uploads.c.original)
    files.release(connection, connection.scalars(dropped).all())

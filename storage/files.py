"""Stored pictures, each under the hash of its content, and kept while something shows it."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, delete, exists, insert, select

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from storage.database import Database
from storage.tables import check_files, documents, files


def keep(connection: Connection, picture: Picture, preview: bytes) -> None:
    if not connection.scalar(select(exists().where(files.c.digest == picture.digest))):
        row = {"digest": picture.digest, "preview": preview, "original": picture.data}
        connection.execute(insert(files), row)


def release(connection: Connection, digests: Collection[str]) -> None:
    """Deletes those of them that no document and no trail has any more."""
    in_library = exists().where(documents.c.picture == files.c.digest)
    in_a_trail = exists().where(check_files.c.digest == files.c.digest)
    connection.execute(delete(files).where(files.c.digest.in_(digests), ~in_library, ~in_a_trail))


def stored(database: Database, digest: str, form: Literal["preview", "original"]) -> bytes:
    with database.transaction() as connection:
        data = connection.scalar(select(files.c[form]).where(files.c.digest == digest))
    if data is None:
        raise FactdeskError("There is no such picture.", "missing")
    return bytes(data)

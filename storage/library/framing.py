"""Stores the frames of documents' tables. All can be made again from the documents."""

from collections.abc import Callable, Mapping, Sequence

from sqlalchemy import Connection, Text, cast, delete, exists, insert, select

from engine.domain.documents import Document
from engine.domain.progress import Report
from engine.domain.protocols import Embedder
from storage.database import Database
from storage.library.records import PackedFrame, document_of
from storage.queries import where_in
from storage.tables import documents, frames, passages, state

STATE_NAME = "frames"
TASK = "Preparing stored tables for arithmetic"
PassageIds = Mapping[tuple[str, int], int]
"""The id of the passage at each offset of each document."""


def frames_for(document: Document, embedder: Embedder) -> list[PackedFrame]:
    """Returns a document's frames, ready to be stored."""
    if not document.has_tables:
        return []
    from storage.library.parquet import packed_frames

    return packed_frames(document, embedder)


def put(connection: Connection, new: Sequence[PackedFrame]) -> None:
    """Stores the frames of documents whose passages have just been stored."""
    _insert(connection, new, _passage_ids(connection, {frame.doc_id for frame in new}))


def add_missing(database: Database, embedder: Callable[[], Embedder], report: Report) -> None:
    """Gives frames to the tables that an earlier release stored, or that a repair has cleared.

    Each document is stored as it is done, so a kill loses one, and two processes do no harm.
    """
    if database.value(STATE_NAME):
        return
    is_framed = exists().where(passages.c.doc_id == documents.c.id, _has_frame)
    may_have_tables = cast(documents.c.blocks, Text).contains('"table"')
    waiting = database.scalars(select(documents.c.id).where(may_have_tables, ~is_framed))
    for done, doc_id in enumerate(waiting):
        report(TASK, done, len(waiting))
        _add(database, doc_id, embedder())
        report(TASK, done + 1, len(waiting))
    database.set_value(STATE_NAME, "whole")


def clear(connection: Connection) -> None:
    """Deletes every frame, for `add_missing` to make again."""
    connection.execute(delete(frames))
    connection.execute(delete(state).where(state.c.name == STATE_NAME))


_has_frame = passages.c.id.in_(select(frames.c.passage_id))


def _add(database: Database, doc_id: str, embedder: Embedder) -> None:
    with database.transaction() as connection:
        row = connection.execute(select(documents).filter_by(id=doc_id)).mappings().first()
        ids = _passage_ids(connection, {doc_id})
    new = frames_for(document_of(row), embedder) if row else []
    with database.transaction(writes=True) as connection:
        # A document that has changed meanwhile has other passages, and frames of its own.
        if _passage_ids(connection, {doc_id}) == ids:
            _insert(connection, new, ids)


def _passage_ids(connection: Connection, doc_ids: set[str]) -> PassageIds:
    """Of the passages that have no frame."""
    wanted = select(*passages.c["id", "doc_id", "start"]).where(~_has_frame)
    rows = where_in(connection, wanted, passages.c.doc_id, doc_ids)
    return {(row["doc_id"], row["start"]): row["id"] for row in rows}


def _insert(connection: Connection, new: Sequence[PackedFrame], ids: PassageIds) -> None:
    for frame in new:
        if first_row := ids.get((frame.doc_id, frame.start)):
            connection.execute(insert(frames), {**frame.values, "passage_id": first_row})

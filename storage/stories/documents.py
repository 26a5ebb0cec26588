"""Ties library documents to stories, and has a story's checks follow what becomes of them."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, delete, insert, select, update

from storage.history.quotes import may_name
from storage.queries import where_in
from storage.stories.claims import ask_again
from storage.tables import stories, story_claims, story_documents, trails

# A check that is under way may have read a document as it was.
IS_UNDER_WAY = (story_claims.c.state == "due") & story_claims.c.taken_until.is_not(None)


def tie(connection: Connection, story: int, doc_id: str, **values: Any) -> None:
    """Sets a document's part in a story. One that is new to it starts as a lookalike."""
    key = {"story_number": story, "doc_id": doc_id}
    if not connection.execute(update(story_documents).filter_by(**key).values(values)).rowcount:
        new = {"role": "lookalike", "is_answered": False, "version": 0}
        connection.execute(insert(story_documents), key | new | values)


def untie(connection: Connection, story: int, doc_ids: Collection[str]) -> None:
    """Takes documents out of a story. They stay in the library, and may be lookalikes there."""
    own = delete(story_documents).filter_by(story_number=story)
    if connection.execute(own.where(story_documents.c.doc_id.in_(doc_ids))).rowcount:
        connection.execute(update(stories).filter_by(number=story).values(compared=""))


def follow_changes(connection: Connection, doc_ids: Collection[str]) -> None:
    """Has claims checked again where these documents are a story's own, or are quoted."""
    holders = select(story_documents.c.story_number)
    tied = where_in(connection, holders, story_documents.c.doc_id, doc_ids)
    is_tied = story_claims.c.owner.in_({row["story_number"] for row in tied})
    ask_again(connection, is_tied | IS_UNDER_WAY | _quotes(doc_ids), None, doc_ids)


def follow_removal(connection: Connection, doc_ids: Collection[str]) -> None:
    """Forgets removed documents, whose ids hold their names, and asks again what quoted them."""
    gone = delete(story_documents).returning(story_documents.c.doc_id)
    where_in(connection, gone, story_documents.c.doc_id, doc_ids)
    ask_again(connection, IS_UNDER_WAY | _quotes(doc_ids), None)
    waiting = select(*story_claims.c["number", "changed_documents"])
    waiting = waiting.where(cast(story_claims.c.changed_documents, Text) != "[]")
    for number, changed in connection.execute(waiting).all():
        if not set(changed).isdisjoint(doc_ids):
            row = update(story_claims).filter_by(number=number)
            connection.execute(row.values(changed_documents=[]))


def _quotes(doc_ids: Collection[str]) -> ColumnElement[bool]:
    is_own = trails.c.check_number.in_([story_claims.c.check_number, story_claims.c.newer_number])
    return select(trails.c.check_number).where(is_own, may_name(doc_ids, quoted=True)).exists()

"""The words that a search of the library finds a document by. They can be made again from it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    MetaData,
    Table,
    Text,
    bindparam,
    insert,
    select,
    true,
    update,
)

from engine.domain.text import MarkedText
from engine.language.typed_search import excerpt, searchable_form, terms_of
from storage.queries import has_words, where_in
from storage.tables import documents

DETAILS = ("title", "speaker", "publisher", "name")

# `speakers` are those of its turns, whom the text need not name. `words` has them and the text.
library_words = Table(
    "keywords_library",
    MetaData(),
    Column("doc_id", Text, ForeignKey(documents.c.id, ondelete="CASCADE"), primary_key=True),
    Column("details", Text),
    Column("speakers", Text),
    Column("words", Text),
)


def put(
    connection: Connection, rows: Sequence[Any], speakers: Mapping[str, Collection[str]]
) -> None:
    """Stores the words of documents, from rows with their id, details and text."""
    names = {row.id: sorted(speakers.get(row.id, ())) for row in rows}
    stored = [
        {
            "doc_id": row.id,
            "details": _details(row._mapping),
            "speakers": ", ".join(names[row.id]),
            "words": searchable_form([row.text, *names[row.id]]),
        }
        for row in rows
    ]
    own = library_words.c.doc_id.in_(names)
    connection.execute(library_words.delete().where(own))
    connection.execute(insert(library_words), stored)


def follow_details(connection: Connection, ids: Collection[str]) -> None:
    """Stores the words of these documents' details again, after a change to them."""
    found = where_in(connection, select(*documents.c["id", *DETAILS]), documents.c.id, ids)
    if rows := [{"key": row["id"], "details": _details(row)} for row in found]:
        own = library_words.c.doc_id == bindparam("key")
        connection.execute(update(library_words).where(own), rows)


def matches(query: str) -> ColumnElement[bool]:
    """Returns the condition that a document has all of a query's words and phrases."""
    if not query.strip():
        return true()
    found = has_words(query, library_words.c.details, library_words.c.words)
    return documents.c.id.in_(select(library_words.c.doc_id).where(found))


def excerpts(connection: Connection, ids: Collection[str], query: str) -> dict[str, MarkedText]:
    """Returns where each of these documents has the query's words."""
    names, terms = ("text", "speakers", *DETAILS), terms_of(query)
    wanted = select(*documents.c["id", "text", *DETAILS], library_words.c.speakers)
    rows = where_in(connection, wanted.join_from(documents, library_words), documents.c.id, ids)
    return {row["id"]: excerpt([row[name] for name in names], terms) for row in rows}


def _details(row: Mapping[Any, Any]) -> str:
    return searchable_form(row[name] for name in DETAILS)

"""Finds the library's documents that are a story's draft, or much like it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, func, select, update

from engine.domain.drafts import DraftScope
from engine.domain.evidence import Query
from engine.domain.stories import Role, scope_of
from engine.language.likeness import has_same_words, is_much_like
from storage.library.search import StoredLibrary
from storage.queries import where_in
from storage.stories.claims import ask_again
from storage.stories.documents import tie, untie
from storage.stories.loading import last_version, load_documents
from storage.tables import documents, drafts, stories, story_claims, story_documents

# The library is searched with up to this many pieces of each draft, of this many characters.
PIECES, PIECE, DOCUMENTS_A_PIECE = 4, 1500, 10
VERSIONS_SOUGHT = 3
LONGEST_COPY = 2_000_000


def scope_for_story(library: StoredLibrary, number: int) -> DraftScope:
    """Returns how a story's documents take part in a check, as the draft and library are now."""
    database, position = library.store.database, library.rows.position()
    with database.transaction() as connection:
        story = connection.execute(select(stories).filter_by(number=number)).first()
        state = f"{last_version(connection, number)} {position}"
    if story and story.compared != state:
        _compare(library, number, state)
    with database.transaction() as connection:
        only_sources = bool(story and story.only_sources)
        return scope_of(load_documents(connection, number), only_sources=only_sources)


def scope_for_text(library: StoredLibrary, text: str) -> DraftScope:
    """Returns the same for an article that has no story, where nobody can be asked."""
    found = _candidates(library, [text], [])
    copies = (row["id"] for row in found if _is_alike([text], row))
    return DraftScope(copies=tuple(copies))


def _compare(library: StoredLibrary, number: int, state: str) -> None:
    database = library.store.database
    saved = database.fetch(select(drafts).filter_by(story_number=number).order_by(drafts.c.version))
    known = database.fetch(select(story_documents).filter_by(story_number=number))
    files = library.store.among("original", {draft.original for draft in saved} - {""})
    ids = [*(row.doc_id for row in known), *(record.id for record in files)]
    texts = [draft.text for draft in saved]
    versions = {
        row["id"]: max((draft.version for draft in saved if _is_same(draft, row)), default=0)
        for row in _candidates(library, texts[-VERSIONS_SOUGHT:], ids)
        if row["original"] in {draft.original or None for draft in saved} or _is_alike(texts, row)
    }
    with database.transaction(writes=True) as connection:
        if not connection.scalar(select(stories.c.number).filter_by(number=number)):
            return
        own, before = story_documents.c.story_number == number, _roles(connection, number)
        connection.execute(update(story_documents).where(own).values(version=0))
        unanswered = select(story_documents.c.doc_id).where(own).filter_by(role="lookalike")
        untie(connection, number, set(connection.scalars(unanswered)) - versions.keys())
        for doc_id, version in versions.items():
            tie(connection, number, doc_id, version=version)
        connection.execute(update(stories).filter_by(number=number).values(compared=state))
        # A sentence that has not changed may rest on what has now turned out to be the draft.
        if changed := {doc_id for doc_id, _ in before ^ _roles(connection, number)}:
            is_checked = (story_claims.c.owner == number) & story_claims.c.check_number.is_not(None)
            ask_again(connection, is_checked, None, changed)


def _roles(connection: Connection, number: int) -> set[tuple[str, Role]]:
    return {(document.id, document.role) for document in load_documents(connection, number)}


def _is_same(draft: Any, document: Any) -> bool:
    is_its_file = draft.original and draft.original == document["original"]
    return bool(is_its_file) or has_same_words(draft.text, document["text"])


def _is_alike(texts: Sequence[str], document: Any) -> bool:
    return any(is_much_like(text, document["text"]) for text in reversed(texts))


def _candidates(library: StoredLibrary, texts: Sequence[str], ids: Sequence[str]) -> list[Any]:
    """The documents with these ids, and those that have most of the texts' words."""
    wanted, size = set(ids), library.rows.position().last
    for piece in {piece for text in texts for piece in _pieces(text)}:
        scores = library.store.keywords.scores(
            Query(np.zeros(0, np.float32), piece), "documents", "text", size
        )
        wanted |= set(library.rows.documents_of(list(scores)[:DOCUMENTS_A_PIECE]).values())
    rows = select(*documents.c["id", "original", "text"])
    rows = rows.where(func.length(documents.c.text) <= LONGEST_COPY)
    with library.store.database.transaction() as connection:
        return where_in(connection, rows, documents.c.id, wanted)


def _pieces(text: str) -> Iterator[str]:
    step = max(PIECE, len(text) // PIECES + 1)
    return (text[start : start + PIECE] for start in range(0, len(text), step))

"""Reads a story as it stands, with the verdicts that its checks have now."""

import datetime as dt
from collections import defaultdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from engine.domain.errors import FactdeskError
from engine.domain.stories import DraftVersion, Story, StoryClaim, StoryDocument, Upload
from storage.tables import (
    checks,
    documents,
    drafts,
    files,
    stories,
    story_claims,
    story_documents,
    story_remarks,
    story_uploads,
)


def story_row(connection: Connection, story_id: str) -> Any:
    """Returns the row of a story that must be there."""
    if not (row := connection.execute(select(stories).filter_by(story_id=story_id)).first()):
        raise FactdeskError(f'There is no story with the id "{story_id}".', "missing")
    return row


def last_version(connection: Connection, number: int) -> int:
    """Returns the number of the draft that stands."""
    last = select(func.max(drafts.c.version)).filter_by(story_number=number)
    return connection.scalar(last) or 0


def load_story(connection: Connection, row: Any) -> Story:
    """Returns the whole story of a row."""
    number, versions = row.number, _versions(connection, row.number)
    text = select(drafts.c.text).filter_by(story_number=number, version=versions[-1].version)
    uploads = select(story_uploads).filter_by(owner=number).order_by(story_uploads.c.number)
    is_current = (story_claims.c.owner == number) & story_claims.c.is_current
    return Story(
        **{name: getattr(row, name) for name in ("title", "speaker", "date", "only_sources")},
        id=row.story_id,
        made_by=row.made_by,
        changed_at=row.changed_at.replace(tzinfo=dt.UTC),
        draft=connection.scalar(text) or "",
        versions=tuple(versions),
        documents=tuple(load_documents(connection, number)),
        uploads=tuple(Upload(id=one.number, **one._mapping) for one in connection.execute(uploads)),
        sentences=tuple(load_claims(connection, is_current)),
    )


def load_claims(connection: Connection, which: ColumnElement[bool]) -> list[StoryClaim]:
    """Returns claims in the draft's order. Each has the comments on its earlier wordings too."""
    claim, newer = story_claims.c, checks.alias()
    wanted = (
        select(story_claims, *checks.c["check_id", "verdict", "flagged"])
        .add_columns(newer.c.check_id.label("newer_check_id"))
        .add_columns(func.coalesce(newer.c.flagged, newer.c.verdict).label("newer_verdict"))
        .outerjoin(checks, checks.c.number == claim.check_number)
        .outerjoin(newer, newer.c.number == claim.newer_number)
        .where(which)
        .order_by(claim.start, claim.number)
    )
    rows, threads = connection.execute(wanted).all(), defaultdict[str, list[Any]](list)
    made = select(claim.thread, story_remarks).join_from(story_remarks, story_claims)
    made = made.where(claim.owner.in_({row.owner for row in rows}))
    for remark in connection.execute(made.order_by(story_remarks.c.number)):
        threads[remark.thread].append(remark)
    return [
        StoryClaim(
            **row._mapping,
            id=row.number,
            sentence=row.text,
            standing_verdict=row.flagged or row.verdict,
            is_reviewed=bool(row.flagged),
            remarks=tuple(
                one.remark
                for one in threads[row.thread]
                if one.claim_number == row.number or one.remark["action"] == "comment"
            ),
        )
        for row in rows
    ]


def load_documents(connection: Connection, number: int) -> list[StoryDocument]:
    """Returns a story's documents. One with the words of the draft is no source, whoever says so.

    A person may overrule that for an earlier version, which may have begun as the source's text.
    """
    current = last_version(connection, number)
    wanted = select(story_documents, *documents.c["title", "name"]).filter_by(story_number=number)
    wanted = wanted.join(documents, documents.c.id == story_documents.c.doc_id)
    return [
        StoryDocument(
            id=row.doc_id,
            title=row.title or row.name or "Untitled",
            role="draft" if _is_the_draft(row, current) else row.role,
            version=row.version,
        )
        for row in connection.execute(wanted.order_by(documents.c.added_at, documents.c.id))
    ]


def _is_the_draft(row: Any, current: int) -> bool:
    return bool(row.version == current or (row.version and not row.is_answered))


def _versions(connection: Connection, number: int) -> list[DraftVersion]:
    has_preview = func.coalesce(func.length(files.c.preview), 0) > 0
    wanted = select(*drafts.c["version", "name", "original", "made_by", "saved_at"])
    wanted = wanted.filter_by(story_number=number).add_columns(has_preview.label("is_picture"))
    wanted = wanted.outerjoin(files, files.c.digest == drafts.c.original)
    return [
        DraftVersion(**{**row, "saved_at": row["saved_at"].replace(tzinfo=dt.UTC)})
        for row in connection.execute(wanted.order_by(drafts.c.version)).mappings()
    ]

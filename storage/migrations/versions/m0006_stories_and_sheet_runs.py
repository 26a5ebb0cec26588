"""Stories and the runs of sheets, with the work that each is waiting for."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    """Adds their tables. Nothing that is stored changes."""
    op.create_table(
        "stories",
        _number(),
        sa.Column("story_id", sa.Text, nullable=False, unique=True),
        *_required(sa.Text, "title", "speaker", "made_by", "compared"),
        sa.Column("date", sa.Date),
        *_required(sa.Boolean, "only_sources"),
        *_required(sa.DateTime, "changed_at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "drafts",
        _owner("story_number", "stories.number", primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        *_required(sa.Text, "name", "made_by"),
        *_required(sa.Text, "original", index=True),
        *_required(sa.DateTime, "saved_at"),
        *_required(sa.Text, "text"),
    )
    op.create_table(
        "story_documents",
        _owner("story_number", "stories.number", primary_key=True),
        sa.Column("doc_id", sa.Text, primary_key=True, index=True),
        *_required(sa.Text, "role"),
        *_required(sa.Boolean, "is_answered"),
        *_required(sa.Integer, "version"),
    )
    op.create_table(
        "story_uploads",
        *_work("stories.number"),
        *_required(sa.Text, "name", "origin", "url", "encoding", "original"),
        *_required(sa.Integer, "percent"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "story_claims",
        *_work("stories.number"),
        _check("check_number"),
        _check("newer_number"),
        *_required(sa.Integer, "start"),
        *_required(sa.Text, "thread", "text", "kind", "reading"),
        *_required(sa.Boolean, "is_current", "is_reopened"),
        *_required(sa.JSON, "names", "changed_documents"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "story_checks",
        _owner("check_number", "checks.number", primary_key=True),
        _owner("claim_number", "story_claims.number"),
    )
    op.create_table(
        "story_remarks",
        _number(),
        _owner("claim_number", "story_claims.number"),
        *_required(sa.JSON, "remark"),
    )
    op.create_table(
        "sheet_runs",
        _number(),
        sa.Column("run_id", sa.Text, nullable=False, unique=True),
        *_required(sa.Text, "name", "made_by", "original"),
        *_required(sa.DateTime, "started_at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sheet_rows",
        *_work("sheet_runs.number"),
        _check("check_number"),
        *_required(sa.Integer, "place"),
        sqlite_autoincrement=True,
    )


def _number() -> sa.Column[Any]:
    return sa.Column("number", sa.Integer, primary_key=True)


def _required(kind: Any, *names: str, index: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, index=index) for name in names]


def _owner(name: str, target: str, *, primary_key: bool = False) -> sa.Column[Any]:
    key = sa.ForeignKey(target, ondelete="CASCADE")
    options: dict[str, Any] = {"primary_key": primary_key, "index": not primary_key}
    return sa.Column(name, sa.Integer, key, nullable=False, autoincrement=False, **options)


def _check(name: str) -> sa.Column[Any]:
    key = sa.ForeignKey("checks.number", ondelete="SET NULL")
    return sa.Column(name, sa.Integer, key, index=True)


def _work(owner: str) -> list[sa.Column[Any]]:
    return [
        _number(),
        _owner("owner", owner),
        *_required(sa.Text, "state", index=True),
        *_required(sa.Text, "asked_by", "problem"),
        *_required(sa.Integer, "revision"),
        *_required(sa.DateTime, "asked_at"),
        sa.Column("taken_until", sa.DateTime),
    ]

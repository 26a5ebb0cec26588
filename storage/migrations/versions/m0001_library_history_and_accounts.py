"""The library, the history of checks with its flags, and accounts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table("state", _key("name", sa.Text), *_required(sa.Text, "value"))
    _library()
    _history()
    op.create_table(
        "accounts",
        _key("name", sa.Text),
        *_required(sa.Text, "password_hash"),
        *_required(sa.Boolean, "is_admin"),
        *_required(sa.Integer, "attempts"),
        sa.Column("attempted_at", sa.DateTime),
    )
    op.create_table(
        "tokens",
        _key("digest", sa.Text),
        _owner("account", sa.Text, "accounts.name"),
        sa.Column("expires_at", sa.DateTime),
    )


def _library() -> None:
    op.create_table(
        "documents",
        _key("id", sa.Text),
        *_required(sa.Text, "title", "url", "publisher", "kind", "rating", "trust"),
        *_required(sa.Text, "name", "picture", "collection", "digest", index=True),
        sa.Column("date", sa.Date),
        *_required(sa.Boolean, "sample"),
        *_required(sa.DateTime, "added_at", index=True),
        *_required(sa.LargeBinary, "vector"),
        sa.Column("picture_vector", sa.LargeBinary),
        *_required(sa.Text, "text"),
        *_required(sa.JSON, "marks"),
    )
    op.create_table(
        "passages",
        _key("id", sa.Integer),
        _owner("doc_id", sa.Text, "documents.id"),
        *_required(sa.Integer, "start"),
        *_required(sa.Text, "text", "before", "after", "place"),
        *_required(sa.JSON, "boxes"),
        *_required(sa.LargeBinary, "vector", "untitled_vector"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "files", _key("digest", sa.Text), *_required(sa.LargeBinary, "preview", "original")
    )


def _history() -> None:
    op.create_table(
        "checks",
        _key("number", sa.Integer),
        sa.Column("check_id", sa.Text, nullable=False, unique=True),
        *_required(sa.Text, "verdict", "words"),
        sa.Column("flagged", sa.Text),
        *_required(sa.Float, "confidence", index=True),
        *_required(sa.DateTime, "checked_at"),
        *_required(sa.LargeBinary, "sketch"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "trails",
        _owner("check_number", sa.Integer, "checks.number", primary_key=True),
        *_required(sa.Text, "statement", "features"),
        *_required(sa.LargeBinary, "vector", "graph"),
        *_required(sa.JSON, "precedents", "result", "asked"),
    )
    op.create_table(
        "check_files",
        _owner("check_number", sa.Integer, "checks.number", primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True, index=True),
    )
    op.create_table(
        "flags",
        _key("number", sa.Integer),
        _owner("check_number", sa.Integer, "checks.number"),
        *_required(sa.JSON, "flag"),
        sa.Column("ended_at", sa.DateTime),
    )


def _key(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def _required(kind: Any, *names: str, index: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, index=index) for name in names]


def _owner(name: str, kind: Any, target: str, *, primary_key: bool = False) -> sa.Column[Any]:
    key = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(
        name, kind, key, nullable=False, primary_key=primary_key, index=not primary_key
    )

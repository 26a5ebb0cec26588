"""The tables. A change here needs a migration in migrations/versions."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()


def _required(kind: Any, *names: str, index: bool = False) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False, index=index) for name in names]


def _owner(name: str, target: str, *, primary_key: bool = False) -> Column[Any]:
    key = ForeignKey(target, ondelete="CASCADE")
    return Column(name, key, nullable=False, primary_key=primary_key, index=not primary_key)


# Holds "library", which names this library, "removals", which changes when passages go,
# "embedder", which names the model that made the vectors, "sources", "retry_times"
# and "newsroom".
# "keywords" and "check_words" hold the version of the folding that those were made with.
# "frames" is set once the tables that were stored without frames have been given them.
state = Table("state", metadata, Column("name", Text, primary_key=True), *_required(Text, "value"))


def _document_columns(*, index: bool) -> list[Column[Any]]:
    """What a document and a replaced version both have. storage.library.records explains them."""
    return [
        *_required(Text, "title", "url", "publisher", "kind", "rating", "trust"),
        *_required(Text, "name", "collection", "origin", "parent", index=index),
        *_required(Text, "picture", "digest", "file_id", "original", index=True),
        *_required(Text, "part", "speaker", "date_precision"),
        *_required(Integer, "parser_version"),
        Column("date", sa.Date),
        *_required(sa.Boolean, "sample"),
        *_required(Integer, "version"),
        *_required(sa.DateTime, "added_at", index=index),
        Column("picture_vector", LargeBinary),
        *_required(sa.JSON, "given", "notes"),
        *_required(Text, "text"),
        *_required(sa.JSON, "blocks"),
    ]


documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    *_required(LargeBinary, "vector"),
    *_document_columns(index=True),
    sa.Index("ix_documents_outdated", "parser_version", "original"),
)

# Versions that are no longer evidence. An e-mail's attachments go under its id and version.
replaced = Table(
    "replaced",
    metadata,
    Column("number", Integer, primary_key=True),
    *_required(Text, "version_of", "id", index=True),
    *_required(sa.DateTime, "replaced_at"),
    *_document_columns(index=False),
)

# An id is never used again, so a stale index entry cannot point at another passage.
passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner("doc_id", "documents.id"),
    *_required(Integer, "start"),
    *_required(Text, "text", "before", "after"),
    *_required(sa.JSON, "context"),
    *_required(LargeBinary, "vector", "untitled_vector"),
    sqlite_autoincrement=True,
)

# A table by columns, under the passage of its first row: it goes whenever passages are made again.
# `rows` and `lines` are Parquet. engine.tables.frames explains them.
frames = Table(
    "frames",
    metadata,
    _owner("passage_id", "passages.id", primary_key=True),
    *_required(Integer, "length"),
    *_required(LargeBinary, "vector"),
    *_required(sa.JSON, "details"),
    *_required(LargeBinary, "rows", "lines"),
)

# Every file's bytes, by their SHA-256. Only a picture has a preview.
files = Table(
    "files",
    metadata,
    Column("digest", Text, primary_key=True),
    *_required(LargeBinary, "preview", "original"),
)

# The attachments that a person removed from a stored file. Reading it again must not add them.
removed_attachments = Table(
    "removed_attachments",
    metadata,
    _owner("container", "files.digest", primary_key=True),
    Column("digest", Text, primary_key=True),
)

# Narrow, so that a search of the history reads little. `flagged` is the standing flag's verdict.
checks = Table(
    "checks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("check_id", Text, nullable=False, unique=True),
    *_required(Text, "verdict", "words"),
    Column("flagged", Text),
    *_required(sa.Float, "confidence", index=True),
    *_required(sa.DateTime, "checked_at"),
    *_required(LargeBinary, "sketch"),
    sqlite_autoincrement=True,
)

# Only 0.1.0 filled `features` and `graph`.
trails = Table(
    "trails",
    metadata,
    _owner("check_number", "checks.number", primary_key=True),
    *_required(Text, "statement", "features"),
    *_required(LargeBinary, "vector", "graph"),
    *_required(sa.JSON, "precedents", "result", "asked"),
)

check_files = Table(
    "check_files",
    metadata,
    _owner("check_number", "checks.number", primary_key=True),
    Column("digest", Text, primary_key=True, index=True),
)

# Only ever added to. A check's last row has the flag that stands, or none if that was withdrawn.
decisions = Table(
    "decisions",
    metadata,
    Column("number", Integer, primary_key=True),
    _owner("check_number", "checks.number"),
    *_required(sa.JSON, "decision"),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    *_required(Text, "password_hash"),
    *_required(sa.Boolean, "is_admin"),
    *_required(Integer, "attempts"),
    Column("attempted_at", sa.DateTime),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    _owner("account", "accounts.name"),
    Column("expires_at", sa.DateTime),
)


def _check(name: str) -> Column[Any]:
    return Column(name, ForeignKey("checks.number", ondelete="SET NULL"), index=True)


def _work_columns(owner: str) -> list[Column[Any]]:
    """What every piece of background work has. storage.work explains them."""
    return [
        Column("number", Integer, primary_key=True),
        _owner("owner", owner),
        *_required(Text, "state", index=True),
        *_required(Text, "asked_by", "problem"),
        *_required(Integer, "revision"),
        *_required(sa.DateTime, "asked_at"),
        Column("taken_until", sa.DateTime),
    ]


# `compared` names the draft and the state of the library in which lookalikes were last sought.
# A number is never used again, since work that is under way knows its story by it.
stories = Table(
    "stories",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("story_id", Text, nullable=False, unique=True),
    *_required(Text, "title", "speaker", "made_by", "compared"),
    Column("date", sa.Date),
    *_required(sa.Boolean, "only_sources"),
    *_required(sa.DateTime, "changed_at"),
    sqlite_autoincrement=True,
)

drafts = Table(
    "drafts",
    metadata,
    _owner("story_number", "stories.number", primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    *_required(Text, "name", "made_by"),
    *_required(Text, "original", index=True),
    *_required(sa.DateTime, "saved_at"),
    *_required(Text, "text"),
)

# `version` is that of the draft whose very words the document has, or 0.
story_documents = Table(
    "story_documents",
    metadata,
    _owner("story_number", "stories.number", primary_key=True),
    Column("doc_id", Text, primary_key=True, index=True),
    *_required(Text, "role"),
    *_required(sa.Boolean, "is_answered"),
    *_required(Integer, "version"),
)

story_uploads = Table(
    "story_uploads",
    metadata,
    *_work_columns("stories.number"),
    *_required(Text, "name", "origin", "url", "encoding", "original"),
    *_required(Integer, "percent"),
    sqlite_autoincrement=True,
)

# A changed sentence is a new row of the same `thread`, and the old one is no longer current.
# With `changed_documents`, a due claim is checked again only if they bear on it.
story_claims = Table(
    "story_claims",
    metadata,
    *_work_columns("stories.number"),
    _check("check_number"),
    _check("newer_number"),
    *_required(Integer, "start"),
    *_required(Text, "thread", "text", "kind", "reading"),
    *_required(sa.Boolean, "is_current", "is_reopened"),
    *_required(sa.JSON, "names", "changed_documents"),
    sqlite_autoincrement=True,
)

# Every check that was ever made for a story's claim.
story_checks = Table(
    "story_checks",
    metadata,
    _owner("check_number", "checks.number", primary_key=True),
    _owner("claim_number", "story_claims.number"),
)

story_remarks = Table(
    "story_remarks",
    metadata,
    Column("number", Integer, primary_key=True),
    _owner("claim_number", "story_claims.number"),
    *_required(sa.JSON, "remark"),
)

sheet_runs = Table(
    "sheet_runs",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("run_id", Text, nullable=False, unique=True),
    *_required(Text, "name", "made_by", "original"),
    *_required(sa.DateTime, "started_at"),
    sqlite_autoincrement=True,
)

sheet_rows = Table(
    "sheet_rows",
    metadata,
    *_work_columns("sheet_runs.number"),
    _check("check_number"),
    *_required(Integer, "place"),
    sqlite_autoincrement=True,
)

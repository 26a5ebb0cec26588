"""The tables. A change here needs a migration in migrations/versions."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def _required(kind: object, *names: str) -> list[Column[object]]:
    return [Column(name, kind, nullable=False) for name in names]  # type: ignore[arg-type]


def _in_check() -> list[Column[int]]:
    owner = ForeignKey("checks.number", ondelete="CASCADE")
    return [
        Column("check_number", Integer, owner, primary_key=True),
        Column("place", Integer, primary_key=True),
    ]


# Holds "revision", which changes with every change to the passages.
library_state = Table(
    "library_state", metadata, Column("name", Text, primary_key=True), *_required(Text, "value")
)

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    *_required(Text, "title", "url", "publisher", "kind", "digest"),
    Column("date", Date),
    *_required(Boolean, "sample"),
    *_required(DateTime, "added_at"),
    *_required(LargeBinary, "vector"),
    *_required(Text, "text"),
)

passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column(
        "doc_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    *_required(Integer, "start"),
    *_required(Text, "text", "before", "after"),
    *_required(LargeBinary, "vector", "untitled_vector"),
    # An id is never used again, so a stale index entry cannot point at another passage.
    sqlite_autoincrement=True,
)

checks = Table(
    "checks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("check_id", Text, nullable=False, unique=True),
    *_required(Text, "claim", "speaker", "verdict", "reasoner", "model_version"),
    Column("date", Date),
    Column("leans", Text),
    Column("veto", Text),
    *_required(Float, "confidence", "seconds"),
    *_required(Boolean, "searched_library"),
    *_required(DateTime, "checked_at"),
    *_required(JSON, "probabilities", "documents", "notes", "earlier_checks", "given_evidence"),
)

check_parts = Table(
    "check_parts",
    metadata,
    *_in_check(),
    *_required(Text, "question", "statement", "verdict"),
    *_required(JSON, "evidence", "findings"),
)

check_evidence = Table(
    "check_evidence",
    metadata,
    *_in_check(),
    *_required(Text, "id", "kind", "doc_id", "title", "text", "stance"),
    *_required(Text, "question", "url", "source", "before", "after"),
    *_required(Float, "weight"),
    Column("date", Date),
    *_required(Boolean, "sample", "replaced"),
    *_required(Integer, "copies"),
)

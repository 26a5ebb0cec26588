"""The library, its keyword index, and the history of checks."""

import sqlalchemy as sa
from alembic import op

revision = "001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "library_state",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Text, primary_key=True),
        *_texts("title", "url", "publisher", "kind", "digest"),
        sa.Column("date", sa.Date),
        sa.Column("sample", sa.Boolean, nullable=False),
        sa.Column("added_at", sa.DateTime, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        *_texts("text"),
    )
    document = sa.ForeignKey("documents.id", ondelete="CASCADE")
    op.create_table(
        "passages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("doc_id", sa.Text, document, nullable=False, index=True),
        sa.Column("start", sa.Integer, nullable=False),
        *_texts("text", "before", "after"),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.Column("untitled_vector", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    # A whole document is indexed under the id of its first passage.
    for index in ("keywords", "keywords_of_documents"):
        op.execute(
            f"CREATE VIRTUAL TABLE {index} USING fts5(text, kind UNINDEXED, doc_id UNINDEXED, "
            "tokenize='porter unicode61 remove_diacritics 2')"
        )
        op.execute(
            f"CREATE TRIGGER forget_{index} AFTER DELETE ON passages "
            f"BEGIN DELETE FROM {index} WHERE rowid = old.id; END"
        )
    lists = ("probabilities", "documents", "notes", "earlier_checks", "given_evidence")
    op.create_table(
        "checks",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("check_id", sa.Text, nullable=False, unique=True),
        *_texts("claim", "speaker", "verdict", "reasoner", "model_version"),
        sa.Column("date", sa.Date),
        sa.Column("leans", sa.Text),
        sa.Column("veto", sa.Text),
        sa.Column("confidence", sa.Float, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("searched_library", sa.Boolean, nullable=False),
        sa.Column("checked_at", sa.DateTime, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in lists),
    )
    op.create_table(
        "check_parts",
        *_in_check(),
        *_texts("question", "statement", "verdict"),
        sa.Column("evidence", sa.JSON, nullable=False),
        sa.Column("findings", sa.JSON, nullable=False),
    )
    op.create_table(
        "check_evidence",
        *_in_check(),
        *_texts("id", "kind", "doc_id", "title", "text", "stance"),
        *_texts("question", "url", "source", "before", "after"),
        sa.Column("weight", sa.Float, nullable=False),
        sa.Column("date", sa.Date),
        sa.Column("sample", sa.Boolean, nullable=False),
        sa.Column("replaced", sa.Boolean, nullable=False),
        sa.Column("copies", sa.Integer, nullable=False),
    )


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _in_check() -> list[sa.Column[int]]:
    check = sa.ForeignKey("checks.number", ondelete="CASCADE")
    return [
        sa.Column("check_number", sa.Integer, check, primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True),
    ]

"""Tables are kept by columns too, and a document's date may be a month or a year.

A frame needs the embedding model, so the stored tables get theirs when that is next loaded.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

LONG_COLUMNS = {"text": (sa.Text, ""), "blocks": (sa.JSON, "[]")}


def upgrade() -> None:
    """Adds the table of frames, and the precision of dates."""
    for name in ("documents", "replaced"):
        op.add_column(name, _column("date_precision", sa.Text, "day"))
    if op.get_bind().dialect.name == "sqlite":
        _move_long_columns_last()
    first_row = sa.ForeignKey("passages.id", ondelete="CASCADE")
    op.create_table(
        "frames",
        sa.Column("passage_id", sa.Integer, first_row, primary_key=True, autoincrement=False),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Column("rows", sa.LargeBinary, nullable=False),
        sa.Column("lines", sa.LargeBinary, nullable=False),
    )


def _column(name: str, kind: Any, default: str) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _move_long_columns_last() -> None:
    """SQLite reads through a row's earlier columns, and every passage needs its date."""
    for name, (kind, default) in LONG_COLUMNS.items():
        op.alter_column("documents", name, new_column_name="moved")
        op.add_column("documents", _column(name, kind, default))
        op.execute(f"UPDATE documents SET {name} = moved, moved = ''")
        op.drop_column("documents", "moved")

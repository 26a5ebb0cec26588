"""Documents keep a speaker, notes and the version of their parser, and columns several headers."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

BLOCK_GAP, CONTEXT_CHARACTERS = "\n\n", 320
DEFAULTS = {"text": (sa.Text, ""), "blocks": (sa.JSON, "[]")}


def upgrade() -> None:
    """Adds the columns, and rewrites tables' headers and pictures without a caption."""
    for name in ("documents", "replaced"):
        op.add_column(name, _column("speaker", sa.Text, ""))
        op.add_column(name, _column("parser_version", sa.Integer, "0"))
        op.add_column(name, _column("notes", sa.JSON, "[]"))
    op.create_index("ix_documents_outdated", "documents", ["parser_version", "original"])
    if op.get_bind().dialect.name == "sqlite":
        _move_long_columns_last()
    container = sa.ForeignKey("files.digest", ondelete="CASCADE")
    op.create_table(
        "removed_attachments",
        sa.Column("container", sa.Text, container, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
    )
    _headers()
    _uncaptioned_pictures()


def _column(name: str, kind: Any, default: str) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _rows(table: sa.Table, condition: sa.ColumnElement[bool]) -> Iterator[Any]:
    """One at a time, since a row may hold a whole book."""
    (key,), connection = table.primary_key, op.get_bind()
    for value in connection.scalars(sa.select(key).where(condition)).all():
        yield connection.execute(sa.select(table).where(key == value)).one()


def _update(table: sa.Table, row: Any, **values: object) -> None:
    (key,) = table.primary_key
    op.get_bind().execute(sa.update(table).where(key == row._mapping[key.name]), values)


def _move_long_columns_last() -> None:
    """SQLite reads through a row's earlier columns, and every passage needs its speaker."""
    for name, (kind, default) in DEFAULTS.items():
        op.alter_column("documents", name, new_column_name="moved")
        op.add_column("documents", _column(name, kind, default))
        op.execute(f"UPDATE documents SET {name} = moved, moved = ''")
        op.drop_column("documents", "moved")


def _headers() -> None:
    for table in map(_table, ("documents", "replaced")):
        for row in _rows(table, _has_headers(table.c.blocks)):
            _stack_headers(row.blocks)
            _update(table, row, blocks=row.blocks)
    trails = _table("trails")
    for row in _rows(trails, _has_headers(trails.c.asked)):
        for document in row.asked["evidence"]:
            _stack_headers(document["blocks"])
        _update(trails, row, asked=row.asked)


def _has_headers(column: sa.Column[Any]) -> sa.ColumnElement[bool]:
    return sa.cast(column, sa.Text).contains('"headers":')


def _stack_headers(blocks: list[dict[str, Any]]) -> None:
    for table in filter(None, (block.get("table") for block in blocks)):
        table["headers"] = [[header] if header else [] for header in table["headers"]]


def _uncaptioned_pictures() -> None:
    """Their first block was the file's name."""
    for table in map(_table, ("documents", "replaced")):
        for row in _rows(table, (table.c.picture != "") & (table.c.title == "")):
            cut = row.blocks[0]["length"] + len(BLOCK_GAP) if row.blocks else len(row.text)
            _update(table, row, text=row.text[cut:], blocks=row.blocks[1:])
            if table.name == "documents":
                _update(table, row, vector=_cut_passages(row, cut))


def _cut_passages(picture: Any, cut: int) -> bytes:
    """Stores them again under new ids, for the indexes to follow, and gives the first's vector.

    A picture is indexed under its first passage, so one without words keeps an empty passage.
    """
    passages, connection, text = _table("passages"), op.get_bind(), picture.text[cut:]
    own = passages.c.doc_id == picture.id
    wanted = sa.select(*(column for column in passages.c if column.name != "id")).where(own)
    stored = [dict(row) for row in connection.execute(wanted.order_by(passages.c.id)).mappings()]
    kept = [
        row | {"start": start, "before": text[max(0, start - CONTEXT_CHARACTERS) : start]}
        for row in stored
        if (start := row["start"] - cut) >= 0
    ]
    kept = kept or [stored[0] | {"text": "", "after": ""}]
    connection.execute(sa.delete(passages).where(own))
    connection.execute(sa.insert(passages), kept)
    op.execute("DELETE FROM state WHERE name = 'removals'")
    op.execute("INSERT INTO state VALUES ('removals', 'format-0004')")
    return bytes(kept[0]["vector"])

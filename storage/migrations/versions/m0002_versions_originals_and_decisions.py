"""Documents get originals, versions and a tie to their mail, and flags a history of decisions."""

import datetime as dt
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

STANCES = {"supports": "supported", "refutes": "refuted", "neutral": "did not decide"}


def upgrade() -> None:
    _provenance()
    _attachments()
    _replaced()
    _decisions()
    _left_out()


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _provenance() -> None:
    for name in ("file_id", "part", "original", "origin", "parent"):
        op.add_column("documents", sa.Column(name, sa.Text, nullable=False, server_default=""))
        if name != "part":
            op.create_index(f"ix_documents_{name}", "documents", [name])
    op.add_column("documents", sa.Column("version", sa.Integer, nullable=False, server_default="1"))
    op.add_column("documents", sa.Column("given", sa.JSON, nullable=False, server_default="{}"))
    documents, connection = _table("documents"), op.get_bind()
    own = documents.c
    connection.execute(sa.update(documents).values(file_id=own.id, original=own.picture))
    # A picture has no details but those that a person gave it.
    pictures = sa.select(*own["id", "title", "date", "publisher"]).where(own.picture != "")
    for row in connection.execute(pictures).mappings().all():
        given = {name: str(value) for name, value in row.items() if value and name != "id"}
        connection.execute(sa.update(documents).where(own.id == row["id"]).values(given=given))


def _attachments() -> None:
    """An attachment's id started with its mail's, and it had the mail's digest."""
    documents, connection = _table("documents"), op.get_bind()
    own = documents.c
    mail_digests = sa.select(own.digest).where(own.name.ilike("%.eml"))
    wanted = sa.select(*own["id", "digest", "trust", "collection", "given"])
    rows = connection.execute(wanted.where(own.digest.in_(mail_digests))).mappings()
    family = {row["id"]: dict(row) | {"file_id": row["id"]} for row in rows}
    for doc_id in sorted(family, key=len):
        row, mail = family[doc_id], family.get(doc_id.rpartition("/")[0])
        if mail and mail["digest"] == row["digest"]:
            for name, unset in (("trust", "ordinary"), ("collection", "")):
                if row[name] not in (unset, mail[name]):
                    row["given"] = row["given"] | {name: row[name]}
            if mail["trust"] == "unreliable":
                row["trust"] = "unreliable"
            row |= {"parent": mail["id"], "file_id": mail["file_id"]}
            connection.execute(sa.update(documents).where(own.id == doc_id).values(row))


def _replaced() -> None:
    op.create_table(
        "replaced",
        sa.Column("number", sa.Integer, primary_key=True),
        *_required(sa.Text, "version_of", "id", index=True),
        *_required(sa.Text, "picture", "digest", "file_id", "original", index=True),
        *_required(sa.Text, "title", "url", "publisher", "kind", "rating", "trust"),
        *_required(sa.Text, "name", "collection", "origin", "parent", "part"),
        sa.Column("date", sa.Date),
        *_required(sa.Boolean, "sample"),
        *_required(sa.Integer, "version"),
        *_required(sa.DateTime, "added_at", "replaced_at"),
        *_required(sa.JSON, "given"),
        sa.Column("picture_vector", sa.LargeBinary),
        *_required(sa.Text, "text"),
        *_required(sa.JSON, "marks"),
    )


def _decisions() -> None:
    """A flag that ended before the next was made had been withdrawn, by someone unknown."""
    owner = sa.ForeignKey("checks.number", ondelete="CASCADE")
    decisions = op.create_table(
        "decisions",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("check_number", sa.Integer, owner, nullable=False, index=True),
        *_required(sa.JSON, "decision"),
    )
    flags, rows = _table("flags"), []
    in_order = sa.select(flags).order_by(flags.c.check_number, flags.c.number)
    for number, grouped in groupby(op.get_bind().execute(in_order), lambda row: row.check_number):
        own = list(grouped)
        for row, following in zip(own, [*own[1:], None], strict=True):
            made = {"made_by": row.flag["made_by"], "made_at": row.flag["flagged_at"]}
            steps = [{"action": "flagged", "flag": row.flag, **made}]
            ended = row.ended_at and row.ended_at.replace(tzinfo=dt.UTC)
            if ended and not (
                following and dt.datetime.fromisoformat(following.flag["flagged_at"]) <= ended
            ):
                made = {"made_by": "", "made_at": ended.isoformat()}
                steps.append({"action": "withdrawn", "flag": None, **made})
            rows += [{"check_number": number, "decision": step} for step in steps]
    if rows:
        op.get_bind().execute(sa.insert(decisions), rows)
    op.drop_table("flags")


def _left_out() -> None:
    """Only the texts of passages that were left out were kept. Earlier checks have the rest."""
    trails, connection = _table("trails"), op.get_bind()
    has_some = ~sa.cast(trails.c.asked, sa.Text).contains('"left_out": []', autoescape=True)
    for row in connection.execute(sa.select(trails).where(has_some)).all():
        earlier = sa.select(trails.c.result).where(
            trails.c.statement == row.statement, trails.c.check_number < row.check_number
        )
        quotes = {
            quote["text"]: quote
            for result in connection.scalars(earlier.order_by(trails.c.check_number))
            for quote in result["evidence"]
        }
        unknown = {"doc_id": "", "title": "", "stance": "neutral", "weight": 0}
        left_out = [
            quotes.get(text, unknown | {"text": text})
            | {"id": f"x{number}", "counted": False, "picture": "", "boxes": []}
            for number, text in enumerate(row.asked["left_out"], start=1)
        ]
        notes = [
            f"A person left out a passage that {STANCES[one['stance']]} the claim ({one['id']})."
            for one in left_out
        ]
        result = row.result | {"left_out": left_out, "notes": [*row.result["notes"], *notes]}
        own = sa.update(trails).where(trails.c.check_number == row.check_number)
        connection.execute(own.values(result=result))


def _required(kind: Any, *names: str, index: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, index=index) for name in names]

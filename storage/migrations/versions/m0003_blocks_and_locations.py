"""Documents keep their blocks and tables, and passages a location in place of a cited string."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Json = dict[str, Any]
PLACE = re.compile(
    r"page (?P<page>\d+)|(?P<time>\d+:\d\d:\d\d)"
    r"|(?:table (?P<table>\d+), )?(?:sheet (?P<sheet>.*), )?row (?P<row>\d+)",
    re.S,
)


def upgrade() -> None:
    """Turns marks into blocks, and places and boxes into locations."""
    for name in ("documents", "replaced"):
        op.add_column(name, sa.Column("blocks", sa.JSON, nullable=False, server_default="[]"))
        _rewrite(name, _document, "CAST(marks AS text) != '[]'")
        op.drop_column(name, "marks")
    op.add_column("passages", sa.Column("context", sa.JSON, nullable=False, server_default="{}"))
    _rewrite("passages", _passage, "place != '' OR CAST(boxes AS text) != '[]'")
    op.drop_column("passages", "place")
    op.drop_column("passages", "boxes")
    _rewrite("trails", _trail)


def _rewrite(name: str, changes: Callable[[Any], Json], condition: str = "true") -> None:
    """Changes one row at a time, since a row may hold a whole book."""
    connection = op.get_bind()
    table = sa.Table(name, sa.MetaData(), autoload_with=connection)
    (key,) = table.primary_key
    for value in connection.scalars(sa.select(key).where(sa.text(condition))).all():
        row = connection.execute(sa.select(table).where(key == value)).one()
        connection.execute(sa.update(table).where(key == value), changes(row))


def _document(row: Any) -> Json:
    blocks = _blocks(row.text, row.marks)
    return {"blocks": [{"length": len(block.pop("text")), **block} for block in blocks]}


def _passage(row: Any) -> Json:
    return {"context": {"location": _location(row.place, row.boxes)}}


def _trail(row: Any) -> Json:
    for document in row.asked["evidence"]:
        marks = [
            [mark["start"], mark["place"], mark["box"], mark["is_row"]]
            for mark in document.pop("marks", [])
        ]
        document["blocks"] = _blocks(document.pop("text"), marks)
    for quote in (*row.result["evidence"], *row.result.get("left_out", [])):
        quote["location"] = _location(quote.get("place", ""), quote.get("boxes", []))
    return {"asked": row.asked, "result": row.result}


def _blocks(text: str, marks: list[list[Any]]) -> list[Json]:
    """A mark after a blank line starts a block, and each mark gives a location in its block."""
    groups: list[list[list[Any]]] = []
    for mark in marks:
        if not groups or text.endswith("\n\n", 0, mark[0]):
            groups.append([])
        groups[-1].append(mark)
    starts = [0, *(group[0][0] for group in groups[1:]), len(text) + 2]
    return [
        {
            "text": text[start : end - 2],
            "locations": [
                [at - start, _location(place, [box] if box else [])] for at, place, box, _ in group
            ],
            "kind": "table" if any(is_row for *_, is_row in group) else "paragraph",
        }
        for (start, end), group in zip(pairwise(starts), groups or [[]], strict=True)
    ]


def _location(place: str, boxes: list[Any]) -> Json:
    location: Json = {"boxes": boxes}
    if found := PLACE.fullmatch(place):
        location |= {name: int(found[name]) for name in ("page", "table") if found[name]}
        if found["row"]:
            location |= {"sheet": found["sheet"] or "", "range": f"{found['row']}:{found['row']}"}
        if found["time"]:
            hours, minutes, seconds = map(int, found["time"].split(":"))
            location["start_s"] = 3600 * hours + 60 * minutes + seconds
    return location

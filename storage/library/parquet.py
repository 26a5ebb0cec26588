"""A frame as its row keeps it. This loads Polars, so it is imported late."""

import io
from collections.abc import Mapping
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from engine.domain.documents import Document, Source
from engine.domain.frames import TableFrame
from engine.domain.protocols import Embedder
from engine.models.embedding import embed_tables
from engine.tables.frames import FrameData, FrameDetails, frame_data
from storage.database import DamageError
from storage.library.records import PackedFrame, label
from storage.packing import packed, stored_json

_DETAILS = TypeAdapter(FrameDetails)


def packed_frames(document: Document, embedder: Embedder) -> list[PackedFrame]:
    """Returns the document's frames, each with its vector."""
    if not (tables := list(frame_data(document))):
        return []
    vectors = embed_tables([table.frame(document.source) for table in tables], embedder)
    return [
        PackedFrame(document.id, table.details.start, _values(table) | {"vector": packed(vector)})
        for table, vector in zip(tables, vectors, strict=True)
    ]


def frame_of(row: Mapping[Any, Any], source: Source) -> TableFrame:
    """Returns the frame in a row of the frames."""
    try:
        rows, lines = (pl.read_parquet(row[name]).rechunk() for name in ("rows", "lines"))
    except pl.exceptions.PolarsError as error:
        name = f"A table of {label(source)}"
        raise DamageError(name, "it is garbled", "run factdesk doctor --repair") from error
    return FrameData(_DETAILS.validate_python(row["details"]), rows, lines).frame(source)


def _values(table: FrameData) -> dict[str, Any]:
    return {
        "length": table.details.end - table.details.start,
        "details": stored_json(_DETAILS, table.details),
        "rows": _as_parquet(table.rows),
        "lines": _as_parquet(table.lines),
    }


def _as_parquet(columns: pl.DataFrame) -> bytes:
    columns.write_parquet(file := io.BytesIO(), statistics=False)
    return file.getvalue()

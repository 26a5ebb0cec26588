"""A claim from one row of a batch. No field is read that could be a label."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from engine.readers.fields import by_name, parse_date, text_field
from engine.readers.files import File
from engine.types import Claim, Document


def claim_from_row(row: Mapping[str, Any], folder: Path | None = None) -> Claim:
    """`folder` is where its pictures are. An uploaded row has none, and so names no file."""
    row = by_name(row)
    if "claim" not in row:
        raise FactdeskError('The row has no "claim" field.')
    images = row.get("images") or []
    images = images if isinstance(images, list) else [images]
    if images and (folder is None or not all(isinstance(image, str) for image in images)):
        raise FactdeskError('"images" must list files, and only the command line reads them.')
    files = [File.at((folder or Path()) / image) for image in images]
    items = row.get("evidence") or []
    items = items if isinstance(items, list) else [items]
    return Claim(
        text=text_field(row, "claim").strip(),
        evidence=tuple(given_evidence(number, item) for number, item in enumerate(items, start=1)),
        speaker=text_field(row, "speaker").strip(),
        date=parse_date(text_field(row, "date")),
        pictures=tuple(Picture(file.name, file.data) for file in files),
    )


def given_evidence(number: int, item: object) -> Document:
    fields = by_name(item) if isinstance(item, dict) else {"text": item}
    if "text" not in fields:
        raise FactdeskError(f'Evidence item {number} has no "text" field.')
    return Document(
        id=f"given-{number}",
        text=text_field(fields, "text"),
        title=text_field(fields, "title"),
        question=text_field(fields, "question"),
        url=text_field(fields, "url"),
        date=parse_date(text_field(fields, "date")),
    )

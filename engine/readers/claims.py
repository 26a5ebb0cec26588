"""A claim from one row of a batch. No field is read that could be a label."""

from collections.abc import Mapping
from typing import Any

from engine.errors import FactdeskError
from engine.readers.fields import by_name, parse_date, text_field
from engine.types import Claim, Document


def claim_from_row(row: Mapping[str, Any]) -> Claim:
    row = by_name(row)
    if "claim" not in row:
        raise FactdeskError('The row has no "claim" field.')
    if row.get("images"):
        raise FactdeskError("The row has pictures, and factdesk reads only text evidence.")
    items = row.get("evidence") or []
    items = items if isinstance(items, list) else [items]
    return Claim(
        text=text_field(row, "claim").strip(),
        evidence=tuple(given_evidence(number, item) for number, item in enumerate(items, start=1)),
        speaker=text_field(row, "speaker").strip(),
        date=parse_date(text_field(row, "date")),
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

"""The text in a row's fields, however a person spelled their names."""

from collections.abc import Mapping
from typing import Any

from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text


def by_name(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row with its field names in lower case and without outer spaces."""
    return {name.strip().lower(): value for name, value in row.items()}


def text_field(row: Mapping[str, Any], name: str) -> str:
    """A field as text: "" if it is missing, and an error if it is neither text nor a number."""
    value = row.get(name)
    if isinstance(value, dict | list | bool):
        raise FactdeskError(f'The field "{name}" must be text.')
    return clean_text("" if value is None else str(value))

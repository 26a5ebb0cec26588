"""The text and dates in a row, however a person spelled them."""

import datetime as dt
import re
from collections.abc import Mapping
from typing import Any

from dateutil import parser

from engine.errors import FactdeskError


def by_name(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in row.items()}


def text_field(row: Mapping[str, Any], name: str) -> str:
    value = row.get(name)
    if isinstance(value, dict | list | bool):
        raise FactdeskError(f'The field "{name}" must be text.')
    return clean_text("" if value is None else str(value))


def clean_text(text: str) -> str:
    """Half an emoji, which a cut-off post can end in, cannot be stored or tokenised."""
    return re.sub("[\ud800-\udfff\0]", "\ufffd", text)


def parse_date(written: str | None) -> dt.date | None:
    """A missing month or day is read as the first. 03/04/2024 is refused, not guessed."""
    if not (written := (written or "").strip()):
        return None
    year_first = bool(re.match(r"\d{4}", written))
    try:
        readings = {
            parser.parse(
                written, default=dt.datetime(1, 1, 1), dayfirst=day_first, ignoretz=True
            ).date()
            for day_first in ({False} if year_first else {False, True})
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) > 1:
        raise FactdeskError(f'The date "{written}" can be read two ways: write it as YYYY-MM-DD.')
    if not readings or (date := readings.pop()).year == 1:
        raise FactdeskError(f'"{written}" is not a date: write it as YYYY-MM-DD.')
    return date

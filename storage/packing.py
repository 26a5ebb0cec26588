"""Values as they are stored: half-precision vectors, JSON, and times in UTC with no zone."""

import datetime as dt
import json
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from engine.domain.vectors import Matrix


def packed(vector: Matrix) -> bytes:
    """Returns a vector as half-precision bytes."""
    return vector.astype("<f2").tobytes()


def unpacked(data: bytes) -> Matrix:
    """Returns the vector that `packed` wrote."""
    return np.frombuffer(data, "<f2").astype(np.float32)


def stored_json(adapter: TypeAdapter[Any], value: object) -> Any:
    """Returns a value as JSON, less its defaults. Infinity, which PostgreSQL refuses, is null."""
    dumped = adapter.dump_python(value, mode="json", exclude_defaults=True)
    return json.loads(json.dumps(dumped), parse_constant=lambda _: None)


def stored_time(moment: dt.datetime | None = None) -> dt.datetime:
    """Returns a moment, by default the present, in UTC with no zone."""
    return (moment or dt.datetime.now(dt.UTC)).astimezone(dt.UTC).replace(tzinfo=None)

"""Values as they are stored: vectors in half precision, and times in UTC with no zone."""

import datetime as dt

import numpy as np

from engine.ports import Matrix


def packed(vector: Matrix) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(data: bytes) -> Matrix:
    return np.frombuffer(data, "<f2").astype(np.float32)


def stored_time(moment: dt.datetime | None = None) -> dt.datetime:
    """The present, unless a moment is given."""
    return (moment or dt.datetime.now(dt.UTC)).astimezone(dt.UTC).replace(tzinfo=None)

"""The base of the values that are stored, and the time that they are stamped with."""

import datetime as dt

from pydantic import BaseModel, ConfigDict


def now() -> dt.datetime:
    """The present time in UTC."""
    return dt.datetime.now(dt.UTC)


class Frozen(BaseModel):
    """A stored value that cannot be changed."""

    model_config = ConfigDict(frozen=True)

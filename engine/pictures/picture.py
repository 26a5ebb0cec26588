"""A picture as it was given, and what its metadata says."""

import datetime as dt
import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright picture."""
Sort = Literal["photo", "text", "chart"]


@dataclass(frozen=True)
class Picture:
    name: str
    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class Credentials:
    """A C2PA manifest. `holds` says that the signature is sound, not that its signer is known."""

    signer: str
    holds: bool
    problems: tuple[str, ...] = ()
    declares_generated: bool = False


@dataclass(frozen=True)
class Origin:
    taken: dt.datetime | None = None
    camera: str = ""
    gps: tuple[float, float] | None = None
    c2pa: Credentials | None = None

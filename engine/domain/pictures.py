"""A picture as it was given, and what its metadata says."""

import datetime as dt
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from engine.domain.blocks import Block
from engine.domain.documents import PictureKind, Source
from engine.domain.vectors import Matrix

Sort = Literal["photo", "text", "chart"]


@dataclass(frozen=True)
class Picture:
    """A picture's file name and bytes."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of its bytes."""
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
    """What a picture's metadata says of where it comes from."""

    taken: dt.datetime | None = None
    camera: str = ""
    gps: tuple[float, float] | None = None
    c2pa: Credentials | None = None


@dataclass(frozen=True)
class PictureAnalysis:
    """What a picture itself tells. `frames` counts an animation's, of which the first is read."""

    digest: str
    sort: Sort
    blocks: tuple[Block, ...]
    origin: Origin
    frames: int
    vector: Matrix = field(repr=False)
    preview: bytes = field(repr=False)


@dataclass(frozen=True)
class StoredPicture:
    """A library picture. `likeness` is the cosine of its ViT vector to the one asked for."""

    source: Source
    likeness: float
    text: str
    preview: bytes


@dataclass(frozen=True)
class Copy:
    """A library picture that is a copy of a claim's."""

    source: Source
    mirrored: bool


@dataclass(frozen=True)
class ExaminedPicture:
    """A claim's picture with the library's copies of it, the earliest first.

    `can_judge` says that it is a photo, and that the claim says only what can be seen.
    """

    name: str
    analysis: PictureAnalysis
    copies: Sequence[Copy]
    can_judge: bool

    def source(self, kind: PictureKind | Literal["text"]) -> Source:
        """The details of evidence that comes from this picture."""
        digest = self.analysis.digest
        return Source(id=f"picture-{digest[:10]}", kind=kind, name=self.name, picture=digest)

"""What a check needs from its models and from a library."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from engine.result import Sent
from engine.types import Document, Passage, Source

Matrix = NDArray[np.float32]


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Matrix: ...


class Encoder(Protocol):
    def read(self, pairs: Sequence[tuple[str, str]]) -> Matrix: ...


class Writer(Protocol):
    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]: ...


@dataclass(frozen=True)
class Query:
    """`ranks_documents` asks for each candidate's wider view too."""

    vector: Matrix
    text: str
    collection: str = ""
    ranks_documents: bool = False


@dataclass(frozen=True)
class WiderView:
    """A library passage without its title, and its whole document, for ranking documents."""

    untitled: Matrix
    document: Matrix
    document_keyword: float


@dataclass(frozen=True)
class Candidate:
    """`keyword` is how well the passage matches the query's words, from 0 to 1."""

    passage: Passage
    vector: Matrix
    keyword: float
    wider: WiderView | None = None


@dataclass(frozen=True)
class ShelvedPicture:
    """`likeness` is the cosine of its ViT vector to the one asked for."""

    source: Source
    likeness: float
    text: str
    preview: bytes


class Library(Protocol):
    def search(self, query: Query, count: int) -> list[Candidate]:
        """The nearest `count` passages by meaning and the best by keyword, of each kind."""

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        """The ids of up to `count` more documents, nearest first."""

    def has_pictures(self) -> bool: ...

    def pictures_like(self, vector: Matrix, count: int, collection: str) -> list[ShelvedPicture]:
        """Nearest first."""


class Inquiry(Protocol):
    """One claim's questions to the online sources, with all that was sent and came back."""

    documents: list[Document]
    sent: list[Sent]
    notes: list[str]

    def ask(self, words: str, *, again: bool = False) -> list[Document]:
        """Returns the pages that were not fetched before. No request is left running."""

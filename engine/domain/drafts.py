"""A draft's sentences, and how the library's documents stand to the draft."""

from dataclasses import dataclass
from typing import Literal

from engine.domain.text import Annotation

SentenceKind = Literal["claim", "opinion", "question", "foreign", "other"]


@dataclass(frozen=True)
class Sentence:
    """One sentence of a draft. `names` says what its words stand for there."""

    start: int
    text: str
    kind: SentenceKind
    names: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class DraftScope:
    """The documents that have a special part in the check of a draft's sentence, by their ids.

    `sources` are always searched, and with `only_sources` nothing else is. `copies` of the draft
    are never evidence. `lookalikes` may be either, so they can refute and cannot support.
    `before` is the sentence that comes before this one.
    """

    sources: tuple[str, ...] = ()
    only_sources: bool = False
    copies: tuple[str, ...] = ()
    lookalikes: tuple[str, ...] = ()
    before: str = ""

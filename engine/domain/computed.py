"""Evidence that code has worked out from quoted figures."""

from dataclasses import dataclass
from typing import Literal

from engine.domain.documents import EvidenceKind, Passage
from engine.domain.text import Difference


@dataclass(frozen=True)
class ChartPoint:
    """One bar or point. `shown` is its figure in words, and the claim is about the marked ones."""

    label: str
    value: float
    shown: str
    is_marked: bool = False


@dataclass(frozen=True)
class Chart:
    """A ranking's members in their order, or a trend's periods from the earliest."""

    kind: Literal["ranking", "trend"]
    title: str
    points: tuple[ChartPoint, ...]


@dataclass(frozen=True)
class Computed(Passage):
    """A piece of arithmetic. Its `text` is the working, which is nobody's words and no quote.

    `inputs` are the passages that hold its figures, and `source` is the first one's. `correction`
    is the right figure or fact, where the claim has a wrong one. One that `is_gap` settles nothing:
    its text names what the table lacks. A comparison of wording has its `difference`.
    """

    inputs: tuple[Passage, ...] = ()
    chart: Chart | None = None
    correction: str = ""
    is_gap: bool = False
    difference: Difference | None = None

    @property
    def kind(self) -> EvidenceKind:
        """What sort of evidence it is."""
        return "computed"


def quoted_in(passage: Passage) -> tuple[Passage, ...]:
    """The quotes that a piece of evidence stands on: a working's inputs, or else itself."""
    return passage.inputs if isinstance(passage, Computed) else (passage,)


def is_gap(passage: Passage) -> bool:
    """Whether it only names what a table lacks."""
    return isinstance(passage, Computed) and passage.is_gap

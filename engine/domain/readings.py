"""What the verifiers make of the evidence, and what the reasoner makes of that."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from engine.domain.documents import Passage
from engine.domain.vectors import Matrix
from engine.domain.verdicts import STANCES, Stance, Verdict

# The least chance at which a reading takes a side, or a verdict is given.
DECIDES = 0.5


class Context(NamedTuple):
    """How a reading came about, for the reasoner to weigh. The first pass's views are log odds."""

    is_verified: float = 0.0
    first_supports: float = 0.0
    first_refutes: float = 0.0
    models_agree: float = 0.0
    is_given: float = 0.0
    is_row: float = 0.0
    is_speech: float = 0.0
    coverage_around: float = 0.0
    is_arithmetic: float = 0.0
    is_gap: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One verifier's view of one part, on one passage or several read together.

    `chances` are of supports, refutes and neutral. `features`, `context` and `token` are what else
    the reasoner may weigh, and `working` is what the reader is shown beside each passage. One that
    is not `counted` is shown and kept from the reasoner. The passages that it `supersedes` need no
    reading of their own.
    """

    kind: Literal["text", "figures", "photo", "computed"]
    part: int
    passages: tuple[Passage, ...]
    chances: Matrix
    features: Sequence[float] = ()
    context: Context = field(default_factory=Context)
    token: Matrix | None = None
    working: Mapping[Passage, Sequence[str]] = field(default_factory=dict)
    counted: bool = True
    supersedes: frozenset[Passage] = frozenset()

    @property
    def decides(self) -> float:
        """The chance of the likelier side."""
        return float(self.chances[:2].max())

    @property
    def stance(self) -> Stance:
        """The likeliest of the three."""
        return STANCES[self.chances.argmax()]

    @property
    def is_joint(self) -> bool:
        """Whether it reads several passages together."""
        return len(self.passages) > 1


@dataclass(frozen=True)
class Case:
    """A claim's statements with all their readings. `topic` is the claim's own vector."""

    statements: Sequence[str]
    readings: Sequence[Reading]
    topic: Matrix
    date: dt.date | None = None
    is_of_a_draft: bool = False

    @cached_property
    def edges(self) -> list[Reading]:
        """The readings that join evidence to a part in the graph. Figures ride on a text's edge."""
        return [
            reading for reading in self.readings if reading.counted and reading.kind != "figures"
        ]

    @cached_property
    def nodes(self) -> list[tuple[Passage, ...]]:
        """The graph's evidence: each passage, and the passages that were read together."""
        return list(dict.fromkeys(reading.passages for reading in self.edges))

    @cached_property
    def figures(self) -> dict[tuple[int, tuple[Passage, ...]], Reading]:
        """The readings of figures, by their part and passages."""
        figures = (reading for reading in self.readings if reading.kind == "figures")
        return {(reading.part, reading.passages): reading for reading in figures}


@dataclass(frozen=True)
class Opinion:
    """A reasoner's chances for the claim, each part and each edge, and its links' weights."""

    claim: Matrix
    parts: Matrix
    stances: Matrix
    attention: Matrix
    links: Matrix


@dataclass(frozen=True)
class Backing:
    """The side that some evidence takes, and how plainly."""

    stance: Stance
    chance: float


@dataclass(frozen=True)
class Ruling:
    """A part's verdict, and what each node that was read for it says."""

    part: int
    verdict: Verdict
    backing: Mapping[int, Backing] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    """The verdict that stands. `replaced` are the nodes that a later source replaces."""

    verdict: Verdict
    probabilities: Mapping[Verdict, float]
    rulings: Sequence[Ruling]
    leans: Verdict | None = None
    veto: str | None = None
    replaced: frozenset[int] = frozenset()
    opinion: Opinion | None = None
    reasoner: str = ""

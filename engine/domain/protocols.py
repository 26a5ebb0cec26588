"""What a check needs from its models, its verifiers, the library and the online sources."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from engine.domain.documents import Document, Passage
from engine.domain.evidence import Candidate, Query, RetrievedEvidence
from engine.domain.frames import TableFrame
from engine.domain.pictures import StoredPicture
from engine.domain.readings import Case, Decision, Reading
from engine.domain.result import Sent
from engine.domain.vectors import Matrix, chances_of
from engine.domain.verdicts import ReasonerChoice


class Entailment(NamedTuple):
    """An NLI model's logits for supports, refutes and neutral, and its first token's state."""

    logits: Matrix
    token: Matrix

    @property
    def chances(self) -> Matrix:
        """The logits as chances."""
        return chances_of(self.logits)


class Embedder(Protocol):
    """A model that turns texts into vectors."""

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A unit vector for each text."""


class Encoder(Protocol):
    """A model that reads a statement beside a premise."""

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Whether each premise bears out its statement."""


class Writer(Protocol):
    """A language model."""

    def write(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """An answer to each prompt."""


class Verifier(Protocol):
    """One way of judging statements on evidence."""

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """Its own readings. `earlier` are those of the verifiers before it."""


class CaseReasoner(Protocol):
    """What decides on a claim from its readings."""

    def judge(self, case: Case, choice: ReasonerChoice, *, has_pictures: bool) -> Decision:
        """The decision on the case's graph."""


class Library(Protocol):
    """The user's documents, as a check searches them."""

    def search(self, query: Query, count: int) -> list[Candidate]:
        """The nearest `count` passages by meaning and the best by keyword, of each kind."""

    def widen(self, query: Query, known: Collection[str], count: int) -> list[str]:
        """The ids of up to `count` more documents, nearest first."""

    def tables(
        self,
        query: Query,
        found: Sequence[Candidate],
        admits: Callable[[Candidate], bool],
        count: int,
    ) -> list[TableFrame]:
        """The likeliest `count` tables whose first row it `admits`. `found` are a search's hits."""

    def unindexed_rows(self, query: Query, count: int) -> list[Passage]:
        """Up to `count` rows of each big table that has the query's words, found by those."""

    def has_pictures(self) -> bool:
        """Whether it holds any."""

    def pictures_like(self, vector: Matrix, count: int, collection: str) -> list[StoredPicture]:
        """The pictures that look most like the vector, nearest first."""


class OnlineSearch(Protocol):
    """One claim's questions to the online sources, with all that was sent and came back."""

    documents: list[Document]
    sent: list[Sent]
    notes: list[str]

    def ask(self, words: str, *, again: bool = False) -> list[Document]:
        """Returns the pages that were not fetched before. No request is left running."""

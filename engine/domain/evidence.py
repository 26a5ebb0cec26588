"""What a search asks for, what it finds, and what it keeps for the verifiers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.domain.claims import Claim
from engine.domain.documents import Passage, Source
from engine.domain.frames import TableFrame
from engine.domain.pictures import ExaminedPicture
from engine.domain.result import EarlierCheck, LibraryPicture
from engine.domain.vectors import Matrix


@dataclass(frozen=True)
class Query:
    """One search of the library. `ranks_documents` asks for each candidate's wider view too.

    Where `documents` are given, it is a search of those alone.
    """

    vector: Matrix
    text: str
    collection: str = ""
    ranks_documents: bool = False
    documents: tuple[str, ...] = ()

    def covers(self, source: Source) -> bool:
        """Whether a document is among those that it searches."""
        is_listed = not self.documents or source.id in self.documents
        return is_listed and self.collection in ("", source.collection)


@dataclass(frozen=True)
class WiderView:
    """A library passage without its title, and its whole document, for ranking documents."""

    untitled: Matrix
    document: Matrix
    document_keyword: float


@dataclass(frozen=True)
class Candidate:
    """A passage that a search found.

    `keyword` is how well its words match in the whole library, and `coverage` how well beside the
    other candidates, each from 0 to 1.
    """

    passage: Passage
    vector: Matrix
    keyword: float = 0.0
    wider: WiderView | None = None
    coverage: float = 0.0


@dataclass(frozen=True)
class RankedPassage:
    """A passage that is kept, with its cosine to the query and its score less the best one's."""

    passage: Passage
    likeness: float
    score_gap: float = 0.0
    copies: int = 0
    is_given: bool = False


@dataclass(frozen=True, order=True)
class PassedOver:
    """A passage that would have been read, but for its `caveat`. `title` is its document's."""

    title: str
    caveat: str


@dataclass(frozen=True)
class RetrievedEvidence:
    """All that was found for one claim. The first statement is the whole claim.

    `kept` has the passages for each statement, and `together` those to be read as one. `unreliable`
    ones are shown and never counted. `foreign` names the documents whose best passages were not
    all in English. `topic` is the claim's vector, and `fetched` all that online sources gave.
    `tables` are those that the claim may be about, the likeliest first. `found` are all the
    passages that the search for the whole claim offered.
    """

    claim: Claim
    statements: Sequence[str]
    topic: Matrix
    kept: Sequence[Sequence[RankedPassage]]
    together: Sequence[RankedPassage]
    unreliable: Sequence[RankedPassage] = ()
    pictures: Sequence[ExaminedPicture] = ()
    foreign: Sequence[str] = ()
    passed_over: Sequence[PassedOver] = ()
    fetched: Sequence[Candidate] = ()
    documents: tuple[str, ...] = ()
    earlier_checks: tuple[EarlierCheck, ...] = ()
    related_pictures: tuple[LibraryPicture, ...] = ()
    tables: Sequence[TableFrame] = ()
    found: Sequence[Passage] = ()

    @property
    def passages(self) -> list[Passage]:
        """Each passage that was kept, once."""
        return list(dict.fromkeys(ranked.passage for part in self.kept for ranked in part))

    def without(self, passages: Collection[Passage]) -> "RetrievedEvidence":
        """The evidence less these passages."""
        *kept, together = (
            [ranked for ranked in group if ranked.passage not in passages]
            for group in (*self.kept, self.together)
        )
        return replace(self, kept=kept, together=together if len(together) > 1 else ())

"""Finds and keeps the passages for each part: given, in the library and online."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.method import Method
from engine.ports import Candidate, Embedder, Library, Matrix, Query
from engine.retrieval.admission import admits
from engine.retrieval.embedding import embed_passages, embed_queries
from engine.retrieval.rethink import Kept, rethink
from engine.text.language import is_foreign
from engine.text.passages import split_document, split_evidence
from engine.text.reference import is_about_another
from engine.text.words import coverage, stems
from engine.types import Claim, Document, Passage, Trust

# Of the pages fetched for a claim, this many passages are embedded: those with most of its words.
FETCHED_PASSAGES = 100
UNRELIABLE_SHOWN = 2
ADDRESS = re.compile(r"(?:https?://|pic\.twitter\.com/)\S+|\(@\w+\)")
TAG = re.compile(r"[#@](\w+)")
INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")


@dataclass
class Search:
    """One claim's search. `candidates` gathers all that the library offered, to rank documents."""

    claim: Claim
    embedder: Embedder
    library: Library | None
    method: Method
    given: Sequence[tuple[Passage, Matrix]] = ()
    fetched: list[tuple[Passage, Matrix]] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    unreliable: list[Kept] = field(default_factory=list)
    foreign: set[str] = field(default_factory=set)

    def give(self, documents: Sequence[Document]) -> None:
        self.given = self._embedded([one for each in documents for one in split_evidence(each)])

    def take(self, pages: Sequence[Document], wanted: str) -> None:
        passages = [passage for page in pages for passage in split_document(page)]
        sought = stems(wanted)
        holds = [sought & stems(passage.headed_text) for passage in passages]
        rarity = {stem: sum(stem in one for one in holds) ** -0.3 for stem in set().union(*holds)}
        worth = [sum(rarity[stem] for stem in sorted(one)) for one in holds]
        best = sorted(range(len(passages)), key=lambda place: -worth[place])[:FETCHED_PASSAGES]
        self.fetched += self._embedded([passages[place] for place in best])

    def query(self, text: str) -> Query:
        (vector,) = embed_queries([text := searchable(text)], self.embedder)
        return Query(vector, text, self.claim.collection)

    def keep(self, query: Query, whole: Query, question: str) -> list[Kept]:
        method, is_whole = self.method, query is whole
        count = method.kept_of_given if is_whole else method.kept_for_a_part
        given = self._best(_as_candidates(self.given, query), query, whole, count)
        query = replace(self._with_question(query, question), ranks_documents=is_whole)
        found = self._find(query)
        if self.library:
            # A document is ranked for the whole claim, so a part's keywords do not count.
            own = [one for one in found if one.wider]
            self.candidates += own if is_whole else [replace(one, keyword=0.0) for one in own]
        found = [one for one in found if not is_about_another(query.text, one.passage)]
        best = self._best(found, query, whole, method.kept if is_whole else count)
        near = [one for one in best if one.lag >= -method.greatest_lag]
        return [replace(one, is_given=True) for one in given] + near

    def find_evidence(self, query: Query) -> list[Candidate]:
        """All that is found and could decide the claim."""
        trusted, _ = self._admitted(self._find(query))
        return [
            one
            for one in trusted
            if not (is_foreign(one.passage.text) or is_about_another(query.text, one.passage))
        ]

    def _find(self, query: Query) -> list[Candidate]:
        method = self.method
        count = method.candidates_for_the_claim if query.ranks_documents else method.candidates
        shelved = self.library.search(query, count) if self.library else []
        return shelved + _as_candidates(self.fetched, query)

    def _best(
        self, candidates: Sequence[Candidate], query: Query, whole: Query, count: int
    ) -> list[Kept]:
        trusted, doubted = self._admitted(candidates)
        if query.text == whole.text:
            self.unreliable += rethink(doubted, query, whole.vector, UNRELIABLE_SHOWN, self.method)
        best = rethink(trusted, query, whole.vector, count, self.method)
        foreign = [one for one in best if is_foreign(one.passage.text)]
        self.foreign |= {one.passage.document.title or "your evidence" for one in foreign}
        return [one for one in best if one not in foreign]

    def _admitted(self, candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
        """The trusted and the unreliable, set aside so that they take no other's place."""
        admitted = [one for one in candidates if admits(self.claim, one.passage)]
        doubted = [one for one in admitted if one.passage.document.trust is Trust.UNRELIABLE]
        trusted = [one for one in admitted if one.passage.document.trust is not Trust.UNRELIABLE]
        return trusted, doubted

    def _with_question(self, query: Query, question: str) -> Query:
        """A part searches with a blend of its question and its statement."""
        if not ((share := self.method.question_share) and self.library):
            return query
        blend = share * self.query(question).vector + (1 - share) * query.vector
        text = question if share == 1 else query.text
        return replace(query, vector=blend / np.linalg.norm(blend), text=text)

    def _embedded(self, passages: Sequence[Passage]) -> list[tuple[Passage, Matrix]]:
        vectors = embed_passages(passages, self.embedder) if passages else ()
        return list(zip(passages, vectors, strict=True))


def searchable(text: str) -> str:
    """A post without its links, and with "#FloodRelief" as two words."""
    worded = TAG.sub(lambda tag: " " + INNER_CAPITAL.sub(" ", tag[1]), ADDRESS.sub(" ", text))
    return " ".join(worded.split()) or text


def _as_candidates(passages: Sequence[tuple[Passage, Matrix]], query: Query) -> list[Candidate]:
    return [
        Candidate(passage, vector, coverage(query.text, passage.headed_text))
        for passage, vector in passages
    ]

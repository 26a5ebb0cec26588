"""Finds the candidates for each statement of a claim, and keeps the best."""

import math
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from engine.domain.claims import Claim
from engine.domain.documents import Passage
from engine.domain.drafts import DraftScope
from engine.domain.evidence import Candidate, PassedOver, Query, RankedPassage, RetrievedEvidence
from engine.domain.pictures import ExaminedPicture
from engine.domain.protocols import Embedder, Library, OnlineSearch
from engine.domain.readings import Reading
from engine.domain.vectors import Matrix
from engine.language.annotations import statement_of
from engine.language.differences import rare_names
from engine.language.posts import searchable
from engine.language.references import second_query
from engine.language.subjects import given_passages, is_about_another
from engine.models.embedding import embed_queries
from engine.pictures.analyzer import PictureAnalyzer
from engine.pictures.examining import picture_passages
from engine.retrieve import candidates
from engine.retrieve.admission import admitted, on_the_drafts_subject
from engine.retrieve.documents import earlier_checks, rank_documents, related_pictures
from engine.retrieve.parameters import RetrievalParameters
from engine.retrieve.rarity import with_coverage
from engine.retrieve.second_search import decided_parts, follow_ups
from engine.retrieve.selection import select
from engine.retrieve.tables import find_tables, with_given_rows, with_library_rows
from engine.retrieve.together import together

UNRELIABLE_SHOWN, NAMED, FROM_CONTEXT = 2, 5, 2


@dataclass(frozen=True)
class Retriever:
    """Searches a claim's own evidence, the library and the online sources."""

    embedder: Embedder
    analyzer: PictureAnalyzer
    parameters: RetrievalParameters = field(default_factory=RetrievalParameters)

    def retrieve(
        self,
        claim: Claim,
        statements: Future[Sequence[str]],
        pictures: Sequence[ExaminedPicture],
        library: Library | None,
        online: OnlineSearch | None,
    ) -> RetrievedEvidence:
        """Finds each statement's passages. The whole claim's search need not wait for the split."""
        statement, library = statement_of(claim), library if claim.searches_library else None
        if claim.draft and claim.draft.only_sources and not claim.draft.sources:
            library = None
        passages = given_passages(claim)
        for picture in pictures:
            passages += picture_passages(picture, statement, claim.date)
        given = candidates.embedded(passages, self.embedder)
        pages = online.ask(statement) if online else []
        fetched = candidates.from_pages(pages, statement, self.embedder)
        whole = replace(self.query(statement, claim), ranks_documents=True)
        searches = [self._search(claim, whole, whole.vector, given, fetched, library)]
        for part in statements.result()[1:]:
            query = self.query(part, claim)
            searches.append(self._search(claim, query, whole.vector, given, fetched, library))
        # A document is ranked for the whole claim, so a part's keywords do not count.
        offered = [replace(found, keyword=0.0) for part in searches[1:] for found in part.stored]
        offered = [*searches[0].stored, *offered]
        kept = [search.kept for search in searches]
        kept[0] = [*kept[0], *self._from_context(claim, whole, library, kept[0])]
        joined = [[*kept[0], *searches[0].turns], *kept[1:]]
        related = related_pictures(whole, library, self.analyzer)
        by_name = self._by_name(claim, library) if claim.draft else []
        reviews = [*claim.evidence, *(online.documents if online else ())]
        return RetrievedEvidence(
            claim=claim,
            statements=statements.result(),
            topic=whole.vector,
            kept=kept,
            together=together(joined, searches[0].found, statement, self.parameters),
            unreliable=searches[0].unreliable,
            pictures=pictures,
            foreign=sorted({title for search in searches for title in search.foreign}),
            passed_over=sorted({unused for search in searches for unused in search.passed_over}),
            fetched=fetched,
            documents=rank_documents(offered, related, whole, library, self.parameters),
            earlier_checks=earlier_checks(offered, reviews, whole, self.parameters),
            related_pictures=related,
            tables=find_tables(claim, whole, offered + fetched, given, library, pages),
            found=[hit.passage for hit in (*searches[0].found, *by_name)],
        )

    def retrieve_again(
        self, claim: Claim, statements: Sequence[str], library: Library, only: Sequence[str] = ()
    ) -> RetrievedEvidence:
        """Searches the library, or `only` some of its documents, for a claim that is split."""
        if only:
            claim = replace(claim, draft=DraftScope(tuple(only), only_sources=True))
        (written := Future[Sequence[str]]()).set_result(statements)
        return self.retrieve(
            replace(claim, evidence=(), use_library=True), written, (), library, None
        )

    def search_again(
        self,
        evidence: RetrievedEvidence,
        readings: Sequence[Reading],
        library: Library | None,
        online: OnlineSearch | None,
    ) -> RetrievedEvidence | None:
        """Follows the names found for each undecided part, to passages to read as one."""
        claim, fetched = evidence.claim, list(evidence.fetched)
        links: dict[Passage, RankedPassage] = {}
        decided = decided_parts(readings)
        for follow_up in follow_ups(evidence, decided):
            # A name from the user's own documents is not sent anywhere.
            if online and follow_up.ranked.passage.source.fetched_at:
                pages = online.ask(", ".join(follow_up.names), again=True)
                fetched += candidates.from_pages(pages, follow_up.query, self.embedder)
            query = self.query(follow_up.query, claim)
            found = candidates.from_library(library, query, self.parameters.candidates)
            if far := follow_up.follow(admitted(claim, found + candidates.scored(fetched, query))):
                links[follow_up.ranked.passage] = follow_up.ranked
                links[far.passage] = RankedPassage(far.passage, float(far.vector @ query.vector))
        if not links or any(links.keys() <= set(reading.passages) for reading in readings):
            return None
        best = [kept[0] for part, kept in enumerate(evidence.kept) if part in decided and kept]
        together = list(({ranked.passage: ranked for ranked in best} | links).values())
        return RetrievedEvidence(claim, evidence.statements, evidence.topic, [()], together)

    def query(self, text: str, claim: Claim) -> Query:
        """The query for one of the claim's statements."""
        (vector,) = embed_queries([text := searchable(text)], self.embedder)
        only = claim.draft.sources if claim.draft and claim.draft.only_sources else ()
        return Query(vector, text, claim.collection, documents=only)

    def _from_context(
        self, claim: Claim, query: Query, library: Library | None, kept: Sequence[RankedPassage]
    ) -> list[RankedPassage]:
        """What else a draft's sentence finds, in the words that its draft gives it."""
        if not (library and claim.draft and (text := second_query(query.text, claim.draft.before))):
            return []
        wider = self.query(text, claim)
        found = self._search(claim, wider, query.vector, (), (), library).kept[:FROM_CONTEXT]
        known = {ranked.passage for ranked in kept}
        return [ranked for ranked in found if ranked.passage not in known]

    def _by_name(self, claim: Claim, library: Library | None) -> list[Candidate]:
        """The passages that have a sentence's rare names, or ones that are spelt much like them."""
        queries = (self.query(name, claim) for name in rare_names(claim.text))
        found = (hit for query in queries for hit in candidates.from_library(library, query, NAMED))
        return admitted(claim, list(found))

    def _search(
        self,
        claim: Claim,
        query: Query,
        topic: Matrix,
        given: Sequence[Candidate],
        fetched: Sequence[Candidate],
        library: Library | None,
    ) -> "_Search":
        sizes, is_whole = self.parameters, query.ranks_documents
        depth = sizes.candidates_for_the_claim if is_whole else sizes.candidates
        stored = candidates.from_library(library, query, depth)
        if claim.draft and claim.draft.sources and not query.documents:
            stored = candidates.with_sources(stored, library, query, claim.draft.sources)
        stored = with_library_rows(stored, library, query, self.embedder)
        given = with_given_rows(given, claim, query, self.embedder)
        given = with_coverage(candidates.scored(given, query), query)
        found = stored + candidates.scored(fetched, query)
        found = [hit for hit in found if not is_about_another(query.text, hit.passage)]
        found = with_coverage(on_the_drafts_subject(claim, query.text, found), query)

        best = partial(select, query=query, claim=topic, parameters=sizes)
        counts = (sizes.kept_of_given, sizes.kept) if is_whole else (sizes.kept_for_a_part,) * 2
        own = best(admitted(claim, given), count=counts[0], greatest_gap=math.inf)
        # A meeting's turns are too short to be understood unless more of them are read together.
        spoken = [hit for hit in admitted(claim, given) if is_whole and hit.passage.speaker]
        turns = best(spoken, count=sizes.turns_of_given, greatest_gap=math.inf).kept
        others = best(admitted(claim, found), count=counts[1], greatest_gap=sizes.greatest_gap)
        unreliable = admitted(claim, given + found, unreliable=True) if is_whole else []
        return _Search(
            stored,
            admitted(claim, found),
            [replace(ranked, is_given=True) for ranked in own.kept] + others.kept,
            [replace(ranked, is_given=True) for ranked in turns],
            best(unreliable, count=UNRELIABLE_SHOWN, greatest_gap=math.inf).kept,
            own.foreign | others.foreign,
            own.passed_over | others.passed_over,
        )


class _Search(NamedTuple):
    """One statement's search: what the library offered, what is kept, and what is set aside."""

    stored: list[Candidate]
    found: list[Candidate]
    kept: list[RankedPassage]
    turns: list[RankedPassage]
    unreliable: list[RankedPassage]
    foreign: set[str]
    passed_over: set[PassedOver]

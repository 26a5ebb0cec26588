"""Gathers the candidates for a query: from the claim's own evidence, the library and the web."""

from collections.abc import Sequence
from dataclasses import replace

from engine.domain.documents import Document, Passage
from engine.domain.evidence import Candidate, Query
from engine.domain.protocols import Embedder, Library
from engine.language.passages import split_document
from engine.language.words import coverage, stems
from engine.models.embedding import embed_passages, searched_text

# Of the pages fetched for a claim, this many passages are embedded: those with most of its words.
FETCHED_PASSAGES = 100
SOURCE_PASSAGES = 10
DEEPER, DEEPEST = 4, 1000


def embedded(passages: Sequence[Passage], embedder: Embedder) -> list[Candidate]:
    """Passages that are in no index, as candidates."""
    return list(map(Candidate, passages, embed_passages(passages, embedder))) if passages else []


def from_library(library: Library | None, query: Query, count: int) -> list[Candidate]:
    """The library's best passages. It is searched deeper while most of them have a caveat."""
    found, depth = list[Candidate](), count
    while library and depth <= max(count, DEEPEST):
        known, found = len(found), library.search(query, depth)
        usable = sum(not candidate.passage.caveat for candidate in found)
        if usable >= min(count, len(found) / 2) or len(found) == known:
            break
        depth *= DEEPER
    return found


def with_sources(
    found: Sequence[Candidate], library: Library | None, query: Query, sources: tuple[str, ...]
) -> list[Candidate]:
    """The candidates, and the best of a story's own sources, which a large library would bury."""
    if all(candidate.passage.source.id in sources for candidate in found):
        return list(found)
    known = {candidate.passage for candidate in found}
    own = from_library(library, replace(query, documents=sources), SOURCE_PASSAGES)
    # Their keywords were scored against each other, and not against the library's best.
    return [*found, *(replace(hit, keyword=0.0) for hit in own if hit.passage not in known)]


def from_pages(pages: Sequence[Document], wanted: str, embedder: Embedder) -> list[Candidate]:
    """The passages of fetched pages that have most of the wanted words, the rarer the better."""
    passages = [passage for page in pages for passage in split_document(page)]
    sought = stems(wanted)
    holds = [sought & stems(passage.headed_text) for passage in passages]
    rarity = {stem: sum(stem in held for held in holds) ** -0.3 for stem in set().union(*holds)}
    worth = [sum(rarity[stem] for stem in sorted(held)) for held in holds]
    best = sorted(range(len(passages)), key=lambda place: -worth[place])[:FETCHED_PASSAGES]
    return embedded([passages[place] for place in best], embedder)


def scored(candidates: Sequence[Candidate], query: Query) -> list[Candidate]:
    """The candidates with the share of the query's words that each has."""
    return [
        replace(candidate, keyword=coverage(query.text, searched_text(candidate.passage)))
        for candidate in candidates
    ]

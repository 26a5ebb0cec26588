"""Describes a claim's candidate queries in numbers, for the ranker."""

import math
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from engine.domain.vectors import Matrix
from engine.language.table_claims import Span, overlaps
from engine.language.table_cues import BASES, CUE_KINDS, bases_of
from engine.models.table_reader import ROLE_PLACES, WORD_PLACES, Described
from engine.tables.phrases import member_kind
from engine.tables.query_tags import TAGS, role_of, roles_in, tags_of
from engine.tables.search import Result, TableSearch

ROLES_A_QUERY = 32
TAG_PLACES = {tag: place for place, tag in enumerate(TAGS)}


def describe(results: Sequence[Result]) -> Described:
    """The features of a claim's candidates, which may be of several tables."""
    first, count = results[0].search, len(results)
    claim, masked = first.claim, _masked(first)
    pairs = [*pairwise([*masked, "end"])]
    places = [(_place(one, WORD_PLACES), _place(f"{one} {two}", WORD_PLACES)) for one, two in pairs]
    flags = [
        (
            word.is_name,
            word.is_plain,
            mask in ("figure", "period"),
            mask == "place",
            *(kind in word.cues for kind in CUE_KINDS),
        )
        for word, mask in zip(claim.words, masked, strict=True)
    ]
    linked, tags = np.zeros((count, len(masked)), np.float32), np.zeros((count, len(TAGS)), bool)
    roles, measured = np.zeros((count, ROLES_A_QUERY), np.int16), []
    for row, result in enumerate(results):
        for link in result.query.links:
            for n, strength in link.words.items():
                linked[row, n] = max(linked[row, n], strength)
        tags[row, [TAG_PLACES[tag] for tag in tags_of(result)]] = True
        beside = [*roles_in(result, masked)][:ROLES_A_QUERY]
        roles[row, : len(beside)] = [_place(role, ROLE_PLACES) for role in beside]
        measured.append(_measured(result, linked[row]))
    known = np.stack([result.search.words.known for result in results])
    arrays = np.array(places, np.int32), np.array(flags, np.float32), linked, known, tags
    return Described(first.words.vectors, *arrays, np.array(measured, np.float32), roles)


@lru_cache(200_000)
def _place(text: str, places: int) -> int:
    return 1 + zlib.crc32(text.encode()) % (places - 1)


def _masked(search: TableSearch) -> list[str]:
    """The words' stems, with one word for all figures, one for all periods and one for places."""
    claim = search.claim
    masked = ["name" if word.is_name else word.stem for word in claim.words]
    spans: dict[str, Sequence[Span]] = {
        "figure": claim.figures,
        "period": claim.periods,
        "place": claim.places,
    }
    for mask, found in spans.items():
        for n in claim.words_of(*found):
            masked[n] = mask
    return masked


def _polarity(result: Result, linked: Matrix) -> tuple[float, float]:
    """Whether the query goes the way of the claim's first word of direction, and of its last."""
    claim, quantity = result.search.claim, result.query.quantity
    sign = {"up": 1, "down": -1}.get(result.query.direction, 0)
    if quantity.is_a_change and quantity.against:
        earlier, later = (side.of_kind("time")[0].place for side in (quantity.against, quantity.of))
        # "Higher in 2010 than in 2020" is a fall.
        if earlier >= 0 and any(
            "than" in word.cues for word in claim.words[earlier : max(0, later)]
        ):
            sign = -sign
    signs = [way for n, way in claim.directions if linked[n] < 1] or [0]
    return sign * signs[0], sign * signs[-1]


def _measured(result: Result, linked: Matrix) -> list[float]:
    """How well the query's links and figures fit. It is not told whether the table agrees."""
    search, query, outcome, scope = result.search, result.query, result.outcome, result.scope
    facts, matches, links = search.facts, outcome.matches.values(), query.links
    labels, measure = scope.labels or scope.measures, scope.measures[0]
    distance = max((found.distance for found in matches), default=math.inf)
    said = [link for link in links if link.words]
    other = [link.place for link in said if role_of(link, query) == "other"]
    own = [link.place for link in said if role_of(link, query) in ("own", "subject")]
    return [
        *_left_over(result, linked),
        *_polarity(result, linked),
        *_bases(result),
        *(scope.score / 3, scope.score - search.scopes[0].score, search.coverage),
        *(len(scope.labels) / 2, sum(link.gain for link in scope.labels) / 2),
        min(link.precision for link in labels),
        sum(link.precision for link in labels) / len(labels),
        min(max(link.words.values(), default=0) for link in labels),
        any(link.is_a_total for link in scope.labels),
        any(link.origin == "place" for link in scope.labels),
        measure.precision if measure.origin == "named" and facts.measures.count > 1 else 0,
        *(measure.gain, max(measure.words.values(), default=0)),
        *(min(measure.codes) == 0, min(measure.codes) in facts.measures.usual),
        *(facts.measures.count == 1, facts.is_list, facts.is_usual, search.names_its_dates),
        *(math.exp(-distance * sharpness) for sharpness in (0.25, 1, 30)),
        min((found.unit_fit for found in matches), default=0),
        any(found.assumed for found in matches),
        bool(own and other) and own[0] < other[0],
        bool(own) and own[0] == min(link.place for link in said),
        search.words.names(member_kind(query.axis)) if query.axis else 0,
        bool(query.subject and query.subject.dimension is facts.named_by),
        *(math.log1p(len(outcome.members)) / 4, outcome.gap is not None),
    ]


def _left_over(result: Result, linked: Matrix) -> Iterator[int]:
    """How many of the claim's figures, periods, places, ranks and lapses the query leaves out."""
    claim = result.search.claim
    used: list[Span] = [*result.query.figures.values(), result.query.rank]
    explained = np.maximum(linked, result.search.words.known)
    for spans in (claim.figures, claim.periods, claim.places, claim.ranks, claim.lapses):
        unused = (span for span in spans if not overlaps(span, used))
        yield sum(explained[claim.words_of(span)].max(initial=0) < 0.75 for span in unused)


def _bases(result: Result) -> list[bool]:
    """Whether the claim and the labels agree on counting in real terms, as a rate, and so on."""
    quantity = result.query.quantity
    asked = bases_of(result.search.claim.text)
    has = bases_of(" ".join(link.name for link in result.query.links if not link.period))
    is_a_rate = bool(has & {"rate", "each"}) or quantity.operation == "share"
    return [
        *(basis in has & asked for basis in BASES),
        *(basis in has - asked for basis in BASES),
        ("nominal" in asked and "real" in has) or "real" in asked - has,
        bool(asked & {"rate", "each"}) and not is_a_rate,
        quantity.of.is_a_count and "money" in asked,
    ]

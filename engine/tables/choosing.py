"""Chooses among a claim's queries: the ranker offers a few, and the text verifier reads them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from engine.domain.protocols import Encoder, Entailment
from engine.domain.vectors import Matrix
from engine.models.table_reader import TableReader, with_none
from engine.tables.features import describe
from engine.tables.gaps import ON_THE_SUBJECT
from engine.tables.search import Result
from engine.tables.statements import as_claimed

# Two are read at a time, while none is plainly meant and the ranker gives the next a chance.
READ_AT_ONCE, MOST_READ, LEAST_CHANCE, PLAINLY_MEANT = 2, 4, 0.01, 0.8
# Whatever the ranker says, a claim does not mean a sentence that the model finds this unlike it.
LEAST_ENTAILED = 0.08
EXACT = 1e-3


class Offer(NamedTuple):
    """A query with its sentence, and the ranker's chance of it, of its side, and of none."""

    result: Result
    sentence: str
    chances: tuple[float, float, float]


class ReadQuery(NamedTuple):
    """A query that was read, with all that the judge weighs."""

    result: Result
    features: Matrix


class Weighed(NamedTuple):
    """A query, and the chance that the claim means it."""

    result: Result
    chance: float


def read_queries(
    results: Sequence[Result], reader: TableReader, verifier: Encoder
) -> list[ReadQuery]:
    """The ranker's best queries, each read as if the claim were right."""
    waiting, read = _offers(results, reader), list[tuple[Offer, Entailment]]()
    while waiting and all(found.chances[0] < PLAINLY_MEANT for _, found in read):
        now, waiting = waiting[:READ_AT_ONCE], waiting[READ_AT_ONCE:]
        pairs = [(offer.sentence, offer.result.search.claim.text) for offer in now]
        read += zip(now, verifier.read(pairs), strict=True)
    return [
        ReadQuery(offer.result, np.array([*_features(offer, found)], np.float32))
        for offer, found in read
        if found.chances[0] >= LEAST_ENTAILED
    ]


@torch.no_grad()
def weigh(read: Sequence[ReadQuery], reader: TableReader) -> list[Weighed]:
    """Each query's chance. What is left is the chance that the claim means none of them."""
    if not read:
        return []
    logits = reader.judge(torch.from_numpy(np.stack([query.features for query in read])))
    chances = with_none(logits[:, 0]).exp().tolist()
    return [Weighed(query.result, chance) for query, chance in zip(read, chances, strict=False)]


@torch.no_grad()
def _offers(results: Sequence[Result], reader: TableReader) -> list[Offer]:
    """In a table on the claim's subject, the best is read however much the ranker doubts it."""
    if not results:
        return []
    *chances, none = with_none(reader.ranker(describe(results))).exp().tolist()
    sides = dict.fromkeys((True, False, None), 0.0)
    for result, chance in zip(results, chances, strict=True):
        sides[result.outcome.agrees] += chance
    offers: dict[str, Offer] = {}
    for n in np.argsort(chances)[::-1][: 2 * MOST_READ]:
        result, chance = results[n], chances[n]
        if chance >= LEAST_CHANCE or (not offers and result.search.coverage >= ON_THE_SUBJECT):
            sentence, known = as_claimed(result), (chance, none, sides[result.outcome.agrees])
            offers.setdefault(sentence, Offer(result, sentence, known))
    return list(offers.values())[:MOST_READ]


def _features(offer: Offer, read: Entailment) -> Iterator[float]:
    search, query, outcome = offer.result.search, offer.result.query, offer.result.outcome
    matches = outcome.matches.values()
    yield from np.log(np.array([*offer.chances, *read.chances]) + 1e-3) / 3
    yield from (*offer.chances, *read.chances[:2], search.coverage)
    yield from (outcome.agrees is True, outcome.agrees is True and bool(matches), bool(outcome.gap))
    yield from (bool(query.axis), query.test == "row", query.quantity.of.is_a_count)
    yield min((found.unit_fit for found in matches), default=0)
    yield min((link.precision for link in offer.result.scope.labels), default=1)
    yield any(found.agrees and found.distance < EXACT for found in matches)
    yield min(2, max((found.distance for found in matches), default=0)) / 2
    yield len(search.claim.figures) > len(query.figures)
    yield from _left_over(offer.result)


def _left_over(result: Result) -> tuple[float, float, float]:
    """How many of the claim's names, other words and periods the query does not account for."""
    claim, known = result.search.claim, result.search.words.known
    said = {n for link in result.query.links for n in link.words} | {*np.flatnonzero(known > 0.3)}
    periods = sum(said.isdisjoint(claim.words_of(period)) for period in claim.periods)
    said.update(claim.words_of(*claim.figures, *claim.periods))
    words = (word for n, word in enumerate(claim.words) if n not in said)
    left = [word for word in words if not (word.is_plain or word.cues)]
    return min(2, sum(word.is_name for word in left)), min(2, len(left) / 3), min(1, periods)

"""Trains the ranker of table queries, from claims whose right query is known only by its result."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from engine.domain.progress import Report
from engine.domain.protocols import Embedder
from engine.models.table_reader import Described, QueryRanker, with_none
from engine.tables.features import describe
from engine.tables.search import Result, candidate_results, nearest_tables
from training.data.document_sets import DocumentClaims
from training.data.examples import Example
from training.loop import fit
from training.table_targets import right_queries

EPOCHS, BATCH, RATE = 5, 16, 6e-3
# So many of the claims are also put to another document, where they mean no query at all.
ELSEWHERE = 0.25


class RankingExample(NamedTuple):
    """A claim's candidates, and which are right. The last of `is_right` is for taking none."""

    described: Described
    is_right: Tensor


def results_for(example: Example, item: DocumentClaims, vectors: Embedder) -> list[Result]:
    """A claim's candidate queries in a document's tables."""
    return candidate_results(nearest_tables(example.claim.text, item.tables, vectors))


def ranking_examples(
    items: Sequence[DocumentClaims], vectors: Embedder, report: Report, seed: int
) -> Iterator[RankingExample]:
    """The claims for which a right answer is among the candidates."""
    chooser = random.Random(seed)
    for number, item in enumerate(items, start=1):
        for example in item.examples:
            if results := results_for(example, item, vectors):
                is_right = right_queries(results, described := describe(results), example)
                if is_right.any():
                    yield RankingExample(described, torch.from_numpy(is_right))
            other = chooser.choice(items) if chooser.random() < ELSEWHERE else item
            if other is not item and (results := results_for(example, other, vectors)):
                is_last = torch.arange(len(results) + 1) == len(results)
                yield RankingExample(describe(results), is_last)
        report("Listing the table queries", number, len(items))


def train_ranker(
    examples: Sequence[RankingExample], checkpoint: Path, report: Report, seed: int
) -> QueryRanker:
    """Raises the chance of each claim's right candidates, taken together."""
    torch.manual_seed(seed)
    ranker, chooser = QueryRanker(), random.Random(seed)
    order = [example for _ in range(EPOCHS) for example in chooser.sample(examples, len(examples))]
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]

    def loss_of(batch: Sequence[RankingExample]) -> Tensor:
        chances = (with_none(ranker(described))[is_right] for described, is_right in batch)
        return -torch.stack([right.logsumexp(0) for right in chances]).mean()

    fit(ranker, batches, loss_of, rate=RATE, checkpoint=checkpoint, report=report, seed=seed)
    return ranker.eval()

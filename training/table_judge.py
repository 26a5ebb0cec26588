"""Fits the judge that weighs the table ranker's chances with the text verifier's readings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engine.domain.progress import Report
from engine.models.table_reader import TableReader
from engine.tables.choosing import ReadQuery, read_queries
from engine.tables.features import describe
from engine.verify.tables import TableVerifier
from training.data.document_sets import DocumentClaims
from training.data.examples import Example
from training.table_ranker import results_for
from training.table_targets import right_queries

STEPS, RATE, PENALTY = 400, 0.08, 1e-3


class JudgingExample(NamedTuple):
    """The features of the queries that were read, which of them are right, and whether none is."""

    features: Tensor
    is_right: Tensor
    none_is_right: bool


def judging_examples(
    items: Sequence[DocumentClaims], verifier: TableVerifier, report: Report
) -> Iterator[JudgingExample]:
    """Each claim's queries, as a check would offer and read them.

    Without a working, a right query cannot be told from a lucky one, so such claims are left out.
    """
    for number, item in enumerate(items, start=1):
        for example in (example for example in item.examples if example.working):
            results = results_for(example, item, verifier.word_vectors)
            if read := read_queries(results, verifier.reader, verifier.verifier):
                yield judging_example(read, example)
        report("Reading the table queries", number, len(items))


def judging_example(read: Sequence[ReadQuery], example: Example) -> JudgingExample:
    """A query that gives the label by chance is wrong, so that the judge learns not to guess."""
    results = [query.result for query in read]
    *is_right, none_is_right = right_queries(results, describe(results), example)
    is_sound = any(is_right) and not none_is_right
    features = torch.from_numpy(np.stack([query.features for query in read]))
    return JudgingExample(features, torch.tensor(np.array(is_right)), not is_sound)


def train_judge(reader: TableReader, examples: Sequence[JudgingExample]) -> None:
    """Fits the reader's judge in place. With no example, it means no query."""
    judge = reader.judge
    torch.nn.init.zeros_(judge.weight)
    torch.nn.init.constant_(judge.bias, -2.0)
    if not examples:
        return
    features = pad_sequence([example.features for example in examples], batch_first=True)
    is_read, is_right = (
        torch.cat([pad_sequence(rows, batch_first=True), torch.tensor(last)[:, None]], 1)
        for rows, last in (
            ([torch.ones_like(item.is_right) for item in examples], [True] * len(examples)),
            ([item.is_right for item in examples], [item.none_is_right for item in examples]),
        )
    )
    optimiser = torch.optim.Adam(judge.parameters(), RATE)
    for _ in range(STEPS):
        logits = torch.nn.functional.pad(judge(features)[..., 0], (0, 1))
        chances = logits.masked_fill(~is_read, -1e4).log_softmax(1)
        loss = -chances.masked_fill(~is_right, -1e4).logsumexp(1).mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss + PENALTY * judge.weight.square().sum())
        optimiser.step()

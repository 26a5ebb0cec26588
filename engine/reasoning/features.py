"""Turns the readings of the evidence into the graph that both reasoners take."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.reasoning.case import Case, Reading
from engine.reasoning.summary import SUMMARY_WIDTH, Summaries
from engine.text.quotes import missing_quotations
from engine.text.words import coverage, is_negated, name_stems, stems
from engine.values.quantities import find_values
from engine.values.value import Value

READING_FEATURES, PASSAGE_FEATURES, PART_FEATURES = 23, 7, 4
IS_PHOTO = 1
AFTER_AN_ARTICLE = re.compile(r"\b(?:the|a|an) $", re.I)
HEDGED = re.compile(r"\b(?:may|might|could|can|suggests?|likely|possibl[ey])\b", re.I)


class Graph(Data):  # type: ignore[misc]
    """One claim, its parts and its evidence. A reading is the edge from evidence to a part.

    Evidence is each kept passage, and one more node for the passages read together.
    """

    def __inc__(self, key: str, value: Tensor, *args: object, **options: object) -> int:
        if key in ("reading_part", "part_links"):
            return len(self.part_x)
        if key in ("reading_evidence", "evidence_links"):
            return len(self.evidence_x)
        return int(key in ("part_claim", "evidence_claim", "reading_claim"))

    def __cat_dim__(self, key: str, value: Tensor, *args: object, **options: object) -> int:
        return 1 if key.endswith("_links") else 0


def build_graph(case: Case, summaries: Summaries) -> Graph:
    nodes, replaced, replacing = case.nodes, case.replaced(), case.replacing()
    origins = {reading.passages: reading.origin for reading in case.readings}
    evidence_x = [
        [
            len(passages) > 1,
            origins[passages] == "photo",
            origins[passages] == "dates",
            any(passage in replaced for passage in passages),
            any(passage in replacing for passage in passages),
            len({passage.document.id for passage in passages}) > 1,
            math.log1p(sum(len(passage.text.split()) for passage in passages)) / 4,
        ]
        for passages in nodes
    ]
    part_x = [
        [number == 0, len(case.parts) > 1, is_negated(text), bool(HEDGED.search(text))]
        for number, text in enumerate(part.statement for part in case.parts)
    ]
    return assemble(
        topic=summaries.topic(torch.tensor(case.topic))[None],
        part_x=torch.tensor(part_x, dtype=torch.float32),
        evidence_x=torch.tensor(evidence_x, dtype=torch.float32),
        reading_x=torch.tensor([_describe(one) for one in case.readings], dtype=torch.float32),
        reading_token=torch.stack([_token(reading, summaries) for reading in case.readings]),
        reading_part=torch.tensor([reading.part for reading in case.readings]),
        reading_evidence=torch.tensor([nodes.index(one.passages) for one in case.readings]),
    )


def assemble(**tensors: Tensor) -> Graph:
    parts, evidence, readings = (len(tensors[f"{of}_x"]) for of in ("part", "evidence", "reading"))
    return Graph(
        **tensors,
        num_nodes=parts + evidence,
        reading_claim=torch.zeros(readings, dtype=torch.long),
        part_claim=torch.zeros(parts, dtype=torch.long),
        evidence_claim=torch.zeros(evidence, dtype=torch.long),
        part_links=_fully_connected(parts),
        evidence_links=_fully_connected(evidence),
    )


def _token(reading: Reading, summaries: Summaries) -> Tensor:
    if reading.token is None:
        return torch.zeros(SUMMARY_WIDTH)
    token = torch.tensor(reading.token)
    return summaries.token(token) if reading.origin == "text" else token


@cache
def _fully_connected(count: int) -> Tensor:
    return torch.tensor(list(permutations(range(count), 2)), dtype=torch.long).reshape(-1, 2).T


def _counts_within_a_period(statement: str, values: Sequence[Value]) -> bool:
    """As "sold 90 cars in 2021" does, and "the 90 m tower opened in 2021" does not."""
    periods = [value for value in values if value.kind == "date" and not value.is_bound]
    figures = [value for value in values if value.kind != "date"]
    return len(periods) == 1 and any(
        not AFTER_AN_ARTICLE.search(statement[: one.start]) for one in figures
    )


def _describe(reading: Reading) -> Sequence[float]:
    """The reasoner adds the logarithms of the three chances."""
    if reading.origin != "text":
        return [*reading.chances, reading.part == 0, *[0.0] * (READING_FEATURES - 7)]
    statement, premise = reading.pair.statement, reading.pair.premise
    evidence = " ".join(passage.headed_text for passage in reading.passages)
    comparisons, names = reading.pair.comparisons, name_stems(statement)
    values = [value for value in find_values(statement) if value.kind != "day"]
    found = [value for value in find_values(premise) if value.kind == "date"]
    dates = [value for value in values if value.kind == "date"]
    is_other_date = any(found and not any(date.judge(one) for one in found) for date in dates)
    return [
        *reading.chances,
        reading.part == 0,
        reading.is_joint,
        reading.sees_all,
        (reading.likeness - 0.85) * 15,
        max(-3.0, reading.lag * 15),
        coverage(statement, evidence),
        len(names - stems(evidence)) / max(1, len(names)),
        min(3, len(stems(statement) - stems(evidence)) / 4),
        is_negated(statement) != is_negated(evidence),
        any(one.agrees for one in comparisons),
        any(one.agrees and not one.is_literal for one in comparisons),
        any(one.agrees is False for one in comparisons),
        len(values) > len(comparisons),
        any(date.judge(other) for date in dates for other in found),
        is_other_date,
        is_other_date and _counts_within_a_period(statement, values),
        bool(missing_quotations(statement, evidence)),
    ]

"""Turns the readings of the evidence into the graph that both reasoners take."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import permutations

import torch
from torch import Tensor
from torch_geometric.data import Data

from engine.domain.readings import Case, Context, Reading
from engine.language.cues import HEDGED
from engine.language.queries import is_question
from engine.language.quotes import unfound_quotations
from engine.language.words import is_negated
from engine.models.weights import SUMMARY_WIDTH
from engine.reason.projections import PcaProjections
from engine.reason.replacement import replacements

READING_FEATURES, PASSAGE_FEATURES, PART_FEATURES = 23, 7, 4
CONTEXT_FEATURES, IS_ARITHMETIC = len(Context()), Context._fields.index("is_arithmetic")
IS_JOINT, IS_PHOTO, IS_COMPUTED, IS_REPLACED = range(4)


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


def build_graph(case: Case, projections: PcaProjections) -> Graph:
    """The graph of a case that has edges. `claim_x` and `evidence_document` are for the vetoes."""
    nodes, pairs, claim = case.nodes, list(replacements(case)), case.statements[0]
    kinds = {reading.passages: reading.kind for reading in case.edges}
    evidence_x = [
        [
            len(passages) > 1,
            kinds[passages] == "photo",
            kinds[passages] == "computed",
            any(earlier in passages for earlier, _ in pairs),
            any(later in passages for _, later in pairs),
            len({passage.source.id for passage in passages}) > 1,
            math.log1p(sum(len(passage.text.split()) for passage in passages)) / 4,
        ]
        for passages in nodes
    ]
    part_x = [
        [number == 0, len(case.statements) > 1, is_negated(text), bool(HEDGED.search(text))]
        for number, text in enumerate(case.statements)
    ]
    documents = [node[0].source.id for node in nodes]
    of_a_picture = any(item.kind.startswith("picture") for node in nodes for item in node)
    asks = is_question(claim, of_a_picture=of_a_picture)
    misquoted = unfound_quotations(claim, nodes)
    return _assemble(
        topic=projections.topic(torch.tensor(case.topic))[None],
        claim_x=torch.tensor([[asks, bool(misquoted)]], dtype=torch.float32),
        part_x=torch.tensor(part_x, dtype=torch.float32),
        evidence_x=torch.tensor(evidence_x, dtype=torch.float32),
        evidence_document=torch.tensor([documents.index(doc_id) for doc_id in documents]),
        reading_x=torch.tensor([_describe(edge, case) for edge in case.edges], dtype=torch.float32),
        reading_context=torch.tensor([edge.context for edge in case.edges], dtype=torch.float32),
        reading_token=torch.stack([_token(reading, projections) for reading in case.edges]),
        reading_part=torch.tensor([reading.part for reading in case.edges]),
        reading_evidence=torch.tensor([nodes.index(reading.passages) for reading in case.edges]),
    )


def _assemble(**tensors: Tensor) -> Graph:
    """The graph with these features, and the links that follow from their sizes."""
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


def _token(reading: Reading, projections: PcaProjections) -> Tensor:
    if reading.token is None:
        return torch.zeros(SUMMARY_WIDTH)
    token = torch.tensor(reading.token)
    return projections.token(token) if reading.kind == "text" else token


@cache
def _fully_connected(count: int) -> Tensor:
    return torch.tensor(list(permutations(range(count), 2)), dtype=torch.long).reshape(-1, 2).T


def _describe(reading: Reading, case: Case) -> Sequence[float]:
    """The reasoner adds the logarithms of the three chances."""
    figures = case.figures.get((reading.part, reading.passages))
    known = [
        *reading.chances,
        reading.part == 0,
        *reading.features,
        *(figures.features if figures else ()),
    ]
    return [*known, *[0.0] * (READING_FEATURES - 3 - len(known))]

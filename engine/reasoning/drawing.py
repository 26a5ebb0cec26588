"""The graph as the reasoner weighed it, in the form that the trail keeps."""

from collections.abc import Mapping
from itertools import permutations

from engine.reasoning.case import Case
from engine.reasoning.panel import Opinion
from engine.result import Drawing, Edge, Link
from engine.types import STANCES, Passage


def draw(case: Case, opinion: Opinion, ids: Mapping[Passage, str]) -> Drawing:
    """VIB has no attention on readings, so there an edge is as heavy as its stance is plain."""
    nodes = case.nodes
    top = float(opinion.attention.max())
    weights = opinion.attention / top if top else 1 - opinion.stances[:, 2]
    between = dict(zip(permutations(range(len(nodes)), 2), opinion.links.tolist(), strict=True))
    return Drawing(
        statements=tuple(part.statement for part in case.parts),
        nodes=tuple(tuple(ids[passage] for passage in node) for node in nodes),
        edges=tuple(
            Edge(
                part=reading.part,
                node=nodes.index(reading.passages),
                stance=STANCES[chances.argmax()],
                weight=round(float(weight), 3),
            )
            for reading, chances, weight in zip(
                case.readings, opinion.stances, weights, strict=True
            )
        ),
        links=tuple(
            Link(nodes=(one, other), weight=round(both, 3))
            for (one, other), weight in between.items()
            if one < other and (both := (weight + between[other, one]) / 2) > 0.01
        ),
    )

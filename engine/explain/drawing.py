"""The graph as the reasoner weighed it, in the form that the trail keeps."""

from collections.abc import Mapping
from itertools import permutations

from engine.domain.computed import is_gap
from engine.domain.documents import Passage
from engine.domain.drawing import Drawing, Edge, Link
from engine.domain.readings import Case, Opinion
from engine.domain.verdicts import STANCES


def draw(case: Case, opinion: Opinion, ids: Mapping[Passage, str]) -> Drawing:
    """The graph with the weight of each edge.

    VIB has no attention on readings, so there an edge is as heavy as its stance is plain.
    """
    nodes = case.nodes
    top = float(opinion.attention.max())
    weights = opinion.attention / top if top else 1 - opinion.stances[:, 2]
    between = dict(zip(permutations(range(len(nodes)), 2), opinion.links.tolist(), strict=True))
    return Drawing(
        statements=tuple(case.statements),
        nodes=tuple(
            tuple(ids[passage] for passage in node if not is_gap(passage)) for node in nodes
        ),
        edges=tuple(
            Edge(
                part=reading.part,
                node=nodes.index(reading.passages),
                stance=STANCES[chances.argmax()],
                weight=round(float(weight), 3),
            )
            for reading, chances, weight in zip(case.edges, opinion.stances, weights, strict=True)
        ),
        links=tuple(
            Link(nodes=(first, second), weight=round(both, 3))
            for (first, second), weight in between.items()
            if first < second and (both := (weight + between[second, first]) / 2) > 0.01
        ),
    )

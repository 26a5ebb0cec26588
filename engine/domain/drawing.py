"""The graph that the reasoner used, as a result keeps it."""

from engine.domain.frozen import Frozen
from engine.domain.verdicts import Stance


class Edge(Frozen):
    """One reading: a part, by its place in `statements`, beside a node, by its place in `nodes`."""

    part: int
    node: int
    stance: Stance
    weight: float


class Link(Frozen):
    """How much the reasoner let two pieces of evidence bear on each other."""

    nodes: tuple[int, int]
    weight: float


class Drawing(Frozen):
    """The graph that the reasoner used. A node holds the ids of the evidence read in it.

    The node of a gap holds none.
    """

    statements: tuple[str, ...] = ()
    nodes: tuple[tuple[str, ...], ...] = ()
    edges: tuple[Edge, ...] = ()
    links: tuple[Link, ...] = ()

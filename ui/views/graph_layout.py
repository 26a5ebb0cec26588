"""Lays a trail's graph out in three columns: the claim, its parts, and the evidence."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from engine.domain.result import Result
from engine.domain.trail_evidence import Evidence

ROW, HEIGHT = 62, 48
# Each column's left edge, its width, and the letters that fit on a line of it.
CLAIM, PARTS, EVIDENCE = (2, 70, 9), (110, 190, 26), (400, 230, 32)


@dataclass(frozen=True)
class Node:
    """A box. `tone` is its verdict or stance, and `anchor` names the text that it links to."""

    x: int
    y: float
    width: int
    lines: list[str]
    tone: str
    anchor: str = ""

    @property
    def middle(self) -> float:
        """The height at which lines meet the box."""
        return self.y + HEIGHT / 2


@dataclass(frozen=True)
class Stroke:
    """A line between boxes, as an SVG path."""

    path: str
    tone: str
    width: float
    label: str


@dataclass(frozen=True)
class Layout:
    """All that the template needs to draw a graph."""

    height: int
    nodes: list[Node]
    strokes: list[Stroke]


def lay_out(result: Result) -> Layout:
    """Places the boxes and lines of a result's graph."""
    graph, by_id = result.graph, {quote.id: quote for quote in result.evidence}
    height = ROW * max(len(graph.statements), len(graph.nodes))
    verdicts = {part.statement: part.verdict.value for part in result.parts}

    def column(place: tuple[int, int, int], entries: list[tuple[str, str, str]]) -> Iterator[Node]:
        left, width, letters = place
        for row, (text, tone, anchor) in enumerate(entries):
            lines = textwrap.wrap(text, letters, max_lines=2, placeholder="…")
            top = height / len(entries) * (row + 0.5) - HEIGHT / 2
            yield Node(left, top, width, lines, tone, anchor)

    (claim,) = column(CLAIM, [("Claim", result.verdict.value, "")])
    statements = [("The whole claim", result.verdict.value, "part-0")]
    for number, text in enumerate(graph.statements[1:], start=1):
        statements.append((text, verdicts.get(text, "neutral"), f"part-{number}"))
    quotes = [
        (*_named([by_id[quote_id] for quote_id in ids]), f"node-{number}" if ids else "")
        for number, ids in enumerate(graph.nodes)
    ]
    parts, evidence = list(column(PARTS, statements)), list(column(EVIDENCE, quotes))
    strokes = [Stroke(_curve(claim, part), "plain", 1, "a part of the claim") for part in parts]
    for edge in graph.edges:
        path, stance = _curve(parts[edge.part], evidence[edge.node]), edge.stance.value
        label = f"{stance}, weight {edge.weight:.2f}"
        strokes.append(Stroke(path, stance, 1 + 4 * edge.weight, label))
    right = EVIDENCE[0] + EVIDENCE[1]
    for link in graph.links:
        top, bottom = (evidence[node].middle for node in link.nodes)
        bulge = right + 15 + 55 * (bottom - top) / height
        path = f"M{right},{top} C{bulge},{top} {bulge},{bottom} {right},{bottom}"
        strokes.append(Stroke(path, "plain", 0.3 + 3 * link.weight, f"weight {link.weight:.2f}"))
    return Layout(height, [claim, *parts, *evidence], strokes)


def _named(items: list[Evidence]) -> tuple[str, str]:
    """The words and the tone of the node in which this evidence was read."""
    if not items:
        return "A source that lacks the figures", "neutral"
    if len(items) > 1:
        return f"Read together: {', '.join(item.id for item in items)}", "neutral"
    (item,) = items
    name = f"{item.id}, worked out" if item.is_computed else item.id
    return f"{name}: {item.text}", item.stance.value


def _curve(left: Node, right: Node) -> str:
    start, middle = left.x + left.width, (left.x + left.width + right.x) / 2
    bends = f"{middle},{left.middle} {middle},{right.middle}"
    return f"M{start},{left.middle} C{bends} {right.x},{right.middle}"

"""Lays a trail's graph out in three columns: the claim, its parts, and the evidence."""

import textwrap
from dataclasses import dataclass

from engine.result import Result

ROW, HEIGHT = 62, 48
# Each column's left edge, its width, and the letters that fit on a line of it.
CLAIM, PARTS, EVIDENCE = (2, 70, 9), (110, 190, 26), (400, 230, 32)


@dataclass(frozen=True)
class Node:
    x: int
    y: float
    width: int
    lines: list[str]
    tone: str
    anchor: str = ""

    @property
    def middle(self) -> float:
        return self.y + HEIGHT / 2


@dataclass(frozen=True)
class Stroke:
    path: str
    tone: str
    width: float
    label: str


@dataclass(frozen=True)
class Sketch:
    height: int
    nodes: list[Node]
    strokes: list[Stroke]


def sketch(result: Result) -> Sketch:
    graph, by_id = result.graph, {one.id: one for one in result.evidence}
    height = ROW * max(len(graph.statements), len(graph.nodes))
    verdicts = {part.statement: part.verdict.value for part in result.parts}

    def column(place: tuple[int, int, int], entries: list[tuple[str, str, str]]) -> list[Node]:
        step = height / len(entries)
        return [
            Node(
                place[0],
                step * (n + 0.5) - HEIGHT / 2,
                place[1],
                _lines(text, place[2]),
                tone,
                anchor,
            )
            for n, (text, tone, anchor) in enumerate(entries)
        ]

    (claim,) = column(CLAIM, [("Claim", result.verdict.value, "")])
    whole = [("The whole claim", result.verdict.value, "part-0")]
    split = [
        (text, verdicts.get(text, "neutral"), f"part-{n}")
        for n, text in enumerate(graph.statements)
        if n
    ]
    parts = column(PARTS, whole + split)
    evidence = column(
        EVIDENCE,
        [
            (f"{ids[0]}: {by_id[ids[0]].text}", by_id[ids[0]].stance.value, f"node-{n}")
            if len(ids) == 1
            else (f"Read together: {', '.join(ids)}", "neutral", f"node-{n}")
            for n, ids in enumerate(graph.nodes)
        ],
    )
    strokes = [Stroke(_curve(claim, part), "plain", 1, "a part of the claim") for part in parts]
    strokes += [
        Stroke(
            _curve(parts[edge.part], evidence[edge.node]),
            edge.stance.value,
            1 + 4 * edge.weight,
            f"{edge.stance.value}, weight {edge.weight:.2f}",
        )
        for edge in graph.edges
    ]
    right = EVIDENCE[0] + EVIDENCE[1]
    for link in graph.links:
        top, bottom = (evidence[node].middle for node in link.nodes)
        bulge = right + 15 + 55 * (bottom - top) / height
        path = f"M{right},{top} C{bulge},{top} {bulge},{bottom} {right},{bottom}"
        strokes.append(Stroke(path, "plain", 0.3 + 3 * link.weight, f"weight {link.weight:.2f}"))
    return Sketch(height, [claim, *parts, *evidence], strokes)


def _lines(text: str, letters: int) -> list[str]:
    return textwrap.wrap(text, letters, max_lines=2, placeholder="…")


def _curve(left: Node, right: Node) -> str:
    start, middle = left.x + left.width, (left.x + left.width + right.x) / 2
    bends = f"{middle},{left.middle} {middle},{right.middle}"
    return f"M{start},{left.middle} C{bends} {right.x},{right.middle}"

"""What each past check has to teach, as a graph with its targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import one_hot

from engine.reasoning.decide import SIDES
from engine.reasoning.features import Graph
from engine.reasoning.panel import Panel
from engine.result import Result
from engine.types import STANCES, VERDICTS, Claim, Document, Verdict
from training.reasoners import as_judged

NEUTRAL = 2
# People flag what is wrong, so flags alone would teach that the model is always wrong. A verdict
# that was passed over is taken to be right, and counts for this much of a flag.
UNFLAGGED_WEIGHT = 0.7


@dataclass(frozen=True)
class Lesson:
    result: Result
    graph: Graph

    @property
    def is_correction(self) -> bool:
        return self.result.standing_verdict is not self.result.verdict

    @property
    def label(self) -> int:
        return VERDICTS.index(self.result.standing_verdict)


def as_it_was_read(result: Result) -> Claim | None:
    """The claim with the passages of its trail, for weights other than those that read it then."""
    marks = result.flag.passages if result.flag else {}
    evidence = tuple(
        Document(id=one.id, text=one.text, title=one.title, question=one.question, date=one.date)
        for one in result.evidence
        if one.counted
        and not one.erased
        and one.kind in ("text", "picture_text")
        and marks.get(one.id) != "irrelevant"
    )
    return Claim(result.claim, evidence, result.speaker, result.date) if evidence else None


def lesson_of(result: Result, graph: Graph, teacher: Panel, *, has_own_edges: bool) -> Lesson:
    """What the flag does not speak of is taught as `teacher` has it, so that it stays."""
    (graph,) = as_judged([graph], teacher)
    label = VERDICTS.index(result.standing_verdict)
    graph.claim_y = one_hot(torch.tensor([label]), len(VERDICTS)).float()
    graph.weight = torch.tensor([1.0 if result.flag else UNFLAGGED_WEIGHT])
    if result.flag:
        is_supported = result.flag.verdict is Verdict.SUPPORTED
        graph.part_y[: None if is_supported else 1] = graph.claim_y
        sides = [STANCES.index(side) for side in SIDES[result.flag.verdict]]
        marks = _marked_stances(result, sides) if has_own_edges else {}
        _teach_stances(graph, sides, marks)
    return Lesson(result, graph)


def _marked_stances(result: Result, sides: Sequence[int]) -> dict[int, int]:
    """A misread passage takes the verdict's side, unless that is the side it was read to take."""
    marks, passages = {}, result.flag.passages if result.flag else {}
    for place, edge in enumerate(result.graph.edges):
        if mark := passages.get("+".join(result.graph.nodes[edge.node])):
            others = [side for side in sides if side != STANCES.index(edge.stance)]
            marks[place] = others[0] if mark == "misread" and others else NEUTRAL
    return marks


def _teach_stances(graph: Graph, sides: Sequence[int], marks: dict[int, int]) -> None:
    stances, whole = graph.stance_y, graph.reading_part == 0
    for side in {0, 1} - set(sides):
        stances[whole, NEUTRAL] += stances[whole, side]
        stances[whole, side] = 0
    for side in set(sides) - set(marks.values()):  # A verdict needs a quote: the likeliest one.
        free = [place for place in whole.nonzero().flatten().tolist() if place not in marks]
        if free:
            marks[free[int(graph.reading_x[free, side].argmax())]] = side
    for place, stance in marks.items():
        stances[place] = one_hot(torch.tensor(stance), len(STANCES))

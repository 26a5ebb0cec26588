"""What each past check has to teach, as a graph with its targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch.nn.functional import one_hot

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.result import Evidence, Result
from engine.domain.verdicts import SIDES, STANCES, VERDICTS, Stance, Verdict
from engine.ingest.documents import PICTURE_SUFFIXES
from engine.reason.ensemble import ReasonerEnsemble
from engine.reason.graph import Graph
from training.reasoners import as_judged

NEUTRAL = 2
# People flag what is wrong, so flags alone would teach that the model is always wrong. A verdict
# that was passed over is taken to be right, and counts for this much of a flag.
UNFLAGGED_WEIGHT = 0.7
READ_WITH_IT = {"id", "question", "date", "date_precision", "speaker"}


@dataclass(frozen=True)
class TrainingExample:
    """A past check, and its graph with the targets to learn."""

    result: Result
    graph: Graph

    @property
    def is_correction(self) -> bool:
        """Whether a person gave it another verdict than the model did."""
        return self.result.standing_verdict is not self.result.verdict


def as_it_was_read(result: Result) -> Claim | None:
    """The claim with the passages of its trail, for weights other than those that read it then.

    A working cannot be done again from the rows that it quotes.
    """
    if any(item.is_computed and item.stance is not Stance.NEUTRAL for item in result.evidence):
        return None
    marks = result.flag.passages if result.flag else {}
    evidence = tuple(
        Document.plain(quote.text, title=_title(quote), **quote.model_dump(include=READ_WITH_IT))
        for quote in result.evidence
        if quote.counted
        and not quote.erased
        and quote.kind in ("text", "picture_text")
        and marks.get(quote.id) != "irrelevant"
    )
    if not evidence:
        return None
    names = tuple(annotation for annotation in result.annotations if annotation.kind == "name")
    return Claim(result.claim, evidence, result.speaker, result.date, names=names)


def _title(quote: Evidence) -> str:
    """A picture without a caption is shown under its file's name, which no model reads."""
    is_file_name = quote.picture and quote.title.lower().endswith(PICTURE_SUFFIXES)
    return "" if is_file_name else quote.title


def example_of(
    result: Result, graph: Graph, teacher: ReasonerEnsemble, *, is_as_stored: bool
) -> TrainingExample:
    """The check as a graph to learn from. `is_as_stored` says that its edges are the trail's.

    What the flag does not speak of has `teacher`'s own opinion as its target, so that it stays.
    """
    (graph,) = as_judged([graph], teacher)
    with_label(graph, result.standing_verdict, 1.0 if result.flag else UNFLAGGED_WEIGHT)
    if result.flag:
        is_supported = result.flag.verdict is Verdict.SUPPORTED
        graph.part_y[: None if is_supported else 1] = graph.claim_y
        sides = [STANCES.index(side) for side in SIDES[result.flag.verdict]]
        marks = _marked_stances(result, sides) if is_as_stored else {}
        _teach_stances(graph, sides, marks)
    return TrainingExample(result, graph)


def with_label(graph: Graph, label: Verdict, weight: float = 1.0) -> Graph:
    """Sets the graph's right verdict, and how much it counts."""
    graph.claim_y = one_hot(torch.tensor([VERDICTS.index(label)]), len(VERDICTS)).float()
    graph.weight = torch.tensor([weight])
    return graph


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

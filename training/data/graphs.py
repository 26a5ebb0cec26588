"""Graphs with their targets, built by the same code that checks a claim."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import torch

from engine.models.hardware import checks_at_once
from engine.ports import Library, Matrix
from engine.progress import Report
from engine.reasoning.case import Case, Reading
from engine.reasoning.features import Graph, build_graph
from engine.reasoning.summary import Summaries
from engine.research import Researcher
from engine.text.words import coverage
from engine.types import VERDICTS, Verdict
from training.data.examples import Example

SUPPORTS, REFUTES, NEUTRAL = range(3)
Task = tuple[Example, Library | None]


def research_all(researcher: Researcher, tasks: Sequence[Task], report: Report) -> list[Case]:
    # Questions matter to a graph only where they help to search a library.
    unasking = replace(researcher, method=replace(researcher.method, ask=False))

    def research(task: Task) -> Case:
        example, library = task
        asks = library and researcher.method.question_share
        return (researcher if asks else unasking).research(example.claim, library).case

    cases = []
    with ThreadPoolExecutor(checks_at_once()) as pool:
        for case in pool.map(research, tasks):
            cases.append(case)
            report("Reading the evidence", len(cases), len(tasks))
    return cases


def labelled_graph(example: Example, case: Case, summaries: Summaries) -> Graph:
    """Where a set has no label for a part or a passage, the encoder's reading stands in for it."""
    graph, claim = build_graph(case, summaries), _claim_target(example, case)
    stances = np.stack([_stance_target(example, reading, claim) for reading in case.readings])
    parts = [claim]
    for part in range(1, len(case.parts)):
        own = stances[[reading.part == part for reading in case.readings]]
        parts.append(_part_target(example.label, own))
    graph.claim_y = torch.tensor(claim[None], dtype=torch.float32)
    graph.part_y = torch.tensor(np.stack(parts), dtype=torch.float32)
    graph.stance_y = torch.tensor(stances, dtype=torch.float32)
    return graph


def _certain(verdict: Verdict) -> Matrix:
    return np.array([verdict is other for other in VERDICTS], dtype=np.float32)


def _claim_target(example: Example, case: Case) -> Matrix:
    """Where the search missed the labelled evidence, what it did find mostly decides too."""
    read = " ".join(passage.text for reading in case.readings for passage in reading.passages)
    if example.rationale and not any(coverage(text, read) > 0.8 for text in example.rationale):
        return 0.85 * _certain(example.label) + 0.15 * _certain(Verdict.NOT_ENOUGH_EVIDENCE)
    return _certain(example.label)


def _stance_target(example: Example, reading: Reading, claim: Matrix) -> Matrix:
    if reading.origin != "text":
        return reading.chances
    known = example.stances.get(reading.passages[0].document.id)
    if reading.part == 0 and reading.sees_all and example.label is not Verdict.CONFLICTING:
        return claim[:3]
    is_whole = not (reading.passages[0].before.strip() or reading.passages[0].after.strip())
    if reading.part == 0 and not reading.is_joint and known and is_whole:
        return _certain(known)[:3]
    ruled_out = {
        Verdict.SUPPORTED: [REFUTES],
        Verdict.REFUTED: [] if reading.part else [SUPPORTS],
        Verdict.NOT_ENOUGH_EVIDENCE: [REFUTES] if reading.part else [SUPPORTS, REFUTES],
        Verdict.CONFLICTING: [],
    }[example.label]
    target = reading.chances.copy()
    for stance in ruled_out:
        if known is not VERDICTS[stance]:
            target[NEUTRAL] += target[stance]
            target[stance] = 0
    return target


def _part_target(label: Verdict, stances: Matrix) -> Matrix:
    if label is Verdict.SUPPORTED:
        return _certain(label)
    backed, denied = stances[:, :2].max(0, initial=0)
    both = backed * denied if label is Verdict.CONFLICTING else 0
    return np.array([backed * (1 - denied), denied - both, (1 - backed) * (1 - denied), both])

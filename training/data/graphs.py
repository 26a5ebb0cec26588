"""Graphs with their targets, built by the same code that checks a claim."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from engine.check import Checker
from engine.domain.progress import Report
from engine.domain.protocols import Library
from engine.domain.readings import Case, Reading
from engine.domain.vectors import Matrix
from engine.domain.verdicts import VERDICTS, Verdict
from engine.language.words import coverage
from engine.models.hardware import checks_at_once
from engine.reason.graph import Graph, build_graph
from engine.reason.projections import PcaProjections
from engine.verify.text_features import TextFeatures
from training.data.examples import Example

SUPPORTS, REFUTES, NEUTRAL = range(3)
Task = tuple[Example, Library | None]


def read_cases(checker: Checker, tasks: Sequence[Task], report: Report) -> list[Case]:
    """The readings of each example's evidence, or of what its library has."""
    cases = []
    with ThreadPoolExecutor(checks_at_once()) as pool:
        for case in pool.map(lambda task: checker.check(task[0].claim, task[1]).case, tasks):
            cases.append(case)
            report("Reading the evidence", len(cases), len(tasks))
    return cases


def labelled_graph(example: Example, case: Case, projections: PcaProjections) -> Graph:
    """The case's graph with its targets.

    Where a set has no label for a part or a passage, the encoder's reading stands in for it.
    """
    graph, claim = build_graph(case, projections), _claim_target(example, case)
    stances = np.stack([_stance_target(example, reading, claim) for reading in case.edges])
    parts = [claim]
    for part in range(1, len(case.statements)):
        of_part = stances[[reading.part == part for reading in case.edges]]
        parts.append(_part_target(example.label, of_part))
    graph.claim_y = torch.tensor(claim[None], dtype=torch.float32)
    graph.part_y = torch.tensor(np.stack(parts), dtype=torch.float32)
    graph.stance_y = torch.tensor(stances, dtype=torch.float32)
    return graph


def _certain(verdict: Verdict) -> Matrix:
    return np.array([verdict is other for other in VERDICTS], dtype=np.float32)


def _claim_target(example: Example, case: Case) -> Matrix:
    """Where the search missed the labelled evidence, what it did find mostly decides too."""
    read = " ".join(passage.text for reading in case.edges for passage in reading.passages)
    if example.rationale and not any(coverage(text, read) > 0.8 for text in example.rationale):
        return 0.85 * _certain(example.label) + 0.15 * _certain(Verdict.NOT_ENOUGH_EVIDENCE)
    return _certain(example.label)


def _stance_target(example: Example, reading: Reading, claim: Matrix) -> Matrix:
    if reading.kind != "text":
        return reading.chances
    known = example.stances.get(reading.passages[0].source.id)
    sees_all = TextFeatures(*reading.features).sees_all
    if reading.part == 0 and sees_all and example.label is not Verdict.CONFLICTING:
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

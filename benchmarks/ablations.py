"""Switches off each step of the method in turn, and adds irrelevant passages."""

import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.common import SEARCHED, TRAINED, UNSEEN, Row, print_table, sample, without_evidence
from engine.check import Checker
from engine.environment import set_up_libraries
from engine.method import Method
from engine.models.hardware import WORKERS
from engine.ports import Library
from engine.readers.claims import claim_from_row
from engine.reasoning.gat import SUBGRAPHS, GatReasoner
from engine.reasoning.network import MeanPooling
from engine.reasoning.panel import Panel, load_panel
from engine.reasoning.vib import VibReasoner
from engine.research import Researcher
from engine.settings import Settings
from training.data.searched import open_corpus
from training.evaluation.scores import score
from training.pipeline import Run, cached_researcher, data_folders
from training.reasoners import Builders, train_panel
from ui.commands.terminal import ProgressLine

METHODS = {
    "no decomposition": Method(split=False),
    "a fifth of the question in the query": Method(question_share=0.2, longest_asked=999),
    "questions as queries": Method(question_share=1, longest_asked=999),
    "no rethinking": Method(keyword=0, relevance=1, utility=0, novelty=0),
    "no relevance": Method(relevance=0, utility=1),
    "no utility": Method(relevance=1, utility=0),
    "no redundancy": Method(novelty=0),
    "no stopping early": Method(settled=2),
    "no second search": Method(second_search=False),
}
REASONERS: Builders = {
    "m-GAT": GatReasoner,
    "VIB": VibReasoner,
    **{f"m-GAT, no {name} graph": partial(GatReasoner, [name]) for name in SUBGRAPHS},
    "VIB, β = 0": partial(VibReasoner, 0.0),
    "VIB, all edges kept": partial(VibReasoner, keep_all_edges=True),
    "mean pooling": MeanPooling,
}
BYSTANDERS = 4
Trial = tuple[Sequence[Row], Library | None]


def with_bystanders(rows: Sequence[Row], strangers: Sequence[Row]) -> list[Row]:
    chooser = random.Random(0)
    texts = [{"text": item["text"]} for row in strangers for item in row["evidence"]]
    return [row | {"evidence": row["evidence"] + chooser.sample(texts, BYSTANDERS)} for row in rows]


def measure(
    researcher: Researcher, panel: Panel, groups: Mapping[str, Sequence[Trial]]
) -> dict[str, float]:
    """The mean accuracy of each group of sets, and the nDCG@5 of those that are searched."""
    figures = {}
    for title, trials in groups.items():
        scores = []
        for rows, library in trials:
            method = replace(researcher.method, ask=bool(researcher.method.question_share))
            checker = Checker(replace(researcher, method=method), panel, "")
            asked = without_evidence(rows) if library else rows
            with ThreadPoolExecutor(WORKERS) as pool:
                done = pool.map(partial(checker.check, library=library), map(claim_from_row, asked))
                results = [one.result.as_json() for one in done]
            scores.append(score(rows, results).figures)
        figures[title] = fmean(one["accuracy"] for one in scores)
        if "ndcg5" in scores[0]:
            figures["nDCG@5"] = fmean(one["ndcg5"] for one in scores)
    return figures


def main(data: Path, work: Path, most: int = 140, most_noisy: int = 60) -> None:
    """WORK is the work folder of the training run, whose features are used again."""
    settings, report = Settings(), ProgressLine()
    researcher, shipped = cached_researcher(settings, work, report), load_panel(settings.weights)
    strangers = sample(data / "fever", 2000)
    few = [sample(data / name, most_noisy) for name in TRAINED]
    groups: dict[str, list[Trial]] = {
        "trained": [(sample(data / name, most), None) for name in TRAINED],
        "unseen": [(sample(data / name, most), None) for name in UNSEEN],
        "traps": [(sample(data / "traps", most), None)],
        "library": [
            (
                sample(data / name, most, searchable=True),
                open_corpus(data / name / "corpus.jsonl", work / name, researcher.embedder, report),
            )
            for name in SEARCHED
        ],
    }
    noise: dict[str, list[Trial]] = {
        "clean": [(rows, None) for rows in few],
        "noisy": [(with_bystanders(rows, strangers), None) for rows in few],
    }
    table = {
        f"shipped, {name}": measure(researcher, replace(shipped, best=name), groups | noise)
        for name in reversed(list(shipped.calibrations))
    }
    for name, method in METHODS.items():
        affected = {"library": groups["library"]} if method.split else groups
        table[name] = measure(replace(researcher, method=method), shipped, affected)
    run = Run(settings, data_folders([data]), work, report)
    blank, labelled = run.graphs(researcher)
    panel = train_panel(blank, REASONERS, labelled, run.reasoner_checkpoints(), report, run.seed)
    for name in REASONERS:
        table[name] = measure(researcher, replace(panel, best=name), groups | noise)
    print_table((*groups, "nDCG@5", *noise), table)


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)

"""Switches off each step of the method in turn, and adds irrelevant passages."""

import random
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks import common
from benchmarks.common import SEARCHED, TRAINED, UNSEEN, Row, print_table, sample, without_evidence
from engine.check import Checker
from engine.decompose.decomposer import Decomposer
from engine.domain.protocols import Library
from engine.domain.settings import Settings
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.ingest.requests import build_claim, request_from_row
from engine.loading import Models
from engine.models.hardware import WORKERS
from engine.reason.ensemble import ReasonerEnsemble, load_ensemble
from engine.reason.gat import SUBGRAPHS, GatReasoner
from engine.reason.vib import VibReasoner
from engine.retrieve.parameters import RetrievalParameters
from engine.verify.text import TextVerifier
from training import variants
from training.data.searched import open_library
from training.evaluation.scores import score
from training.pipeline import Run, cached_checker, data_folders
from training.reasoners import Builders, train_ensemble
from ui.cli.terminal import ProgressLine

RANKINGS = {
    "no rethinking": RetrievalParameters(keyword=0, relevance=1, utility=0, novelty=0),
    "no relevance": RetrievalParameters(relevance=0, utility=1),
    "no utility": RetrievalParameters(relevance=1, utility=0),
    "no redundancy": RetrievalParameters(novelty=0),
}
REASONERS: Builders = {
    "m-GAT": GatReasoner,
    "VIB": VibReasoner,
    **{f"m-GAT, no {name} graph": partial(variants.gat_without, name) for name in SUBGRAPHS},
    "VIB, β = 0": variants.VibWithoutPenalty,
    "VIB, all edges kept": variants.VibWithAllEdges,
    "mean pooling": variants.MeanPooling,
}
IRRELEVANT = 4
Trial = tuple[Sequence[Row], Library | None]


def with_noise(rows: Sequence[Row], unrelated: Sequence[Row]) -> list[Row]:
    """The rows, each with a few passages of the unrelated rows added to its evidence."""
    chooser = random.Random(0)
    texts = [{"text": item["text"]} for row in unrelated for item in row["evidence"]]
    return [row | {"evidence": row["evidence"] + chooser.sample(texts, IRRELEVANT)} for row in rows]


def search_variants(checker: Checker) -> dict[str, Checker]:
    """The check with each part of the search switched off in turn."""
    retriever, encoder = checker.retriever, checker.decomposer.encoder
    questioner = Decomposer(checker.decomposer.writer, encoder, longest_asked=999)
    asking = partial(variants.SearchByQuestion, **vars(retriever), decomposer=questioner)
    retrievers = {
        "a fifth of the question in the query": asking(share=0.2),
        "questions as queries": asking(share=1),
        **{name: replace(retriever, parameters=ranking) for name, ranking in RANKINGS.items()},
        "no second search": variants.NoSecondSearch(**vars(retriever)),
    }
    checkers = {name: replace(checker, retriever=variant) for name, variant in retrievers.items()}
    thorough = [
        replace(verifier, settled=2) if isinstance(verifier, TextVerifier) else verifier
        for verifier in checker.verifiers
    ]
    return checkers | {"no stopping early": replace(checker, verifiers=thorough)}


def measure(checker: Checker, groups: Mapping[str, Sequence[Trial]]) -> dict[str, float]:
    """The mean accuracy of each group of sets, and the nDCG@5 of those that are searched."""
    figures = {}
    for title, trials in groups.items():
        scores = []
        for rows, library in trials:
            asked = map(request_from_row, without_evidence(rows) if library else rows)
            with ThreadPoolExecutor(WORKERS) as pool:
                done = pool.map(partial(checker.check, library=library), map(build_claim, asked))
                results = [checked.result.as_json() for checked in done]
            scores.append(score(rows, results).figures)
        figures[title] = fmean(scored["accuracy"] for scored in scores)
        if "ndcg5" in scores[0]:
            figures["nDCG@5"] = fmean(scored["ndcg5"] for scored in scores)
    return figures


def main(data: Path, work: Path, most: int = 140, most_noisy: int = 60) -> None:
    """WORK is the work folder of the training run, whose features are used again."""
    settings, report = Settings(), ProgressLine()
    shipped = load_ensemble(settings.weights)
    reading = cached_checker(Models(settings, report), work)
    checker, embedder = replace(reading, reasoner=shipped), reading.retriever.embedder
    unrelated = sample(data / "fever", 2000)
    few = [sample(data / name, most_noisy) for name in TRAINED]

    def search_trial(name: str) -> Trial:
        pages = read_file(File.at(data / name / "corpus.jsonl"), "").lines
        library = open_library(pages, work / f"all of {name}", embedder, report)
        return sample(data / name, most, searchable=True), library

    groups: dict[str, list[Trial]] = {
        "trained": [(sample(data / name, most), None) for name in TRAINED],
        "unseen": [(sample(data / name, most), None) for name in UNSEEN],
        "traps": [(sample(data / "traps", most), None)],
        "library": [search_trial(name) for name in SEARCHED],
    }
    noise: dict[str, list[Trial]] = {
        "clean": [(rows, None) for rows in few],
        "noisy": [(with_noise(rows, unrelated), None) for rows in few],
    }

    def measure_reasoner(ensemble: ReasonerEnsemble, name: str) -> dict[str, float]:
        return measure(replace(checker, reasoner=replace(ensemble, best=name)), groups | noise)

    names = reversed(list(shipped.calibrations))
    table = {f"shipped, {name}": measure_reasoner(shipped, name) for name in names}
    unsplit = variants.NoSplitting(**vars(checker.decomposer))
    table["no decomposition"] = measure(replace(checker, decomposer=unsplit), groups)
    for name, variant in search_variants(checker).items():
        table[name] = measure(variant, {"library": groups["library"]})
    run = Run(settings, data_folders([data]), work, report)
    blank, _, labelled = run.graphs(reading)
    trained = train_ensemble(blank, REASONERS, labelled, run.reasoner_checkpoints, report, run.seed)
    table |= {name: measure_reasoner(trained, name) for name in REASONERS}
    print_table((*groups, "nDCG@5", *noise), table)


if __name__ == "__main__":
    common.run_with_models(main)

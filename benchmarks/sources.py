"""Measures the finding of checkable sentences and earlier fact-checks, and a wiki as the source."""

import tempfile
from pathlib import Path

import typer

from benchmarks.common import (
    batch,
    factdesk,
    print_figures,
    right,
    sample,
    without_evidence,
)
from benchmarks.servers import mediawiki
from engine.articles.sentences import sort_sentences
from engine.settings import Settings
from training.data.examples import read_rows
from training.evaluation.scores import score
from ui.models import Models


def sentences(data: Path, work: Path, most: int) -> dict[str, object]:
    rows, settings = read_rows(data / "claimbuster" / "dev.jsonl"), Settings()
    embedder = Models(settings).embedder()
    picked = [
        any(one.kind == "claim" for one in sort_sentences(row["claim"], embedder, settings.weights))
        for row in rows
    ]
    worthy = [row["checkworthy"] for row in rows]
    hits = sum(one and other for one, other in zip(picked, worthy, strict=True))
    return {"claimbuster, F1": 2 * hits / (sum(picked) + sum(worthy))}


def earlier(data: Path, work: Path, most: int) -> dict[str, object]:
    rows = read_rows(data / "earlier-checks" / "dev.jsonl")
    factdesk(work / "home", "add", data / "earlier-checks" / "corpus.jsonl")
    figures = score(rows, batch(work / "home", without_evidence(rows))).figures
    return {f"earlier-checks, {name}": figures[name] for name in ("recall5", "ndcg5", "decided")}


def wiki(data: Path, work: Path, most: int) -> dict[str, object]:
    rows, corpus = sample(data / "fool-me-twice", most), data / "fool-me-twice" / "corpus.jsonl"
    factdesk(work / "library", "add", corpus)
    figures: dict[str, object] = {"pages": len(pages := read_rows(corpus))}
    figures["fool-me-twice from the library"] = right(
        rows, batch(work / "library", without_evidence(rows))
    )
    with mediawiki({page["title"]: page["text"] for page in pages}) as api:
        factdesk(work / "empty", "sources", "on", "wiki", "--url", api)
        results = batch(work / "empty", without_evidence(rows))
    figures["fool-me-twice from the wiki"] = right(rows, results)
    return figures | {"median_s, from the wiki": score(rows, results).figures["median_s"]}


def main(data: Path, most: int = 200, only: str = "") -> None:
    for measure in (sentences, earlier, wiki):
        if not only or measure.__name__ in only.split(","):
            with tempfile.TemporaryDirectory() as work:
                print_figures(measure(data, Path(work), most))


if __name__ == "__main__":
    typer.run(main)

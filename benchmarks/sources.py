"""Measures the finding of checkable sentences and earlier fact-checks, and a wiki as the source."""

from pathlib import Path

import typer
from sklearn.metrics import f1_score

from benchmarks.common import accuracy, batch, factdesk, print_figures, sample, without_evidence
from benchmarks.servers import mediawiki, scratch_folder
from engine.decompose.drafts import is_worth_checking
from engine.domain.settings import Settings
from engine.loading import Models
from training.data.examples import read_rows
from training.evaluation.scores import score


def sentences(data: Path, work: Path, most: int) -> dict[str, object]:
    """F1 of telling the sentences that are worth checking from the rest."""
    rows, settings = read_rows(data / "claimbuster" / "dev.jsonl"), Settings()
    embedder = Models(settings).embedder()
    picked = is_worth_checking([row["claim"] for row in rows], embedder, settings.weights)
    return {"claimbuster, F1": f1_score([row["checkworthy"] for row in rows], picked)}


def earlier(data: Path, work: Path, most: int) -> dict[str, object]:
    """How well earlier fact-checks of a claim are found in the library."""
    rows = read_rows(data / "earlier-checks" / "dev.jsonl")
    factdesk(work / "home", "add", data / "earlier-checks" / "corpus.jsonl")
    figures = score(rows, batch(work / "home", without_evidence(rows))).figures
    return {f"earlier-checks, {name}": figures[name] for name in ("recall5", "ndcg5", "decided")}


def wiki(data: Path, work: Path, most: int) -> dict[str, object]:
    """Accuracy with one corpus as the library, and with the same as a wiki on loopback."""
    rows, corpus = sample(data / "fool-me-twice", most), data / "fool-me-twice" / "corpus.jsonl"
    factdesk(work / "library", "add", corpus)
    pages, asked = read_rows(corpus), without_evidence(rows)
    with mediawiki({page["title"]: page["text"] for page in pages}) as api:
        factdesk(work / "empty", "sources", "on", "wiki", "--url", api)
        online = score(rows, batch(work / "empty", asked)).figures
    return {
        "pages": len(pages),
        "fool-me-twice from the library": accuracy(rows, batch(work / "library", asked)),
        "fool-me-twice from the wiki": online["accuracy"],
        "median_s, from the wiki": online["median_s"],
    }


def main(data: Path, most: int = 200, only: str = "") -> None:
    """DATA holds the sets. --only lists some of sentences, earlier and wiki."""
    for measure in (sentences, earlier, wiki):
        if not only or measure.__name__ in only.split(","):
            with scratch_folder() as work:
                print_figures(measure(data, work, most))


if __name__ == "__main__":
    typer.run(main)

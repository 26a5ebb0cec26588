"""Runs `factdesk batch` with default settings on every dev split, and scores it."""

from itertools import chain, islice
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import common
from benchmarks.common import SEARCHED, TRAINED, UNSEEN, Row, batch, factdesk, sample, write_rows
from benchmarks.servers import scratch_folder
from training.evaluation.scores import score

MEASURES = ("accuracy", "majority", "misjudged", "sure_right", "sure_wrong", "ece", "vetoed")


def main(data: Path, most: int = 500, keep: Path | None = None) -> None:
    """DATA holds the sets. --keep names a folder for the results."""
    with scratch_folder() as scratch:
        work = keep or scratch
        work.mkdir(exist_ok=True)

        def measure(name: str, rows: list[Row], results: list[Row]) -> dict[str, float]:
            write_rows(work / f"{name}.jsonl", results)
            return score(rows, results).figures

        names = (*TRAINED, *UNSEEN, "traps", "liar-plus", "msmarco")
        samples = {name: sample(data / name, most) for name in names}
        results = iter(batch(scratch / "empty", chain(*samples.values())))
        table = {
            name: measure(name, rows, list(islice(results, len(rows))))
            for name, rows in samples.items()
        }
        means = {"the seven": TRAINED, "the three": UNSEEN, "the ten": TRAINED + UNSEEN}
        for title, group in means.items():
            table[f"**mean of {title}**"] = {m: fmean(table[n][m] for n in group) for m in MEASURES}
        for name in SEARCHED:
            rows, title = sample(data / name, most, searchable=True), f"{name}, from the library"
            factdesk(home := scratch / name, "add", data / name / "corpus.jsonl")
            table[title] = measure(title, rows, batch(home, common.without_evidence(rows)))
    common.print_table(("claims", *MEASURES, "decided", "ndcg5", "recall5"), table)


if __name__ == "__main__":
    typer.run(main)

"""Runs `factdesk batch` with default settings on every dev split, and scores it."""

import json
import sys
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import common
from benchmarks.common import SEARCHED, TRAINED, UNSEEN, Row, batch, factdesk, sample, write_rows
from benchmarks.servers import scratch_folder
from training.evaluation.sureness import DECIDING

MEASURES = ("accuracy", "macro_f1", "majority", "sure_right", "sure_wrong", "ece", "vetoed")


def main(data: Path, score: Path, most: int = 500, keep: Path | None = None) -> None:
    """DATA holds the sets and SCORE is the scoring script. --keep names a folder for results."""
    with scratch_folder() as scratch:
        work = keep or scratch
        work.mkdir(exist_ok=True)

        def measure(name: str, rows: list[Row], results: list[Row]) -> dict[str, float]:
            out = write_rows(work / f"{name}.jsonl", results)
            scoring = common.timed([sys.executable, score, write_rows(work / "claims", rows), out])
            return {
                **json.loads(scoring.stdout),
                "vetoed": fmean(bool(result.get("veto")) for result in results),
                "decided": fmean(result.get("verdict") in DECIDING for result in results),
            }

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

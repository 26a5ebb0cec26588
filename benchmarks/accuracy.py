"""Runs `factdesk batch` with default settings on every dev split, and scores it."""

import tempfile
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import common
from benchmarks.common import SEARCHED, TRAINED, UNSEEN, Row, batch, factdesk, sample, write_rows

MEASURES = ("accuracy", "macro_f1", "majority", "sure_right", "sure_wrong", "ece", "vetoed")


def main(data: Path, score: Path, most: int = 500, keep: Path | None = None) -> None:
    """DATA holds the sets and SCORE is the scoring script. --keep names a folder for results."""
    with tempfile.TemporaryDirectory() as scratch:
        work = keep or Path(scratch)
        work.mkdir(exist_ok=True)

        def measure(name: str, rows: list[Row], results: list[Row]) -> dict[str, float]:
            out = write_rows(work / f"{name}.jsonl", results)
            return common.scored(score, write_rows(work / "labelled", rows), out) | {
                "vetoed": fmean(bool(one.get("veto")) for one in results),
                "decided": fmean(one.get("verdict") in ("supported", "refuted") for one in results),
            }

        names = (*TRAINED, *UNSEEN, "traps", "liar-plus", "msmarco")
        samples = {name: sample(data / name, most) for name in names}
        results = iter(batch(Path(scratch) / "empty", chain(*samples.values())))
        table = {
            name: measure(name, rows, list(islice(results, len(rows))))
            for name, rows in samples.items()
        }
        means = {"the seven": TRAINED, "the three": UNSEEN, "the ten": TRAINED + UNSEEN}
        for title, group in means.items():
            table[f"**mean of {title}**"] = {m: fmean(table[n][m] for n in group) for m in MEASURES}
        for name in SEARCHED:
            rows, title = sample(data / name, most, searchable=True), f"{name}, from the library"
            factdesk(home := Path(scratch) / name, "add", data / name / "corpus.jsonl")
            table[title] = measure(title, rows, batch(home, common.without_evidence(rows)))
    common.print_table(("claims", *MEASURES, "decided", "ndcg5", "recall5"), table)


if __name__ == "__main__":
    typer.run(main)

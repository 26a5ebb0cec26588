"""Runs `factdesk batch` with default settings on every dev split, and scores it."""

import tempfile
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import common
from benchmarks.common import SEARCHED, TRAINED, UNSEEN, factdesk, sample, write_rows
from training.data.examples import read_rows

MEASURES = ("accuracy", "macro_f1", "majority", "sure_right", "sure_wrong", "ece", "vetoed")


def main(data: Path, score: Path, most: int = 500, keep: Path | None = None) -> None:
    """DATA holds the sets and SCORE is the scoring script. --keep names a folder for results."""
    with tempfile.TemporaryDirectory() as scratch:
        work = keep or Path(scratch)
        work.mkdir(exist_ok=True)

        def measure(
            name: str, rows: list[common.Row], *, searches: bool = False
        ) -> dict[str, float]:
            asked = common.without_evidence(rows) if searches else rows
            out = work / f"{name}{'-library' * searches}.jsonl"
            home = work / (name if searches else "empty")
            if searches:
                factdesk(home, "add", data / name / "corpus.jsonl")
            factdesk(home, "batch", write_rows(work / "asked.jsonl", asked), "--out", out)
            figures = common.scored(score, write_rows(work / "labelled.jsonl", rows), out)
            results = read_rows(out)
            return figures | {
                "vetoed": fmean(bool(one.get("veto")) for one in results),
                "decided": fmean(one.get("verdict") in ("supported", "refuted") for one in results),
            }

        names = (*TRAINED, *UNSEEN, "traps", "liar-plus", "msmarco")
        table = {name: measure(name, sample(data / name, most)) for name in names}
        means = {"the seven": TRAINED, "the three": UNSEEN, "the ten": TRAINED + UNSEEN}
        for title, group in means.items():
            table[f"**mean of {title}**"] = {m: fmean(table[n][m] for n in group) for m in MEASURES}
        for name in SEARCHED:
            rows = sample(data / name, most, searchable=True)
            table[f"{name}, from the library"] = measure(name, rows, searches=True)
    common.print_table(("claims", *MEASURES, "decided", "ndcg5", "recall5"), table)


if __name__ == "__main__":
    typer.run(main)

"""Compares the verdicts of two runs of benchmarks.accuracy, such as a CPU's and a GPU's."""

from pathlib import Path
from statistics import fmean, median

import typer

from benchmarks.common import print_figures
from training.data.examples import read_rows
from training.evaluation.scores import SURE


def main(one: Path, other: Path) -> None:
    """ONE and OTHER are the folders that --keep named."""
    pairs = [
        (first, second)
        for path in sorted(one.glob("*.jsonl"))
        for first, second in zip(read_rows(path), read_rows(other / path.name), strict=True)
        if "verdict" in first
    ]
    differing = [pair for pair in pairs if pair[0]["verdict"] != pair[1]["verdict"]]
    opposite = [
        pair for pair in differing if {each["verdict"] for each in pair} == {"supported", "refuted"}
    ]
    gaps = [abs(first["confidence"] - second["confidence"]) for first, second in pairs]
    print_figures(
        {
            "claims": len(pairs),
            "the same verdict": 1 - len(differing) / len(pairs),
            "differing, and sure in one": sum(
                max(each["confidence"] for each in pair) >= SURE for pair in differing
            ),
            "supported in one and refuted in the other": len(opposite),
            "gap in confidence, median": median(gaps),
            "gap in confidence, mean": fmean(gaps),
        }
    )


if __name__ == "__main__":
    typer.run(main)

"""Compares the verdicts of two runs of benchmarks.accuracy, such as a CPU's and a GPU's."""

from pathlib import Path
from statistics import fmean, median

import typer

from benchmarks.common import print_figures
from training.data.examples import read_rows
from training.evaluation.sureness import DECIDING, SURE


def main(one: Path, other: Path) -> None:
    """ONE and OTHER are the folders that --keep named."""
    pairs = [
        (left, right)
        for path in sorted(one.glob("*.jsonl"))
        for left, right in zip(read_rows(path), read_rows(other / path.name), strict=True)
        if "verdict" in left
    ]
    differing = [(left, right) for left, right in pairs if left["verdict"] != right["verdict"]]
    sure = sum(max(left["confidence"], right["confidence"]) >= SURE for left, right in differing)
    opposite = sum({left["verdict"], right["verdict"]} == {*DECIDING} for left, right in differing)
    gaps = [abs(left["confidence"] - right["confidence"]) for left, right in pairs]
    figures = {
        "claims": len(pairs),
        "the same verdict": 1 - len(differing) / len(pairs),
        "differing, and sure in one": sure,
        "supported in one and refuted in the other": opposite,
        "gap in confidence, median": median(gaps),
        "gap in confidence, mean": fmean(gaps),
    }
    print_figures(figures)


if __name__ == "__main__":
    typer.run(main)

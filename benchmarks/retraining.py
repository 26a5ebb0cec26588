"""Flags wrong verdicts on a set that the weights never saw, retrains, and measures again."""

import random
import shutil
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from benchmarks import common
from benchmarks.common import TRAINED, Row, accuracy, batch, factdesk, sample, write_rows
from benchmarks.servers import scratch_folder
from engine.domain.verdicts import VERDICTS, Verdict
from storage.accounts import OWNER
from training.data.examples import read_rows

CHECKED, FLAGGED = 300, 50


def flag(home: Path, corrections: Iterable[tuple[Row, str]]) -> None:
    """Flags the check of each result with its verdict."""
    desk = common.open_desk(home)
    for result, verdict in corrections:
        desk.reviews.flag(result["check_id"], OWNER, Verdict(verdict))
    desk.database.close()


def main(data: Path, name: str = "healthver", most: int = 100, others: int = 600) -> None:
    """--most is the sample of each trained set, and --others that of the other claims of --name."""
    rows, chooser = sample(data / name, 10_000), random.Random(0)
    # One claim comes with many passages, so the others share no claim with those that are flagged.
    texts = list(dict.fromkeys(row["claim"] for row in rows))
    checked = [row for row in rows if row["claim"] in texts[::2]][:CHECKED]
    rest = [row for row in rows if row["claim"] in texts[1::2]][:others]
    groups = [rest, *(sample(data / trained, most) for trained in TRAINED)]

    def accuracies(home: Path) -> tuple[float, float]:
        results = iter(batch(home, [row for group in groups for row in group]))
        unseen, *trained = (accuracy(group, [next(results) for _ in group]) for group in groups)
        return unseen, fmean(trained)

    with scratch_folder() as work:
        home, claims = work / "home", write_rows(work / "claims.jsonl", checked)
        checking = factdesk(home, "batch", claims, "--out", work / "out")
        results = read_rows(work / "out")
        shutil.copytree(home, work / "random")
        labelled = zip(results, (row["label"] for row in checked), strict=True)
        wrong = [(result, label) for result, label in labelled if result["verdict"] != label]
        flag(home, wrong[:FLAGGED])
        flag(work / "random", zip(results, chooser.choices(VERDICTS, k=FLAGGED), strict=False))
        retraining, at_random = factdesk(home, "retrain"), factdesk(work / "random", "retrain")
        print(retraining.stdout, at_random.stdout, sep="\nAt random:\n")
        before, after = accuracies(work / "untouched"), accuracies(home)
    figures = {
        f"other {name} claims": f"{before[0]:.3f} to {after[0]:.3f}",
        "mean of the trained sets": f"{before[1]:.3f} to {after[1]:.3f}",
        "seconds to retrain": retraining.seconds,
        f"seconds to check {CHECKED} claims": checking.seconds,
    }
    common.print_figures(figures)


if __name__ == "__main__":
    common.run_with_models(main)

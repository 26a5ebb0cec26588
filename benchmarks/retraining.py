"""Flags wrong verdicts on a set that the weights never saw, retrains, and measures again."""

import random
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.common import (
    TRAINED,
    Row,
    batch,
    factdesk,
    print_figures,
    right,
    sample,
    write_rows,
)
from engine.environment import set_up_libraries
from engine.settings import Settings
from engine.types import Verdict
from storage.accounts import OWNER
from training.data.examples import read_rows
from ui.desk import Desk
from ui.work import review

CHECKED, FLAGGED = 300, 50


def flag(home: Path, results: Sequence[Row], verdicts: Sequence[str]) -> None:
    desk = Desk(Settings(home=home))
    for result, verdict in zip(results, verdicts, strict=True):
        review.flag(desk, result["check_id"], OWNER, Verdict(verdict))
    desk.close()


def main(data: Path, name: str = "healthver", most: int = 100, others: int = 600) -> None:
    """--most is the sample of each trained set, and --others that of the other claims of --name."""
    rows, chooser = sample(data / name, 10_000), random.Random(0)
    # One claim comes with many passages, so the others share no claim with those that are flagged.
    texts = list(dict.fromkeys(row["claim"] for row in rows))
    own = [row for row in rows if row["claim"] in texts[::2]][:CHECKED]
    rest = [row for row in rows if row["claim"] in texts[1::2]][:others]
    groups = [rest, *(sample(data / one, most) for one in TRAINED)]

    def accuracy(home: Path) -> tuple[float, float]:
        results = iter(batch(home, [row for group in groups for row in group]))
        unseen, *trained = (right(group, [next(results) for _ in group]) for group in groups)
        return unseen, fmean(trained)

    with tempfile.TemporaryDirectory() as scratch:
        work, home = Path(scratch), Path(scratch) / "home"
        checking = factdesk(
            home, "batch", write_rows(work / "own.jsonl", own), "--out", work / "out"
        )
        results = read_rows(work / "out")
        shutil.copytree(home, work / "random")
        wrong = [
            place for place, row in enumerate(own) if row["label"] != results[place]["verdict"]
        ][:FLAGGED]
        flag(home, [results[place] for place in wrong], [own[place]["label"] for place in wrong])
        flag(work / "random", results[:FLAGGED], chooser.choices(list(Verdict), k=FLAGGED))
        retraining = factdesk(home, "retrain")
        print(
            retraining.printed, factdesk(work / "random", "retrain").printed, sep="\nAt random:\n"
        )
        before, after = accuracy(work / "untouched"), accuracy(home)
    print_figures(
        {
            f"other {name} claims": f"{before[0]:.3f} to {after[0]:.3f}",
            "mean of the trained sets": f"{before[1]:.3f} to {after[1]:.3f}",
            "seconds to retrain": retraining.seconds,
            f"seconds to check {CHECKED} claims": checking.seconds,
        }
    )


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)

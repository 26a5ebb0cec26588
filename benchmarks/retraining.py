"""Reviews checks of a set that the weights never saw, retrains, and measures what changed."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, cycle, takewhile
from pathlib import Path

from benchmarks import common
from benchmarks.common import TRAINED, UNSEEN, Row, batch, factdesk, sample, seconds_of
from benchmarks.interfaces import through_the_api
from benchmarks.newsroom import add_real_documents
from benchmarks.servers import FACTDESK, scratch_folder
from engine.domain.verdicts import VERDICTS, Verdict
from storage.accounts import OWNER
from training.data.examples import read_rows
from training.evaluation.scores import score

REVIEWED, SHOWN = 150, ("accuracy", "misjudged", "sure_wrong")


@dataclass(frozen=True)
class Trial:
    """Groups of labelled claims, and a desk with the library that they may search."""

    home: Path
    groups: dict[str, list[Row]]

    def measure(self, title: str, weights: Path, *names: str) -> None:
        """Prints the figures of a folder of weights on the named groups, or on all."""
        groups = {name: self.groups[name] for name in names or self.groups}
        rows = [row | {"id": n} for n, row in enumerate(chain(*groups.values()))]
        claims, out = common.write_rows(self.home / "claims.jsonl", rows), self.home / "out.jsonl"
        out.unlink(missing_ok=True)
        settings = {"FACTDESK_HOME": str(self.home), "FACTDESK_WEIGHTS": str(weights)}
        common.timed([FACTDESK, "batch", claims, "--out", out], **settings)
        results = iter(read_rows(out))
        for name, group in groups.items():
            figures = score(group, [next(results) for _ in group]).figures
            common.print_figures({f"{title}, {name}": [round(figures[key], 3) for key in SHOWN]})


def review(home: Path, rows: Sequence[Row], verdicts: Sequence[str] = ()) -> None:
    """Checks the rows, and flags each with its label, or else with these verdicts."""
    results, desk = batch(home, rows), common.open_desk(home)
    (home / "out.jsonl").unlink()
    for result, verdict in zip(results, verdicts or [row["label"] for row in rows], strict=True):
        desk.reviews.flag(result["check_id"], OWNER, Verdict(verdict))
    desk.database.close()


def retrain(home: Path, title: str) -> Path:
    """Retrains, prints what the gate said, and returns the new weights."""
    ran, desk = factdesk(home, "retrain"), common.open_desk(home)
    print(f"{title}: {ran.seconds:.0f} s, {ran.megabytes:.0f} MB\n{ran.stdout}", flush=True)
    desk.database.close()
    return desk.versions.all()[-1].folder


def retrain_while_checking(home: Path, title: str, rows: Sequence[Row]) -> None:
    """The same, while one client checks these rows without a pause."""
    with through_the_api(home) as api, ThreadPoolExecutor(1) as pool:
        job = pool.submit(retrain, home, title)

        def check(row: Row) -> None:
            api.check(row["claim"], evidence=[{"text": item["text"]} for item in row["evidence"]])

        unfinished = takewhile(lambda _: not job.done(), cycle(rows))
        seconds = [seconds_of(check, row) for row in unfinished]
    common.print_figures({"checks meanwhile": len(seconds), **common.spread(seconds)})
    job.result()


def main(data: Path, name: str = "healthver", seeds: int = 3, most: int = 40) -> None:
    """Prints accuracy, misjudged and sure_wrong. --most samples each other public set."""
    rows, other = sample(data / name, 10_000), f"other {name} claims"
    # One claim comes with many passages, so the others share no claim with those that are reviewed.
    texts = list(dict.fromkeys(row["claim"] for row in rows))[::2]
    pool = [row for row in rows if row["claim"] in texts]
    rest = [row for row in rows if row["claim"] not in texts]
    public = [row for one in TRAINED + UNSEEN if one != name for row in sample(data / one, most)]
    with scratch_folder() as work:
        newsroom = add_real_documents(work / "library", data / "newsroom")
        trial = Trial(work / "library", {other: rest, "public sets": public, "newsroom": newsroom})
        trial.measure("before", common.open_desk(trial.home).versions.base.folder)
        for seed in reversed(range(seeds)):
            drawn, home = random.Random(seed).sample(pool, 2 * REVIEWED), work / f"seed-{seed}"
            review(home, drawn[:REVIEWED])
            trial.measure(f"seed {seed}", retrain(home, f"seed {seed}"))
        review(home, drawn[REVIEWED:])
        trial.measure("second round", retrain(home, "second round"), other)
        review(work / "random", pool[:REVIEWED], random.Random(0).choices(VERDICTS, k=REVIEWED))
        retrain_while_checking(work / "random", "at random", rest)


if __name__ == "__main__":
    common.run_with_models(main)

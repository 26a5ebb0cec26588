"""Times factdesk beside the plain pipeline, in one run, through each interface."""

import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import common
from benchmarks.common import Table, factdesk, seconds_of, spread, timed, write_rows
from benchmarks.features import time_features
from benchmarks.interfaces import on_the_page, through_the_api
from benchmarks.screenshots import NOTICE, post
from training.data.examples import read_rows

SCREENSHOTS = 10
COLUMNS = ("accuracy", "median_s", "p95_s", "seconds", "times as fast", "p95 times", "megabytes")


def one_at_a_time(home: Path, work: Path, claims: Sequence[str]) -> Table:
    """From the request to the whole answer. Each interface has a copy of the data."""
    with through_the_api(shutil.copytree(home, work / "api")) as api:
        table = {"one claim, API": spread([seconds_of(api.check, claim) for claim in claims])}
    with on_the_page(shutil.copytree(home, work / "page")) as page:
        times = []
        for claim in claims:
            page.type_claim(claim)
            times.append(seconds_of(page.send, claim))
    return table | {"one claim, page": spread(times)}


def screenshots(work: Path) -> Table:
    paths = [work / f"Fares will rise to {n}.20.png" for n in range(SCREENSHOTS + 1)]
    for number, path in enumerate(paths):
        post(NOTICE.replace("3.20", f"{number}.20")).save(path)
    with through_the_api(work / "pictures") as api:
        return {"a screenshot, API": spread([seconds_of(api.picture, one) for one in paths][1:])}


def main(
    folder: Path,
    baseline: Path,
    most: int = 140,
    many: int = 1000,
    vectors: Path | None = None,
    features: bool = True,
) -> None:
    """FOLDER is a set with a corpus. --vectors keeps the plain pipeline's index between runs.

    The plain pipeline takes one claim at a time, so its rate in a batch is that on --most claims.
    """
    rows, corpus = common.sample(folder, most, searchable=True), folder / "corpus.jsonl"
    claims, training = [row["claim"] for row in rows], read_rows(folder / "train.jsonl")
    lots = [*common.sample(folder, many), *training][:many]
    with tempfile.TemporaryDirectory() as scratch:
        work, home = Path(scratch), Path(scratch) / "home"
        asked, out = write_rows(work / "asked.jsonl", common.without_evidence(rows)), work / "out"
        plain: list[object] = [sys.executable, baseline, asked, out, "--corpus", corpus]
        plain += ["--vectors", vectors or work / "vectors"]
        ran = timed(plain)
        times = [one["seconds"] for one in read_rows(out)]
        usual, accuracy = spread(times), common.right(rows, read_rows(out))
        table = {"one claim, plain": usual | {"accuracy": accuracy, "megabytes": ran.megabytes}}

        def beside(name: str, ours: common.Ran, theirs: float | None) -> None:
            ratio = {"times as fast": theirs / ours.seconds} if theirs else {}
            table[name] = {"seconds": ours.seconds, "megabytes": ours.megabytes} | ratio

        indexing = re.search(r"indexed .* in ([\d.]+) s", ran.said)
        beside("adding the corpus", factdesk(home, "add", corpus), indexing and float(indexing[1]))
        for name, own in one_at_a_time(home, work, claims).items():
            ratios = usual["median_s"] / own["median_s"], usual["p95_s"] / own["p95_s"]
            table[name] = own | dict(zip(("times as fast", "p95 times"), ratios, strict=True))
        table |= screenshots(work)
        cold = timed([*plain, "--limit", 1]).seconds
        beside("check, from a cold start", factdesk(home, "check", claims[0]), cold)
        batch = write_rows(work / "many.jsonl", common.without_evidence(lots))
        name = f"a batch of {len(lots):,}"
        beside(name, factdesk(home, "batch", batch, "--out", out), len(lots) * fmean(times))
        by_id = {one["id"]: one for one in read_rows(out)}
        if judged := [row for row in rows if row["id"] in by_id]:
            table[name]["accuracy"] = common.right(judged, [by_id[row["id"]] for row in judged])
        check_id = by_id[lots[0]["id"]]["check_id"]
        for line in (
            ["--help"],
            ["history"],
            ["flag", check_id, "--confirm"],
            ["export", check_id],
        ):
            beside(line[0], factdesk(home, *line), None)
        common.print_table(COLUMNS, table)
        if features:
            unchecked = [row["claim"] for row in reversed(training)]
            common.print_table(
                ("command line", "page", "API"), time_features(home, work, unchecked)
            )


if __name__ == "__main__":
    typer.run(main)

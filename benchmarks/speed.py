"""Times factdesk beside the plain pipeline, in one run, through each interface."""

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import common
from benchmarks.common import Table, factdesk, seconds_of, spread, timed, write_rows
from benchmarks.features import time_features
from benchmarks.interfaces import on_the_page, through_the_api
from benchmarks.screenshots import NOTICE, post
from benchmarks.servers import scratch_folder
from training.data.examples import read_rows

SCREENSHOTS = 10
COLUMNS = ("accuracy", "median_s", "p95_s", "seconds", "times as fast", "p95 times", "megabytes")


def one_at_a_time(home: Path, work: Path, claims: Sequence[str]) -> Table:
    """Times each claim from request to whole answer, on a copy of the data."""
    with through_the_api(shutil.copytree(home, work / "api")) as api:
        table = {"one claim, API": spread([seconds_of(api.check, claim) for claim in claims])}
    with on_the_page(shutil.copytree(home, work / "page")) as page:
        times = []
        for claim in claims:
            page.type_claim(claim)
            times.append(seconds_of(page.send, claim))
    return table | {"one claim, page": spread(times)}


def screenshots(work: Path) -> Table:
    """Times checks of a screenshot through the API. The first only loads the models."""
    paths = [work / f"Fares will rise to {n}.20.png" for n in range(SCREENSHOTS + 1)]
    for number, path in enumerate(paths):
        post(NOTICE.replace("3.20", f"{number}.20")).save(path)
    with through_the_api(work / "pictures") as api:
        return {"a screenshot, API": spread([seconds_of(api.picture, path) for path in paths][1:])}


def main(
    folder: Path,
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
    bulk = [*common.sample(folder, many), *training][:many]
    with scratch_folder() as work:
        home = work / "home"
        asked, out = write_rows(work / "asked.jsonl", common.without_evidence(rows)), work / "out"
        plain: list[object] = [sys.executable, "-m", "benchmarks.plain", asked, out, corpus]
        plain.append(vectors or work / "vectors")
        ran = timed(plain)
        times = [result["seconds"] for result in read_rows(out)]
        usual, accuracy = spread(times), common.accuracy(rows, read_rows(out))
        table = {"one claim, plain": usual | {"accuracy": accuracy, "megabytes": ran.megabytes}}

        def record(name: str, ours: common.Ran, theirs: float | None) -> None:
            ratio = {"times as fast": theirs / ours.seconds} if theirs else {}
            table[name] = {"seconds": ours.seconds, "megabytes": ours.megabytes} | ratio

        indexing = re.search(r"indexed .* in ([\d.]+) s", ran.stderr)
        record("adding the corpus", factdesk(home, "add", corpus), indexing and float(indexing[1]))
        for name, timing in one_at_a_time(home, work, claims).items():
            ratios = usual["median_s"] / timing["median_s"], usual["p95_s"] / timing["p95_s"]
            table[name] = timing | dict(zip(("times as fast", "p95 times"), ratios, strict=True))
        table |= screenshots(work)
        cold = timed([*plain, "--most", 1]).seconds
        record("check, from a cold start", factdesk(home, "check", claims[0]), cold)
        batch = write_rows(work / "many.jsonl", common.without_evidence(bulk))
        name = f"a batch of {len(bulk):,}"
        record(name, factdesk(home, "batch", batch, "--out", out), len(bulk) * fmean(times))
        by_id = {result["id"]: result for result in read_rows(out)}
        if judged := [row for row in rows if row["id"] in by_id]:
            table[name]["accuracy"] = common.accuracy(judged, [by_id[row["id"]] for row in judged])
        check_id = by_id[bulk[0]["id"]]["check_id"]
        quick = ["--help"], ["history"], ["flag", check_id, "--confirm"], ["export", check_id]
        for line in quick:
            record(line[0], factdesk(home, *line), None)
        common.print_table(COLUMNS, table)
        if features:
            unchecked = [row["claim"] for row in reversed(training)]
            timings = time_features(home, work, unchecked)
            common.print_table(("command line", "page", "API"), timings)


if __name__ == "__main__":
    typer.run(main)

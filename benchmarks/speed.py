"""Times factdesk beside the plain pipeline, in one run, through each interface."""

import re
import shutil
import sys
import tempfile
import time
from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import httpx
import typer
from playwright.sync_api import expect, sync_playwright

from benchmarks import common
from benchmarks.common import Row, factdesk, spread, timed, write_rows
from benchmarks.screenshots import post, saved
from benchmarks.servers import desk_server
from run import BROWSERS
from training.data.examples import read_rows

ON_THE_PAGE, SCREENSHOTS = 20, 10
COLUMNS = ("accuracy", "median_s", "p95_s", "seconds", "times as fast", "p95 times", "megabytes")
Table = dict[str, dict[str, float]]


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def served(home: Path, rows: Sequence[Row]) -> Table:
    """One claim at a time, each new to the desk, from the request to the whole answer."""
    with desk_server(home) as (address, _), httpx.Client(timeout=300, trust_env=False) as client:

        def ask(claim: str, picture: bytes = b"") -> None:
            pictures = (
                [{"name": "post.png", "data": b64encode(picture).decode()}] if picture else []
            )
            client.post(
                f"{address}/api/checks", json={"claim": claim, "pictures": pictures}
            ).raise_for_status()

        ask("The models have loaded.")
        table = {
            "one claim, API": spread([seconds_of(ask, row["claim"]) for row in rows[ON_THE_PAGE:]])
        }
        table["one claim, page"] = spread(on_the_page(address, rows[:ON_THE_PAGE]))
        posts = [
            saved(post(f"From 1 March, bus fares will rise to {n}.20\nfor a single ticket."))
            for n in range(SCREENSHOTS + 1)
        ]
        table["a screenshot, API"] = spread(
            [seconds_of(ask, "Fares will rise to 3.20.", one.data) for one in posts][1:]
        )
    return table


def on_the_page(address: str, rows: Sequence[Row]) -> list[float]:
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, BROWSERS)), None)
        page, times = playwright.chromium.launch(executable_path=program).new_page(), []
        page.goto(address)
        expect(page.locator("#samples button").first).to_be_visible(timeout=60_000)
        for row in rows:
            page.get_by_label("Claim", exact=True).fill(row["claim"])
            started = time.perf_counter()
            page.keyboard.press("Enter")
            shown = "claim => document.querySelector('#result .claim')?.textContent === claim"
            page.wait_for_function(shown, arg=row["claim"].strip(), polling=10)
            times.append(time.perf_counter() - started)
    return times


def main(
    folder: Path, baseline: Path, most: int = 140, many: int = 1000, vectors: Path | None = None
) -> None:
    """FOLDER is a set with a corpus. --vectors keeps the plain pipeline's index between runs.

    The plain pipeline takes one claim at a time, so its rate in a batch is that on --most claims.
    """
    rows, corpus = common.sample(folder, most, searchable=True), folder / "corpus.jsonl"
    lots = [*common.sample(folder, many), *read_rows(folder / "train.jsonl")][:many]
    with tempfile.TemporaryDirectory() as scratch:
        work, home = Path(scratch), Path(scratch) / "home"
        asked, out = write_rows(work / "asked.jsonl", common.without_evidence(rows)), work / "out"
        plain = [
            sys.executable,
            baseline,
            asked,
            out,
            "--corpus",
            corpus,
            "--vectors",
            vectors or work / "vectors",
        ]
        ran = timed(plain)
        times = [one["seconds"] for one in read_rows(out)]
        usual = spread(times)
        table = {
            "one claim, plain": usual
            | {"accuracy": common.right(rows, read_rows(out)), "megabytes": ran.megabytes}
        }

        def beside(name: str, ours: common.Ran, theirs: float | None) -> None:
            ratio = {"times as fast": theirs / ours.seconds} if theirs else {}
            table[name] = {"seconds": ours.seconds, "megabytes": ours.megabytes} | ratio

        indexing = re.search(r"indexed .* in ([\d.]+) s", ran.said)
        beside("adding the corpus", factdesk(home, "add", corpus), indexing and float(indexing[1]))
        for name, own in served(shutil.copytree(home, work / "served"), rows).items():
            ratios = usual["median_s"] / own["median_s"], usual["p95_s"] / own["p95_s"]
            table[name] = own | dict(zip(("times as fast", "p95 times"), ratios, strict=True))
        claims = write_rows(work / "many.jsonl", common.without_evidence(lots))
        name = f"a batch of {len(lots):,}"
        beside(name, factdesk(home, "batch", claims, "--out", out), len(lots) * fmean(times))
        by_id = {one["id"]: one for one in read_rows(out)}
        if judged := [row for row in rows if row["id"] in by_id]:
            table[name]["accuracy"] = common.right(judged, [by_id[row["id"]] for row in judged])
        beside(
            "check, from a cold start",
            factdesk(home, "check", rows[0]["claim"]),
            timed([*plain, "--limit", 1]).seconds,
        )
        check_id = by_id[lots[0]["id"]]["check_id"]
        for command in (
            ["--help"],
            ["history"],
            ["flag", check_id, "--confirm"],
            ["export", check_id],
        ):
            beside(command[0], factdesk(home, *command), None)
    common.print_table(COLUMNS, table)


if __name__ == "__main__":
    typer.run(main)

"""Times factdesk beside the plain pipeline, in one run, on one set's library."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import typer

from benchmarks import common
from benchmarks.common import factdesk, write_rows
from engine.settings import Settings
from engine.types import Claim
from ui.desk import Desk


def main(
    folder: Path, baseline: Path, score: Path, most: int = 200, vectors: Path | None = None
) -> None:
    """FOLDER is a set with a corpus. --vectors keeps the plain pipeline's index between runs."""
    rows, corpus = common.sample(folder, most, searchable=True), folder / "corpus.jsonl"
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        labelled, out = write_rows(work / "labelled.jsonl", rows), work / "out.jsonl"
        asked = write_rows(work / "asked.jsonl", common.without_evidence(rows))
        kept = ["--vectors", str(vectors)] if vectors else []
        subprocess.run(
            [sys.executable, baseline, asked, out, "--corpus", corpus, *kept], check=True
        )
        table = {"plain": common.scored(score, labelled, out)}

        started = time.perf_counter()
        factdesk(work / "home", "add", corpus)
        adding = time.perf_counter() - started
        factdesk(work / "home", "batch", asked, "--out", out)
        table["factdesk batch"] = common.scored(score, labelled, out) | {"adding_s": adding}

        desk = Desk(Settings(home=work / "home"))
        alone = sorted(desk.check(Claim(row["claim"])).seconds for row in rows)
        table["factdesk, one at a time"] = {
            "median_s": median(alone),
            "p95_s": alone[len(alone) * 95 // 100],
        }
    for row in table.values():
        row["times as fast"] = table["plain"]["median_s"] / row["median_s"]
    columns = ("accuracy", "ndcg5", "recall5", "median_s", "p95_s", "times as fast", "adding_s")
    common.print_table(columns, table)


if __name__ == "__main__":
    typer.run(main)

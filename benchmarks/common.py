"""What the benchmarks share: samples of the sets, ways to run factdesk, and Markdown tables."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import typer

from app import build_services
from benchmarks.servers import FACTDESK
from engine.domain.settings import Settings
from engine.loading import Models
from engine.models.environment import set_up_libraries
from training.data.examples import read_rows
from ui.services.bundle import Services

TRAINED = (
    "check-covid", "fool-me-twice", "climate-fever", "averitec", "scifact", "vitaminc",
    "factcheck-bench",
)  # fmt: skip
UNSEEN = ("healthver", "wice", "fever-symmetric")
SEARCHED = ("check-covid", "fever", "fool-me-twice")

Row = dict[str, Any]
Table = dict[str, dict[str, float]]


def sample(folder: Path, most: int, *, searchable: bool = False) -> list[Row]:
    """A seeded sample of a dev split. A smaller one is the start of a larger one."""
    rows = read_rows(folder / "dev.jsonl")
    if searchable:
        rows = [row for row in rows if row["label"] != "not_enough_evidence" or not row["evidence"]]
    random.Random(0).shuffle(rows)
    return rows[:most]


def without_evidence(rows: Iterable[Row]) -> list[Row]:
    """The rows with their evidence taken out, so that the library is searched."""
    return [row | {"evidence": []} for row in rows]


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    """Writes the rows as JSON lines, and returns the path."""
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


class Ran(NamedTuple):
    """A finished command: its time, the peak memory of its largest process, and its output."""

    seconds: float
    megabytes: float
    stdout: str
    stderr: str


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    """Calls the function, and returns how long that took."""
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def timed(command: Sequence[object], **settings: str) -> Ran:
    """Runs a command with these environment variables added. It must succeed."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        process = subprocess.Popen(
            [*map(str, command)], env=os.environ | settings, stdout=out, stderr=err
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        out.seek(0)
        err.seek(0)
        if status:
            raise RuntimeError(err.read())
        return Ran(seconds, usage.ru_maxrss / 1024, out.read(), err.read())


def factdesk(home: Path, *arguments: object) -> Ran:
    """Runs and times a command of factdesk on a data folder."""
    return timed([FACTDESK, *arguments], FACTDESK_HOME=str(home))


def try_factdesk(
    home: Path, *arguments: object, **options: Any
) -> subprocess.CompletedProcess[bytes]:
    """Runs a command that may be refused or killed. `options` are those of `subprocess.run`."""
    command = [str(FACTDESK), *map(str, arguments)]
    environment = os.environ | {"FACTDESK_HOME": str(home)}
    return subprocess.run(command, env=environment, capture_output=True, text=False, **options)


def batch(home: Path, rows: Iterable[Row]) -> list[Row]:
    """Checks the rows with `factdesk batch`, and returns the results."""
    home.mkdir(exist_ok=True)
    factdesk(home, "batch", write_rows(home / "asked.jsonl", rows), "--out", home / "out.jsonl")
    return read_rows(home / "out.jsonl")


def open_desk(home: Path, models: Models | None = None) -> Services:
    """Builds the services on a data folder in this process, with new models or shared ones."""
    settings = Settings(home=home)
    return build_services(settings, models or Models(settings))


def run_with_models(main: Callable[..., None]) -> None:
    """Runs a benchmark that loads models itself, with the libraries set up as factdesk has them."""
    set_up_libraries()
    typer.run(main)


def accuracy(rows: Sequence[Row], results: Sequence[Row]) -> float:
    """The share of the results whose verdict is their row's label."""
    pairs = zip(rows, results, strict=True)
    return fmean(row["label"] == result.get("verdict") for row, result in pairs)


def spread(seconds: Sequence[float]) -> dict[str, float]:
    """The median and the 95th percentile of some times."""
    return {"median_s": median(seconds), "p95_s": sorted(seconds)[len(seconds) * 95 // 100]}


def print_figures(figures: Mapping[str, object]) -> None:
    """Prints each figure as a row of a Markdown table."""
    for name, value in figures.items():
        print(f"| {name} | {round(value, 3) if isinstance(value, float) else value} |", flush=True)


def print_table(columns: Sequence[str], rows: Mapping[str, Mapping[str, float]]) -> None:
    """Prints a Markdown table. A figure that a row lacks leaves its cell empty."""
    print(f"\n| | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name, row in rows.items():
        cells = [f"{round(row[column], 3):g}" if column in row else "" for column in columns]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

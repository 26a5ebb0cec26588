"""What the benchmarks share: the sets, their samples, and Markdown tables."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

from training.data.examples import read_rows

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
    return [row | {"evidence": []} for row in rows]


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


class Ran(NamedTuple):
    seconds: float
    megabytes: float
    printed: str
    said: str


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def timed(command: Sequence[object], **settings: str) -> Ran:
    """With its peak memory, and what it wrote to standard output and standard error."""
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
    return timed([Path(sys.executable).with_name("factdesk"), *arguments], FACTDESK_HOME=str(home))


def batch(home: Path, rows: Iterable[Row]) -> list[Row]:
    home.mkdir(exist_ok=True)
    factdesk(home, "batch", write_rows(home / "asked.jsonl", rows), "--out", home / "out.jsonl")
    return read_rows(home / "out.jsonl")


def right(rows: Sequence[Row], results: Sequence[Row]) -> float:
    return fmean(row["label"] == one.get("verdict") for row, one in zip(rows, results, strict=True))


def spread(seconds: Sequence[float]) -> dict[str, float]:
    return {"median_s": median(seconds), "p95_s": sorted(seconds)[len(seconds) * 95 // 100]}


def print_figures(figures: Mapping[str, object]) -> None:
    for name, value in figures.items():
        print(f"| {name} | {round(value, 3) if isinstance(value, float) else value} |", flush=True)


def scored(script: Path, claims: Path, results: Path) -> dict[str, float]:
    return dict(json.loads(subprocess.check_output([sys.executable, script, claims, results])))


def print_table(columns: Sequence[str], rows: Mapping[str, Mapping[str, float]]) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name, row in rows.items():
        cells = [f"{round(row[column], 3):g}" if column in row else "" for column in columns]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

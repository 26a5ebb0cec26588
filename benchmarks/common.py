"""What the benchmarks share: the sets, their samples, and Markdown tables."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from training.data.examples import read_rows

TRAINED = (
    "check-covid", "fool-me-twice", "climate-fever", "averitec", "scifact", "vitaminc",
    "factcheck-bench",
)  # fmt: skip
UNSEEN = ("healthver", "wice", "fever-symmetric")
SEARCHED = ("check-covid", "fever", "fool-me-twice")

Row = dict[str, Any]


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


def factdesk(home: Path, *arguments: object) -> None:
    command = [str(Path(sys.executable).with_name("factdesk")), *map(str, arguments)]
    environment = os.environ | {"FACTDESK_HOME": str(home)}
    subprocess.run(command, env=environment, stdout=sys.stderr, check=True)


def scored(script: Path, claims: Path, results: Path) -> dict[str, float]:
    return dict(json.loads(subprocess.check_output([sys.executable, script, claims, results])))


def print_table(columns: Sequence[str], rows: Mapping[str, Mapping[str, float]]) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name, row in rows.items():
        cells = [f"{round(row[column], 3):g}" if column in row else "" for column in columns]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

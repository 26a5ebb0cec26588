"""Makes a set's real documents the library, checks its claims against them, and scores those."""

import json
from pathlib import Path

import typer

from benchmarks import common
from benchmarks.common import Row, batch, factdesk
from benchmarks.servers import scratch_folder
from training.data.examples import read_rows
from training.evaluation.scores import score

MEASURES = ("claims", "accuracy", "misjudged", "sure_right", "sure_wrong", "ece")
GROUPS = {"all": "", "on prose": "a", "on tables": "b"}


def add_real_documents(home: Path, folder: Path) -> list[Row]:
    """Makes a set's documents the library, with their details, and returns its claims."""
    factdesk(home, "add", folder / "docs")
    details = json.loads((folder / "library.json").read_bytes())
    for document in json.loads(factdesk(home, "documents", "--json").stdout):
        known = details.get(document["name"], {})
        if edits := [f"--{field}={known[field]}" for field in ("title", "date") if field in known]:
            factdesk(home, "edit", document["id"], *edits)
    kept = ("id", "claim", "date", "speaker", "label", "also")
    return [
        {key: row[key] for key in kept if key in row} for row in read_rows(folder / "dev.jsonl")
    ]


def main(folder: Path, keep: Path | None = None) -> None:
    """FOLDER has docs/, library.json and dev.jsonl. --keep names a file for the results."""
    with scratch_folder() as work:
        rows = add_real_documents(work / "home", folder)
        results = batch(work / "home", rows)
    if keep:
        common.write_rows(keep, results)
    pairs, table = list(zip(rows, results, strict=True)), {}
    for name, start in GROUPS.items():
        if group := [pair for pair in pairs if pair[0]["id"].startswith(start)]:
            table[name] = score(*zip(*group, strict=True)).figures
    common.print_table(MEASURES, table)


if __name__ == "__main__":
    typer.run(main)

"""Kills each command at random moments, and looks for anything lost."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import typer

from benchmarks.common import write_rows
from benchmarks.servers import PROGRAMS
from engine.environment import set_up_libraries
from engine.settings import Settings
from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from storage.history.checks import Filter
from storage.scratch import delete_abandoned
from training.generate.world import World
from ui.desk import Desk
from ui.work import review
from ui.work.doctor import examine

TURNS = (
    "add", "batch", "check", "backup", "restore", "retrain",
    "add", "batch", "check", "backup", "restore", "add", "batch", "check",
)  # fmt: skip
DOCUMENTS, CLAIMS = 1100, 24


def flag_some(desk: Desk, world: World) -> None:
    """Enough for a retraining."""
    for fact in (world.fact("incident") for _ in range(12)):
        alleged = Document(id="given-1", text=f"A lawsuit alleges that {fact.clause}.")
        review.flag(
            desk, desk.check(Claim(fact.statement, (alleged,))).check_id, OWNER, Verdict.SUPPORTED
        )


def survive_kills(desk: Desk, kills: int, seed: int) -> Counter[str]:
    """Raises an AssertionError on the first loss.

    Each command is first timed. Most kills then fall late in its run, where it is writing.
    """
    world, chooser, counts = World(seed), random.Random(seed), Counter[str]()
    work = desk.home.parent
    flag_some(desk, world)
    stored, documents, unfinished = set[str](), set[str](), 0
    durations: dict[str, float] = {}
    for number, command in enumerate(cycle(TURNS)):
        if counts["killed"] >= kills:
            break
        facts, out = [world.fact() for _ in range(DOCUMENTS)], work / "out.jsonl"
        corpus = [{"id": f"{number}-{n}", "text": fact.proof} for n, fact in enumerate(facts)]
        if command == "batch" and not unfinished:
            write_rows(
                work / "claims.jsonl",
                ({"id": n, "claim": facts[n].statement} for n in range(CLAIMS)),
            )
        backup = work / "desk.backup"
        if command == "backup":
            backup.unlink(missing_ok=True)
        if command == "restore":
            # What a killed backup left is restored, and so shown to be whole.
            if not backup.exists():
                _run(desk, ["backup", backup], None)
            desk.database.set_value("not in the backup", "yes")
        arguments: dict[str, list[object]] = {
            "add": [write_rows(work / "corpus.jsonl", corpus)],
            "batch": [work / "claims.jsonl", "--out", out],
            "check": [facts[0].statement, "--json"],
            "backup": [backup],
            "restore": [backup, "--replace"],
        }
        share = chooser.uniform(0.7 if chooser.random() < 0.8 else 0, 1)
        started, held, usual = time.monotonic(), desk.shelf.count(), durations.get(command)
        printed, was_killed = _run(
            desk, [command, *arguments.get(command, [])], usual and share * usual
        )
        if not was_killed:
            durations[command] = time.monotonic() - started
        counts["adds killed after storing"] += was_killed and desk.shelf.count() > held
        counts["killed" if was_killed else "finished"] += 1
        if command == "add" and "added" in printed:
            documents |= {row["id"] for row in corpus}
        if command == "check" and printed.endswith("}\n"):
            stored.add(json.loads(printed)["check_id"])
        if command == "batch" and out.exists():
            results = [
                json.loads(line) for line in out.read_text().rpartition("\n")[0].splitlines()
            ]
            assert [one["id"] for one in results] == list(range(len(results)))
            assert len(results) >= unfinished
            counts["batches killed after writing"] += unfinished < len(results) < CLAIMS
            stored |= {one["check_id"] for one in results}
            unfinished = len(results) % CLAIMS
        reopened = Desk(desk.settings)
        faults = [said for is_well, said in examine(reopened) if not is_well]
        assert not faults, (number, command, faults)
        delete_abandoned(work)
        assert not [*work.glob(".backup-*"), *desk.home.glob(".backup-*")]
        if command == "restore":
            assert reopened.shelf.count() == held
            is_restored = not reopened.database.value("not in the backup")
            assert is_restored or was_killed
            counts["restores killed after storing"] += was_killed and is_restored
        assert documents <= set(reopened.shelf.ids())
        assert all(reopened.history.count(Filter(query=check_id)) for check_id in stored)
        assert len(reopened.library.rows.ids("text")) >= reopened.shelf.count()
        reopened.close()
    counts.update({"checks kept": len(stored), "documents kept": desk.shelf.count()})
    return counts


def _run(desk: Desk, line: list[object], seconds: float | None) -> tuple[str, bool]:
    """What it printed, and whether it was killed."""
    command = [str(PROGRAMS / "factdesk"), *map(str, line)]
    environment = os.environ | {"FACTDESK_HOME": str(desk.home)}
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, timeout=seconds, check=True
        )
    except subprocess.TimeoutExpired as killed:  # With SIGKILL.
        return (killed.stdout or b"").decode(), True
    return done.stdout.decode(), False


def main(kills: int = 100, seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(survive_kills(Desk(Settings(home=Path(scratch) / "home")), kills, seed)))


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)

"""Kills each command at random moments, and looks for anything lost."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import typer

from benchmarks.common import write_rows
from benchmarks.servers import PROGRAMS
from engine.settings import Settings
from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from storage.history.checks import Filter
from training.generate.world import World
from ui.desk import Desk
from ui.work import review
from ui.work.doctor import examine

# What each command prints once its imports are behind it, and for how long after that it works.
AT_WORK = {"add": ("Adding", 1.2), "batch": ("Checking", 1.5), "retrain": ("Training", 5.0)}


def flag_some(desk: Desk, world: World) -> None:
    """Enough for a retraining."""
    for fact in (world.fact("incident") for _ in range(12)):
        alleged = Document(id="given-1", text=f"A lawsuit alleges that {fact.clause}.")
        review.flag(
            desk, desk.check(Claim(fact.statement, (alleged,))).check_id, OWNER, Verdict.SUPPORTED
        )


def survive_kills(desk: Desk, rounds: int, seed: int) -> Counter[str]:
    """Raises an AssertionError on the first loss. One kill in four comes during the start."""
    world, chooser, counts = World(seed), random.Random(seed), Counter[str]()
    work = desk.home.parent
    flag_some(desk, world)
    stored, documents, unfinished = set[str](), set[str](), 0
    for number in range(rounds):
        command = ("add", "batch", "check", "retrain")[number % 4]
        facts, out = [world.fact() for _ in range(600)], work / "out.jsonl"
        corpus = [{"id": f"{number}-{n}", "text": fact.proof} for n, fact in enumerate(facts)]
        if command == "batch" and not unfinished:
            write_rows(
                work / "claims.jsonl", ({"id": n, "claim": facts[n].statement} for n in range(40))
            )
        arguments: dict[str, list[object]] = {
            "add": [write_rows(work / "corpus.jsonl", corpus)],
            "batch": [work / "claims.jsonl", "--out", out],
            "check": [facts[0].statement, "--json"],
        }
        printed, was_killed = _run_and_kill(desk, command, arguments.get(command, []), chooser)
        counts["killed" if was_killed else "finished first"] += 1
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
            stored |= {one["check_id"] for one in results}
            unfinished = len(results) % 40
        reopened = Desk(desk.settings)
        assert not [said for is_well, said in examine(reopened) if not is_well]
        assert documents <= set(reopened.shelf.ids())
        assert all(reopened.history.count(Filter(query=check_id)) for check_id in stored)
        assert all(one.passages for one in reopened.shelf.listings())
        reopened.database.close()
    counts.update({"checks kept": len(stored), "documents kept": desk.shelf.count()})
    return counts


def _run_and_kill(
    desk: Desk, command: str, arguments: list[object], chooser: random.Random
) -> tuple[str, bool]:
    line = [str(PROGRAMS / "factdesk"), command, *map(str, arguments)]
    environment = os.environ | {"FACTDESK_HOME": str(desk.home)}
    with tempfile.TemporaryFile("w+") as printed:
        process = subprocess.Popen(
            line, env=environment, stdout=printed, stderr=subprocess.PIPE, text=True
        )
        sign, seconds = AT_WORK.get(command, ("", 6.0))
        if sign and chooser.random() < 0.75:
            any(sign in said for said in process.stderr or ())
        time.sleep(chooser.uniform(0, seconds))
        was_running = process.poll() is None
        process.kill()
        process.communicate()
        printed.seek(0)
        return printed.read(), was_running


def main(rounds: int = 100, seed: int = 0) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(survive_kills(Desk(Settings(home=Path(scratch) / "home")), rounds, seed)))


if __name__ == "__main__":
    typer.run(main)

"""Kills each command at random moments, and looks for anything lost."""

import json
import random
import subprocess
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks.common import open_desk, run_with_models, try_factdesk, write_rows
from benchmarks.servers import scratch_folder
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.settings import Settings
from engine.domain.verdicts import Verdict
from storage.accounts import OWNER
from storage.history.checks import Filter
from storage.scratch import delete_abandoned
from training.generate.world import World
from ui.services.bundle import Services
from ui.services.doctor import Doctor

TURNS = (
    "add", "batch", "check", "backup", "restore", "retrain",
    "add", "batch", "check", "backup", "restore", "add", "batch", "check",
)  # fmt: skip
DOCUMENTS, CLAIMS = 1100, 24


def flag_some(desk: Services, world: World) -> None:
    """Checks and corrects enough claims for a retraining."""
    for fact in (world.fact("incident") for _ in range(12)):
        alleged = Document.plain(f"A lawsuit alleges that {fact.clause}.", id="given-1")
        result = desk.checks.check(Claim(fact.statement, (alleged,)))
        desk.reviews.flag(result.check_id, OWNER, Verdict.SUPPORTED)


def survive_kills(desk: Services, kills: int, seed: int, **durations: float) -> Counter[str]:
    """Kills commands and counts what happened. The first loss raises an AssertionError.

    Each command is first timed, unless `durations` has its seconds. Most kills then fall late in
    its run, where it is writing.
    """
    world, chooser, counts = World(seed), random.Random(seed), Counter[str]()
    home, work = desk.database.home, desk.database.home.parent
    flag_some(desk, world)
    stored, documents, unfinished = set[str](), set[str](), 0
    for number, command in enumerate(cycle(TURNS)):
        if counts["killed"] >= kills:
            break
        facts, out = [world.fact() for _ in range(DOCUMENTS)], work / "out.jsonl"
        corpus = [{"id": f"{number}-{n}", "text": fact.proof} for n, fact in enumerate(facts)]
        if command == "batch" and not unfinished:
            claims = [{"id": n, "claim": facts[n].statement} for n in range(CLAIMS)]
            write_rows(work / "claims.jsonl", claims)
        backup = work / "desk.backup"
        if command == "backup":
            backup.unlink(missing_ok=True)
        if command == "restore":
            # What a killed backup left is restored, and so shown to be whole.
            if not backup.exists():
                try_factdesk(home, "backup", backup, check=True)
            desk.database.set_value("not in the backup", "yes")
        arguments: dict[str, list[object]] = {
            "add": [write_rows(work / "corpus.jsonl", corpus)],
            "batch": [work / "claims.jsonl", "--out", out],
            "check": [facts[0].statement, "--json"],
            "backup": [backup],
            "restore": [backup, "--replace"],
        }
        share = chooser.uniform(0.7 if chooser.random() < 0.8 else 0, 1)
        started, held, usual = time.monotonic(), desk.documents.count(), durations.get(command)
        line = [command, *arguments.get(command, [])]
        printed, was_killed = _run(home, line, usual and share * usual)
        if not was_killed:
            durations[command] = time.monotonic() - started
        counts["adds killed after storing"] += was_killed and desk.documents.count() > held
        counts["killed" if was_killed else "finished"] += 1
        if command == "add" and "added" in printed:
            documents |= {row["id"] for row in corpus}
        if command == "check" and printed.endswith("}\n"):
            stored.add(json.loads(printed)["check_id"])
        if command == "batch" and out.exists():
            results = list(map(json.loads, out.read_text().rpartition("\n")[0].splitlines()))
            assert [result["id"] for result in results] == list(range(len(results)))
            assert len(results) >= unfinished
            counts["batches killed after writing"] += unfinished < len(results) < CLAIMS
            stored |= {result["check_id"] for result in results}
            unfinished = len(results) % CLAIMS
        reopened = open_desk(home, desk.checks.models)
        faults = _faults(reopened)
        assert not faults, (number, command, faults)
        delete_abandoned(work)
        assert not [*work.glob(".backup-*"), *home.glob(".backup-*")]
        if command == "restore":
            assert reopened.documents.count() == held
            is_restored = not reopened.database.value("not in the backup")
            assert is_restored or was_killed
            counts["restores killed after storing"] += was_killed and is_restored
        assert documents <= set(reopened.documents.ids())
        assert all(reopened.history.count(Filter(query=check_id)) for check_id in stored)
        assert len(reopened.checks.library.rows.ids("text")) >= reopened.documents.count()
        reopened.database.close()
    counts.update({"checks kept": len(stored), "documents kept": desk.documents.count()})
    return counts


def _faults(desk: Services) -> list[str]:
    doctor = Doctor(Settings(home=desk.database.home), desk.versions, lambda: desk)
    return [finding for is_well, finding in doctor.examine() if not is_well]


def _run(home: Path, line: list[object], seconds: float | None) -> tuple[str, bool]:
    """What it printed, and whether it was killed."""
    try:
        return try_factdesk(home, *line, timeout=seconds, check=True).stdout.decode(), False
    except subprocess.TimeoutExpired as killed:  # With SIGKILL.
        return (killed.stdout or b"").decode(), True


def main(kills: int = 100, seed: int = 0) -> None:
    """Kills commands on a scratch desk, --kills times."""
    with scratch_folder() as scratch:
        print(dict(survive_kills(open_desk(scratch / "home"), kills, seed)))


if __name__ == "__main__":
    run_with_models(main)

"""Grows a library and a history with made-up entries, and times what users do with them.

A made-up passage has a real passage's words in a shuffled mix, and a vector near a real one's.
"""

import random
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np
import psutil
import typer
from sqlalchemy import insert, select

from benchmarks.common import (
    Table,
    factdesk,
    print_figures,
    print_table,
    sample,
    seconds_of,
    spread,
)
from benchmarks.screenshots import post, saved
from engine.environment import set_up_libraries
from engine.ports import Matrix
from engine.retrieval.embedding import embed_queries
from engine.settings import Settings
from engine.types import Claim, Document, Passage, Verdict
from storage.accounts import OWNER
from storage.history.checks import Filter
from storage.library import writing
from storage.library.records import Arrival, Embedded, Provenance
from storage.tables import checks, trails
from training.generate.world import World
from ui.desk import Desk
from ui.models import Models
from ui.work.intake import add_documents
from ui.work.library import remove_documents

PASSAGES_A_DOCUMENT, DOCUMENTS_A_STEP, TOP = 20, 250, 20
SIZES = (10_000, 100_000, 1_000_000)


def made_up(
    words: list[str], vectors: Matrix, count: int, draw: np.random.Generator
) -> Iterator[tuple[Arrival, Embedded]]:
    for _ in range(count // PASSAGES_A_DOCUMENT):
        own = [
            " ".join(words[n] for n in draw.integers(len(words), size=25))
            for _ in range(PASSAGES_A_DOCUMENT)
        ]
        document = Document(id=uuid.uuid4().hex, text="\n\n".join(own))
        mixed = vectors[draw.integers(len(vectors), size=(PASSAGES_A_DOCUMENT, 2))].mean(1)
        near = mixed + draw.normal(0, 0.015, mixed.shape).astype(np.float32)
        near /= np.linalg.norm(near, axis=1, keepdims=True)
        passages = [Passage(document, 0, text) for text in own]
        arrival = Arrival(document, Provenance(file_id=document.id, digest=document.id))
        yield arrival, Embedded(passages, near[0], np.stack([near, near], axis=1))


def grow(desk: Desk, sizes: list[int], work: Path) -> Iterator[tuple[int, Path, float]]:
    """Each size, a copy of the data at that size, and the core-seconds to store 1,000 passages."""
    rows, draw = desk.library.rows, np.random.default_rng(0)
    real = list(rows.passages(rows.ids("text")).values())
    texts, vectors = [one.passage.text for one in real], np.stack([one.vector for one in real])
    words, step = " ".join(texts).split(), PASSAGES_A_DOCUMENT * DOCUMENTS_A_STEP
    for size in sizes:
        storing, count = 0.0, size - rows.position().last
        for start in range(0, count - count % PASSAGES_A_DOCUMENT, step):
            entries = list(made_up(words, vectors, min(step, count - start), draw))
            started = time.process_time()
            writing.put(desk.shelf, entries)
            desk.library.index.filled()
            storing += time.process_time() - started
        desk.close()
        yield size, shutil.copytree(desk.home, work / str(size)), 1000 * storing / max(1, count)


def recall(desk: Desk, claims: list[str]) -> float:
    """The share of the exact nearest passages that the index finds."""
    queries = embed_queries(claims, desk.models.embedder())
    exact = desk.library.rows.nearest("text", queries, TOP)
    found = [desk.library.index.nearest("text", query, TOP) for query in queries]
    return fmean(len({*one} & {*best}) / TOP for one, best in zip(found, exact, strict=True))


def use(homes: dict[int, Path], models: Models, claims: list[str]) -> Table:
    """Each claim goes to every size in turn, so that the machine's moods fall on all alike."""
    desks = {size: Desk(Settings(home=home)) for size, home in homes.items()}
    for desk in desks.values():
        desk.models = models
        desk.check(Claim("The index has loaded."))
    times = [[desk.check(Claim(claim)).seconds for desk in desks.values()] for claim in claims]
    world, table = World(0), {}
    report = Document(id="report", text=" ".join(world.fact().proof for _ in range(500)))
    for (size, desk), own in zip(desks.items(), zip(*times, strict=True), strict=True):
        table[f"{size:,} passages"] = spread(own) | {
            "recall@20": recall(desk, claims),
            "a cold check, s": factdesk(desk.home, "check", claims[0]).seconds,
            "adding 500 sentences, s": seconds_of(add_documents, desk, [report]),
            "removing them, s": seconds_of(remove_documents, desk, [report.id], OWNER),
            "disk, MB": round(sum(one.stat().st_size for one in desk.home.rglob("*")) / 1e6),
        }
    return table


def memory(home: Path, claims: list[str]) -> dict[str, object]:
    desk, process, sizes = Desk(Settings(home=home)), psutil.Process(), []
    desk.check(Claim("Fares will rise.", pictures=(saved(post()),)))
    for claim in claims:
        desk.check(Claim(claim))
        sizes.append(process.memory_info().rss / 1e6)
    return {
        f"megabytes after {n + 1:,} checks": round(sizes[n])
        for n in (len(sizes) // 10 - 1, len(sizes) // 2 - 1, len(sizes) - 1)
    } | {"megabytes at most": round(max(sizes))}


def history(desk: Desk, count: int) -> dict[str, object]:
    with desk.database.transaction(writes=True) as connection:
        pairs = [
            (dict(one), dict(trail))
            for one, trail in zip(
                *(connection.execute(select(table)).mappings().all() for table in (checks, trails)),
                strict=True,
            )
        ]
        for start in range(len(pairs) + 1, count + 1, 1000):
            chosen = list(enumerate(random.choices(pairs, k=min(1000, count + 1 - start)), start))
            connection.execute(
                insert(checks), [one | {"number": n, "check_id": f"c{n}"} for n, (one, _) in chosen]
            )
            connection.execute(
                insert(trails), [trail | {"check_number": n} for n, (_, trail) in chosen]
            )

    def page(wanted: Filter, skip: int) -> None:
        desk.history.count(wanted)
        desk.history.search(wanted, 15, skip)

    wanted = {
        "newest": Filter(),
        "by words": Filter(query="film american"),
        "by verdict": Filter(verdict=Verdict.REFUTED),
        "the queue": Filter(queue=True),
    }
    return {
        f"history of {count:,}, {name}, s": seconds_of(page, one, 150)
        for name, one in wanted.items()
    }


def main(
    folder: Path,
    largest: int = 1_000_000,
    most: int = 100,
    repeats: int = 2000,
    past: int = 100_000,
) -> None:
    """FOLDER is a set with a corpus of under 10,000 passages, and --repeats claims or more."""
    claims = [row["claim"] for row in sample(folder, max(most, repeats))]
    with tempfile.TemporaryDirectory() as scratch:
        factdesk(home := Path(scratch) / "home", "add", folder / "corpus.jsonl")
        desk, sizes = Desk(Settings(home=home)), [size for size in SIZES if size <= largest]
        grown = list(grow(desk, sizes, Path(scratch)))
        homes = {size: copy for size, copy, _ in grown}
        table = use(homes, desk.models, claims[:most])
        for row, (_, _, storing) in zip(table.values(), grown, strict=True):
            row["storing 1,000, core-s"] = storing
        print_table(list(row), table)
        if repeats and 100_000 in homes:
            with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # With its own memory.
                print_figures(apart.submit(memory, homes[100_000], claims[:repeats]).result())
        print_figures(history(Desk(Settings(home=homes[sizes[0]])), past))


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)

"""Grows a library and a history with made-up entries, and times what users do with them.

A made-up passage has a real passage's words in a shuffled mix, and a vector near a real one's.
"""

import random
import shutil
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import numpy as np
import psutil
from sqlalchemy import insert, select

from benchmarks import common
from benchmarks.common import Table, factdesk, open_desk, print_figures, seconds_of, spread
from benchmarks.screenshots import post, saved
from benchmarks.servers import scratch_folder
from engine.domain.claims import Claim
from engine.domain.documents import Document, Passage
from engine.domain.vectors import Matrix
from engine.domain.verdicts import Verdict
from engine.loading import Models
from engine.models.embedding import embed_queries
from storage.accounts import OWNER
from storage.history.checks import Filter
from storage.library import writing
from storage.library.records import Embedded, PendingDocument, Provenance
from storage.tables import checks, trails
from training.generate.world import World
from ui.services.bundle import Services

PASSAGES_A_DOCUMENT, PASSAGES_A_STEP, TOP = 20, 5000, 20
SIZES = (10_000, 100_000, 1_000_000)


def made_up(
    words: list[str], vectors: Matrix, count: int, draw: np.random.Generator
) -> Iterator[tuple[PendingDocument, Embedded]]:
    """Makes documents with `count` passages in all, each with its vectors."""
    for _ in range(count // PASSAGES_A_DOCUMENT):
        places = draw.integers(len(words), size=(PASSAGES_A_DOCUMENT, 25))
        texts = [" ".join(words[place] for place in row) for row in places]
        document = Document.plain("\n\n".join(texts), id=uuid.uuid4().hex)
        mixed = vectors[draw.integers(len(vectors), size=(PASSAGES_A_DOCUMENT, 2))].mean(1)
        near = mixed + draw.normal(0, 0.015, mixed.shape).astype(np.float32)
        near /= np.linalg.norm(near, axis=1, keepdims=True)
        passages = [Passage(document, 0, text) for text in texts]
        pending = PendingDocument(document, Provenance(file_id=document.id, digest=document.id))
        yield pending, Embedded(passages, near[0], np.stack([near, near], axis=1))


def _summed(measure: Callable[[psutil.Process], float]) -> float:
    """The sum over this process and all that it started, such as the worker that runs Chroma."""
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):  # It has ended meanwhile.
            total += measure(process)
    return total


def core_seconds() -> float:
    """The processor time of this process and all that it started, running or ended."""
    return _summed(lambda process: sum(process.cpu_times()[:4]))


def megabytes() -> float:
    """The resident memory of this process and all that it started."""
    return _summed(lambda process: process.memory_info().rss / 1e6)


def grow(desk: Services, sizes: list[int], work: Path) -> Iterator[tuple[int, Path, float]]:
    """Each size, a copy of the data at that size, and the core-seconds to store 1,000 passages."""
    library, draw = desk.checks.library, np.random.default_rng(0)
    real = library.rows.passages(library.rows.ids("text")).values()
    words = [word for stored in real for word in stored.passage.text.split()]
    vectors = np.stack([stored.vector for stored in real])
    for size in sizes:
        library.index.nearest("text", vectors[0], 1)  # So that the worker's start is not counted.
        storing, count = 0.0, size - library.rows.position().last
        for start in range(0, count - count % PASSAGES_A_DOCUMENT, PASSAGES_A_STEP):
            entries = list(made_up(words, vectors, min(PASSAGES_A_STEP, count - start), draw))
            started = core_seconds()
            writing.put(desk.documents, entries)
            library.index.update()
            storing += core_seconds() - started
        desk.database.close()
        copy = shutil.copytree(desk.database.home, work / str(size))
        yield size, copy, 1000 * storing / max(1, count)


def recall(desk: Services, claims: list[str]) -> float:
    """The share of the exact nearest passages that the index finds."""
    queries, library = embed_queries(claims, desk.checks.models.embedder()), desk.checks.library
    return fmean(
        len({*library.index.nearest("text", query, TOP)} & {*exact}) / TOP
        for query, exact in zip(queries, library.rows.nearest("text", queries, TOP), strict=True)
    )


def use(homes: dict[int, Path], models: Models, claims: list[str]) -> Table:
    """Times each library. A claim goes to every size in turn, so a slow spell hits all alike."""
    desks = {size: open_desk(home, models) for size, home in homes.items()}
    times: dict[int, list[float]] = {size: [] for size in desks}
    for claim in ["The index has loaded.", *claims]:
        for size, desk in desks.items():
            times[size].append(desk.checks.check(Claim(claim)).seconds)
    world, table = World(0), {}
    report = Document.plain(" ".join(world.fact().proof for _ in range(500)), id="report")
    for size, desk in desks.items():
        table[f"{size:,} passages"] = spread(times[size][1:]) | {
            "recall@20": recall(desk, claims),
            "a cold check, s": factdesk(homes[size], "check", claims[0]).seconds,
            "adding 500 sentences, s": seconds_of(desk.library.add_documents, [report]),
            "removing them, s": seconds_of(desk.library.remove, [report.id], OWNER),
            "disk, MB": round(sum(path.stat().st_size for path in homes[size].rglob("*")) / 1e6),
        }
    return table


def memory(home: Path, claims: list[str]) -> dict[str, object]:
    """The memory in use as the claims are checked, with the models for pictures loaded too."""
    checks, sizes = open_desk(home).checks, []
    checks.check(Claim("Fares will rise.", pictures=(saved(post()),)))
    for claim in claims:
        checks.check(Claim(claim))
        sizes.append(round(megabytes()))
    counts = len(sizes) // 10, len(sizes) // 2, len(sizes)
    after = {f"megabytes after {count:,} checks": sizes[count - 1] for count in counts}
    return {**after, "megabytes at most": max(sizes)}


def history(desk: Services, count: int) -> dict[str, object]:
    """Fills the history with copies of its checks, and times a page of it for each filter."""
    with desk.database.transaction(writes=True) as connection:
        stored = (connection.execute(select(table)).mappings().all() for table in (checks, trails))
        pairs = list(zip(*stored, strict=True))
        for n in range(len(pairs) + 1, count + 1):
            check, trail = random.choice(pairs)
            connection.execute(insert(checks), {**check, "number": n, "check_id": f"c{n}"})
            connection.execute(insert(trails), {**trail, "check_number": n})

    def page(wanted: Filter) -> None:
        desk.history.count(wanted)
        desk.history.search(wanted, 15, 150)

    filters = {
        "newest": Filter(),
        "by words": Filter(query="film american"),
        "by verdict": Filter(verdict=Verdict.REFUTED),
        "the queue": Filter(queue=True),
    }
    return {
        f"history of {count:,}, {name}, s": seconds_of(page, wanted)
        for name, wanted in filters.items()
    }


def main(
    folder: Path,
    largest: int = 1_000_000,
    most: int = 100,
    repeats: int = 2000,
    past: int = 100_000,
) -> None:
    """FOLDER is a set with a corpus of under 10,000 passages, and --repeats claims or more."""
    claims = [row["claim"] for row in common.sample(folder, max(most, repeats))]
    with scratch_folder() as scratch:
        factdesk(home := scratch / "home", "add", folder / "corpus.jsonl")
        desk, sizes = open_desk(home), [size for size in SIZES if size <= largest]
        grown = list(grow(desk, sizes, scratch))
        homes = {size: copy for size, copy, _ in grown}
        table = use(homes, desk.checks.models, claims[:most])
        for row, (_, _, storing) in zip(table.values(), grown, strict=True):
            row["storing 1,000, core-s"] = storing
        common.print_table(list(row), table)
        if repeats and 100_000 in homes:
            with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # With its own memory.
                print_figures(apart.submit(memory, homes[100_000], claims[:repeats]).result())
        print_figures(history(open_desk(homes[sizes[0]]), past))


if __name__ == "__main__":
    common.run_with_models(main)

"""Grows a library and a history with made-up entries, and times what users do with them.

A made-up passage has a real passage's words in a shuffled mix, and a vector near a real one's.
"""

import random
import tempfile
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, median

import numpy as np
import psutil
import typer
from sqlalchemy import insert, select

from benchmarks.common import factdesk, print_figures, print_table, sample
from benchmarks.screenshots import post, saved
from benchmarks.speed import seconds_of
from engine.ports import Matrix
from engine.retrieval.embedding import embed_queries
from engine.settings import Settings
from engine.types import Claim, Document, Passage, Verdict
from storage.history.checks import Filter
from storage.library.adding import arrival
from storage.library.shelf import Indexed
from storage.tables import checks, trails
from ui.desk import Desk

PASSAGES_A_DOCUMENT, DOCUMENTS_A_STEP, TOP = 20, 250, 20
SIZES = (10_000, 100_000, 1_000_000)


def made_up(
    texts: list[str], vectors: Matrix, count: int, draw: np.random.Generator
) -> Iterator[Indexed]:
    words = " ".join(texts).split()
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
        yield Indexed(arrival(document), passages, near[0], np.stack([near, near], axis=1))


def library(
    desk: Desk, claims: list[str], sizes: list[int]
) -> Iterator[tuple[str, dict[str, float]]]:
    rows, draw = desk.library.rows, np.random.default_rng(0)
    real = list(rows.passages(rows.ids("text")).values())
    texts, vectors = [one.passage.text for one in real], np.stack([one.vector for one in real])
    queries, held = embed_queries(claims, desk.models.embedder()), [vectors]
    for size in sizes:
        adding, count = 0.0, size - rows.position().last
        for start in range(0, count, step := PASSAGES_A_DOCUMENT * DOCUMENTS_A_STEP):
            if entries := list(made_up(texts, vectors, min(step, count - start), draw)):
                held += [entry.vectors[:, 0].copy() for entry in entries]
                adding += seconds_of(desk.shelf.put, entries) + seconds_of(
                    desk.library.index.filled
                )
        exact = np.argpartition(-queries @ np.concatenate(held).T, TOP)[:, :TOP] + 1
        found = [desk.library.index.nearest("text", query, TOP) for query in queries]
        yield (
            f"{size:,} passages",
            {
                "median_s": median(desk.check(Claim(claim)).seconds for claim in claims),
                "recall@20": fmean(
                    len({*one} & {*best}) / TOP for one, best in zip(found, exact, strict=True)
                ),
                "storing 1,000, s": 1000 * adding / max(1, count),
                "disk_mb": sum(one.stat().st_size for one in desk.home.rglob("*")) / 1e6,
            },
        )


def memory(home: Path, claims: list[str]) -> dict[str, object]:
    desk, process, sizes = Desk(Settings(home=home)), psutil.Process(), []
    desk.check(Claim("Fares will rise.", pictures=(saved(post()),)))
    for claim in claims:
        desk.check(Claim(claim))
        sizes.append(process.memory_info().rss / 1e6)
    return {
        f"megabytes after {n + 1:,} checks": round(sizes[n])
        for n in (len(sizes) // 10, len(sizes) // 2, len(sizes) - 1)
    }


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
    folder: Path, largest: int = 100_000, most: int = 60, repeats: int = 2000, past: int = 100_000
) -> None:
    """FOLDER is a set with a corpus of under 10,000 passages, and --repeats claims or more."""
    claims = [row["claim"] for row in sample(folder, max(most, repeats))]
    with tempfile.TemporaryDirectory() as scratch:
        factdesk(home := Path(scratch), "add", folder / "corpus.jsonl")
        desk = Desk(Settings(home=home))
        for name, row in library(desk, claims[:most], [size for size in SIZES if size <= largest]):
            print_table(list(row), {name: row})
            if name == "100,000 passages" and repeats:
                with ProcessPoolExecutor(1, get_context("spawn")) as apart:  # With its own memory.
                    print_figures(apart.submit(memory, home, claims[:repeats]).result())
        print_figures(history(desk, past))


if __name__ == "__main__":
    typer.run(main)

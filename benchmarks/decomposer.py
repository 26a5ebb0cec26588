"""Measures the decomposer's splits before and after its guards, and its questions."""

import tempfile
from pathlib import Path
from statistics import fmean

import typer

from benchmarks.common import print_table, sample
from engine.decompose import split_into_parts, with_questions, write_split
from engine.environment import set_up_libraries
from engine.method import Method
from engine.progress import silent
from engine.settings import Settings
from engine.text import splits
from engine.text.words import coverage
from training.pipeline import cached_researcher


def overlap(one: str, other: str) -> float:
    """F1 of the two texts' content words."""
    forward, back = coverage(one, other), coverage(other, one)
    return 2 * forward * back / (forward + back or 1)


def faithfulness(written: list[tuple[str, list[str]]], claims: int) -> dict[str, float]:
    split = [(claim, parts) for claim, parts in written if len(parts) > 1]
    return {
        "claims": claims,
        "split": len(split) / claims,
        "adds nothing": fmean(
            all(splits.adds_nothing(c, one) for one in parts) for c, parts in split
        ),
        "covers": fmean(splits.covers(claim, parts) for claim, parts in split),
    }


def main(data: Path, most: int = 500) -> None:
    table = {}
    with tempfile.TemporaryDirectory() as work:
        models = cached_researcher(Settings(), Path(work), silent)
        for name, field in (("decomposition", "subclaims"), ("averitec", "questions")):
            rows = sample(data / name, most)
            claims = [row["claim"] for row in rows]
            raw = [(claim, write_split(claim, models.writer)) for claim in claims]
            split = [
                split_into_parts(one, models.writer, models.encoder, models.method)
                for one in claims
            ]
            parts = [with_questions(own, models.writer, Method(longest_asked=999)) for own in split]
            kept = [(own[0].statement, [part.statement for part in own[1:]]) for own in parts]
            nearness = [
                max(
                    overlap(gold, part.question if field == "questions" else part.statement)
                    for gold in row[field]
                )
                for row, own in zip(rows, parts, strict=True)
                for part in own[1:] or own
                if row[field]
            ]
            table[f"{name}, as written"] = faithfulness(raw, len(rows))
            table[f"{name}, as kept"] = faithfulness(kept, len(rows)) | {"word F1": fmean(nearness)}
    print_table(("claims", "split", "adds nothing", "covers", "word F1"), table)


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)

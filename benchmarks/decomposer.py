"""Measures the decomposer's splits before and after its guards, and its questions."""

from pathlib import Path
from statistics import fmean

from benchmarks.common import print_table, run_with_models, sample
from benchmarks.servers import scratch_folder
from engine.decompose.decomposer import Decomposer
from engine.domain.settings import Settings
from engine.language import splits
from engine.language.words import coverage
from engine.loading import Models
from training.pipeline import cached_checker


def overlap(one: str, other: str) -> float:
    """F1 of the two texts' content words."""
    forward, back = coverage(one, other), coverage(other, one)
    return 2 * forward * back / (forward + back or 1)


def faithfulness(claims: list[str], written: list[list[str]]) -> dict[str, float]:
    """The share of claims that are split, and of those splits that add nothing and cover all."""
    split = [(claim, parts) for claim, parts in zip(claims, written, strict=True) if len(parts) > 1]
    faithful = [all(splits.adds_nothing(claim, part) for part in parts) for claim, parts in split]
    return {
        "claims": len(claims),
        "split": len(split) / len(claims),
        "adds nothing": fmean(faithful),
        "covers": fmean(splits.covers(claim, parts) for claim, parts in split),
    }


def main(data: Path, most: int = 500) -> None:
    """DATA holds the sets. --most is the sample of each."""
    table = {}
    with scratch_folder() as work:
        cached = cached_checker(Models(Settings()), work).decomposer
        decomposer = Decomposer(cached.writer, cached.encoder, longest_asked=999)
        for name, field in (("decomposition", "subclaims"), ("averitec", "questions")):
            rows = sample(data / name, most)
            claims = [row["claim"] for row in rows]
            drafts, kept = list(map(decomposer.draft, claims)), list(map(decomposer.split, claims))
            nearness = []
            for row, statements in zip(rows, kept, strict=True):
                parts = decomposer.with_questions([row["claim"], *statements])
                for part in (parts[1:] or parts) if row[field] else ():
                    text = part.question if field == "questions" else part.statement
                    nearness.append(max(overlap(gold, text) for gold in row[field]))
            table[f"{name}, as written"] = faithfulness(claims, drafts)
            table[f"{name}, as kept"] = faithfulness(claims, kept) | {"word F1": fmean(nearness)}
    print_table(("claims", "split", "adds nothing", "covers", "word F1"), table)


if __name__ == "__main__":
    run_with_models(main)

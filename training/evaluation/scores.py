"""Accuracy, calibration and retrieval figures for results beside their labelled claims."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

from engine.errors import FactdeskError
from engine.readers.fields import by_name
from engine.readers.files import read_json_lines
from engine.types import VERDICTS, Verdict

Row = Mapping[str, Any]
SURE = 0.8
DECIDING = (Verdict.SUPPORTED, Verdict.REFUTED)
NO_ANSWER = "error"


@dataclass(frozen=True)
class Band:
    """The claims whose confidence falls in one tenth of the range."""

    claims: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Scores:
    figures: dict[str, float]
    confusion: dict[str, dict[str, int]]
    reliability: list[Band]
    vetoes: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        rest = asdict(self)
        return {**rest.pop("figures"), **rest}


def labelled_rows(path: Path) -> list[Row]:
    rows: list[Row] = []
    for number, row in read_json_lines(path):
        label = re.sub(r"[ -]", "_", str(by_name(row).get("label") or "").strip().lower())
        if label and label not in VERDICTS:
            raise FactdeskError(f"The label on line {number} is none of {', '.join(VERDICTS)}.")
        rows.append(by_name(row) | {"label": label})
    return rows


def score(rows: Sequence[Row], results: Sequence[Row]) -> Scores:
    """A claim that got no verdict counts as wrong."""
    pairs = list(zip(rows, results, strict=True))
    calls = [
        (row["label"], result.get("verdict", NO_ANSWER), result.get("confidence", 0.0))
        for row, result in pairs
        if row["label"]
    ]
    table = Counter((label, verdict) for label, verdict, _ in calls)
    bands = _reliability(calls)
    figures = {"claims": len(rows), **(_verdict_figures(calls, bands) if calls else {})}
    figures |= _retrieval_figures(pairs)
    if answered := [result for result in results if "verdict" in result]:
        figures["decided"] = fmean(result["verdict"] in DECIDING for result in answered)
        figures["vetoed"] = fmean(bool(result.get("veto")) for result in answered)
        figures["median_s"] = median(result["seconds"] for result in answered)
    return Scores(
        figures={name: round(value, 3) for name, value in figures.items()},
        confusion={
            label: {str(verdict): table[label, verdict] for verdict in (*VERDICTS, NO_ANSWER)}
            for label in map(str, VERDICTS)
            if any(label == called for called, _ in table)
        },
        reliability=bands,
        vetoes=dict(Counter(result["veto"] for result in answered if result.get("veto"))),
    )


def _reliability(calls: Sequence[tuple[str, str, float]]) -> list[Band]:
    tenths: dict[int, list[tuple[float, bool]]] = {}
    for label, verdict, confidence in calls:
        tenths.setdefault(min(9, int(10 * confidence)), []).append((confidence, label == verdict))
    return [
        Band(len(band), fmean(sure for sure, _ in band), fmean(right for _, right in band))
        for _, band in sorted(tenths.items())
    ]


def _verdict_figures(
    calls: Sequence[tuple[str, str, float]], bands: Sequence[Band]
) -> dict[str, float]:
    labels = Counter(label for label, _, _ in calls)
    given = Counter(verdict for _, verdict, _ in calls)
    right = Counter(label for label, verdict, _ in calls if label == verdict)
    sure = [
        label == verdict for label, verdict, level in calls if verdict in DECIDING and level >= SURE
    ]
    return {
        "accuracy": right.total() / len(calls),
        "macro_f1": fmean(
            2 * right[label] / (count + given[label]) for label, count in labels.items()
        ),
        "majority": max(labels.values()) / len(calls),
        "sure_right": sure.count(True) / len(calls),
        "sure_wrong": sure.count(False) / len(calls),
        "ece": sum(band.claims * abs(band.confidence - band.accuracy) for band in bands)
        / len(calls),
    }


def _retrieval_figures(pairs: Sequence[tuple[Row, Row]]) -> dict[str, float]:
    if not any(result.get("documents") for _, result in pairs):
        return {}
    gains = [1 / math.log2(place + 2) for place in range(5)]
    ndcg, recall = [], []
    for row, result in pairs:
        items = [item for item in row.get("evidence") or [] if isinstance(item, dict)]
        gold = {item["doc_id"] for item in items if "doc_id" in item}
        if gold and row["label"] != Verdict.NOT_ENOUGH_EVIDENCE:
            top = zip(gains, result.get("documents", []), strict=False)
            found = [gain for gain, doc_id in top if doc_id in gold]
            ndcg.append(sum(found) / sum(gains[: len(gold)]))
            recall.append(len(found) / len(gold))
    return {"ndcg5": fmean(ndcg), "recall5": fmean(recall)} if ndcg else {}

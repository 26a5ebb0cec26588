"""Accuracy, calibration and retrieval figures for results beside their labelled claims."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import VERDICTS, Verdict
from engine.ingest.fields import by_name
from engine.ingest.files import read_json_lines
from training.evaluation.sureness import DECIDING, is_sure

Row = Mapping[str, Any]
Call = tuple[str, str, float]
"""A claim's label, with the verdict that it was given and the confidence."""
NO_ANSWER = "error"


@dataclass(frozen=True)
class Band:
    """The claims whose confidence falls in one tenth of the range."""

    claims: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Scores:
    """The figures, the confusion matrix by label and verdict, the bands, and each veto's count."""

    figures: dict[str, float]
    confusion: dict[str, dict[str, int]]
    reliability: list[Band]
    vetoes: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        """The scores as `factdesk evaluate --json` prints them."""
        rest = asdict(self)
        return {**rest.pop("figures"), **rest}


def labelled_rows(path: Path) -> list[Row]:
    """The rows of a JSONL file, with each label spelled as a verdict or left empty."""
    rows: list[Row] = []
    for number, row in read_json_lines(path):
        label = re.sub(r"[ -]", "_", str(by_name(row).get("label") or "").strip().lower())
        if label and label not in VERDICTS:
            raise FactdeskError(f"The label on line {number} is none of {', '.join(VERDICTS)}.")
        rows.append(by_name(row) | {"label": label})
    return rows


def score(rows: Sequence[Row], results: Sequence[Row]) -> Scores:
    """Scores each result against its row. A claim that got no verdict counts as wrong."""
    pairs = list(zip(rows, results, strict=True))
    calls = [
        (_label(row, result), result.get("verdict", NO_ANSWER), result.get("confidence", 0.0))
        for row, result in pairs
        if row["label"]
    ]
    bands = _reliability(calls)
    figures = {"claims": len(rows), **(_verdict_figures(calls, bands) if calls else {})}
    figures |= _retrieval_figures(pairs)
    if answered := [result for result in results if "verdict" in result]:
        figures["decided"] = fmean(result["verdict"] in DECIDING for result in answered)
        figures["vetoed"] = fmean(bool(result.get("veto")) for result in answered)
        figures["median_s"] = median(result["seconds"] for result in answered)
    rounded = {name: round(value, 3) for name, value in figures.items()}
    vetoes = Counter(result["veto"] for result in answered if result.get("veto"))
    return Scores(rounded, _confusion(calls) if calls else {}, bands, dict(vetoes))


def _label(row: Row, result: Row) -> str:
    """The row's label, or the verdict where the row lists it under `also` as right too."""
    is_allowed = isinstance(row.get("also"), list) and result.get("verdict") in row["also"]
    return str(result["verdict"] if is_allowed else row["label"])


def _confusion(calls: Sequence[Call]) -> dict[str, dict[str, int]]:
    labels, verdicts, _ = zip(*calls, strict=True)
    names = [*map(str, VERDICTS), NO_ANSWER]
    table = zip(names, confusion_matrix(labels, verdicts, labels=names).tolist(), strict=True)
    return {name: dict(zip(names, row, strict=True)) for name, row in table if name in labels}


def _reliability(calls: Sequence[Call]) -> list[Band]:
    """scikit-learn's calibration_curve gives no counts, and puts 0.8 in the band below."""
    tenths: dict[int, list[tuple[float, bool]]] = {}
    for label, verdict, confidence in calls:
        tenths.setdefault(min(9, int(10 * confidence)), []).append((confidence, label == verdict))
    return [
        Band(len(band), fmean(sure for sure, _ in band), fmean(right for _, right in band))
        for _, band in sorted(tenths.items())
    ]


def _verdict_figures(calls: Sequence[Call], bands: Sequence[Band]) -> dict[str, float]:
    labels, verdicts, _ = zip(*calls, strict=True)
    sure = [label == verdict for label, verdict, level in calls if is_sure(verdict, level)]
    gap = sum(band.claims * abs(band.confidence - band.accuracy) for band in bands)
    return {
        "accuracy": accuracy_score(labels, verdicts),
        "macro_f1": f1_score(labels, verdicts, labels=sorted(set(labels)), average="macro"),
        "majority": max(Counter(labels).values()) / len(calls),
        "misjudged": fmean(verdict in DECIDING and verdict != label for label, verdict, _ in calls),
        "sure_right": sure.count(True) / len(calls),
        "sure_wrong": sure.count(False) / len(calls),
        "ece": gap / len(calls),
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

"""A labelled claim, and how it is read from a data folder."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from engine.domain.claims import Claim
from engine.domain.verdicts import Verdict
from engine.ingest.files import read_json_lines
from engine.ingest.requests import build_claim, request_from_row
from engine.language.words import words

Fold = Literal["encoder", "reasoner", "tuning"]

EVIDENCE_LABELS = {
    "supported": Verdict.SUPPORTED,
    "refuted": Verdict.REFUTED,
    "not_enough_evidence": Verdict.NOT_ENOUGH_EVIDENCE,
    "completely-support": Verdict.SUPPORTED,
    "partially-support": Verdict.NOT_ENOUGH_EVIDENCE,
    "refute": Verdict.REFUTED,
    "irrelevant": Verdict.NOT_ENOUGH_EVIDENCE,
}


@dataclass(frozen=True)
class Example:
    """A labelled claim, from the set or generator named `source`.

    `stances` gives what each piece of evidence, by its id, says of the claim on its own.
    `rationale` has the words that decide it, and `working` the figures.
    """

    source: str
    claim: Claim
    label: Verdict
    stances: Mapping[str, Verdict] = field(default_factory=dict)
    rationale: tuple[str, ...] = ()
    fold: Fold = "encoder"
    working: str = ""
    kind: str = ""


def fold_of(group: str) -> Fold:
    """The fold of a group of claims. Each model learns on claims that the last has not seen."""
    bucket = zlib.crc32(group.encode()) % 100
    return "tuning" if bucket < 7 else "reasoner" if bucket < 25 else "encoder"


def read_rows(path: Path) -> list[dict[str, Any]]:
    """The rows of a JSONL file."""
    return [row for _, row in read_json_lines(path)]


def read_examples(path: Path) -> list[Example]:
    """The labelled claims of a JSONL file. Their source is its folder's name."""
    rows = (row for row in read_rows(path) if row.get("label") and words(row.get("claim", "")))
    return [_example(path.parent.name, row) for row in rows]


def _example(source: str, row: dict[str, Any]) -> Example:
    claim = build_claim(request_from_row(row | {"images": [], "files": []}))
    label, items = Verdict(row["label"]), row.get("evidence", [])
    stances = {
        document.id: EVIDENCE_LABELS[stance]
        for document, item in zip(claim.evidence, items, strict=True)
        if (stance := item.get("label") or item.get("stance")) in EVIDENCE_LABELS
    }
    if items and all(item.get("answer_type") == "Unanswerable" for item in items):
        label = Verdict.NOT_ENOUGH_EVIDENCE  # Missing evidence never refutes.
    if len(items) == 1 and not stances and label is not Verdict.CONFLICTING:
        stances = {claim.evidence[0].id: label}
    # Claims written about one text are near twins, so they share a fold.
    twins = items and not items[0].get("label") and items[0].get("title")
    rationale = tuple(text for item in items for text in item.get("rationale", []))
    return Example(source, claim, label, stances, rationale, fold_of(twins or claim.text))

"""The invented documents in training/written, each with model-labelled claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.verdicts import Verdict
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.written_dates import parse_date
from training.data.examples import Example, fold_of, read_rows

FOLDER = Path(__file__).parent.parent / "written"


@dataclass(frozen=True)
class WrittenDocument:
    """A document, and the claims on it. Each claim's `rationale` is the words that decide it."""

    document: Document
    examples: Sequence[Example]


def read_written() -> list[WrittenDocument]:
    """All the documents, parsed as a reporter's files are."""
    return [_written(row) for path in sorted(FOLDER.glob("*.jsonl")) for row in read_rows(path)]


def _written(row: dict[str, Any]) -> WrittenDocument:
    (parsed,) = read_file(File(f"{row['id']}.md", row["text"].encode()), row["id"]).documents
    details = {"title": row["title"], "speaker": row.get("speaker", "")}
    examples = [
        Example(
            "written",
            Claim(claim["claim"]),
            Verdict(claim["label"]),
            rationale=tuple(claim["quotes"]),
            fold=fold_of(row["id"]),
        )
        for claim in row["claims"]
    ]
    return WrittenDocument(replace(parsed, date=parse_date(row["date"]), **details), examples)

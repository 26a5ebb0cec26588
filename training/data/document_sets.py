"""Sets whose claims are about whole documents: a folder of files, or the ones written here."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.verdicts import Verdict
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.written_dates import parse_date
from engine.tables.facts import TableFacts, facts_of
from engine.tables.frames import frames_of
from training.data.examples import Example, Fold, fold_of, read_rows

WRITTEN = Path(__file__).parent.parent / "written"
# Of a folder of documents, one in this many is never trained on, and one of the rest calibrates.
SET_ASIDE, TUNING = 4, 4


@dataclass(frozen=True)
class DocumentClaims:
    """A document, and the claims on it."""

    document: Document
    examples: Sequence[Example]

    @cached_property
    def tables(self) -> list[TableFacts]:
        """What the table verifier makes of the document's tables."""
        return [facts for frame in frames_of(self.document) for facts in facts_of(frame)]

    @property
    def fold(self) -> Fold:
        """The fold that all its claims are in."""
        return self.examples[0].fold if self.examples else "reasoner"


def written_prose() -> list[DocumentClaims]:
    """The invented records and transcripts. A claim's `rationale` is the words that decide it."""
    return [*_written(WRITTEN.glob("*.jsonl"), "written")]


def written_tables() -> list[DocumentClaims]:
    """The invented tables. A claim's `working` has the figures that decide it."""
    return [*_written(WRITTEN.glob("tables/*.jsonl"), "written tables")]


def for_retraining(name: Literal["rehearsed", "gate"]) -> list[Example]:
    """The invented claims that a retraining rehearses, or those that no model ever learns from."""
    items = _written([WRITTEN / "retraining" / f"{name}.jsonl"], name)
    return [example for item in items for example in given(item)]


def _written(files: Iterable[Path], source: str) -> Iterator[DocumentClaims]:
    for row in (row for path in sorted(files) for row in read_rows(path)):
        file = File(row.get("name", f"{row['id']}.md"), row["text"].encode())
        examples = [_example(source, claim, fold_of(row["id"])) for claim in row["claims"]]
        yield DocumentClaims(_document(file, row["id"], row), examples)


def set_aside(folder: Path) -> list[str]:
    """The names of the documents that are kept for measuring: every fourth, kind by kind."""
    return [path.name for path in _by_kind(folder)[1::SET_ASIDE]]


def real_documents(folder: Path) -> list[DocumentClaims]:
    """The files in a set's docs/, less those set aside. No adapter learns from their claims."""
    details = json.loads((folder / "library.json").read_bytes())
    rows, aside, found = read_rows(folder / "train.jsonl"), set_aside(folder), []
    for number, path in enumerate(path for path in _by_kind(folder) if path.name not in aside):
        fold: Fold = "reasoner" if number % TUNING else "tuning"
        examples = [_example(folder.name, row, fold) for row in rows if row["doc"] == path.name]
        document = _document(File.at(path), path.name, details.get(path.name, {}))
        found.append(DocumentClaims(document, examples))
    return found


def claims_on_files(folder: Path) -> Iterator[tuple[Path, list[Example]]]:
    """Each file of a set whose claims name their own, with those claims. No file is read yet."""
    by_file: dict[str, list[Example]] = {}
    for row in read_rows(folder / "train.jsonl"):
        name = row["files"][0]
        by_file.setdefault(name, []).append(_example(folder.name, row, fold_of(name)))
    return ((folder / name, examples) for name, examples in by_file.items())


def with_its_file(path: Path, examples: Sequence[Example]) -> DocumentClaims:
    """Reads the file that the claims are on."""
    return DocumentClaims(_document(File.at(path), path.name, {}), examples)


def given(item: DocumentClaims) -> list[Example]:
    """The claims, each with the document as its own evidence."""
    return [
        replace(example, claim=replace(example.claim, evidence=(item.document,)))
        for example in item.examples
    ]


def _by_kind(folder: Path) -> list[Path]:
    return sorted((folder / "docs").iterdir(), key=lambda path: (path.suffix, path.name))


def _document(file: File, doc_id: str, details: Mapping[str, Any]) -> Document:
    parsed = read_file(file, doc_id).documents[0]
    return replace(
        parsed,
        title=details.get("title", parsed.title),
        date=parse_date(details.get("date")) or parsed.date,
        speaker=details.get("speaker", parsed.speaker),
        original="",
    )


def _example(source: str, row: Mapping[str, Any], fold: Fold) -> Example:
    """`gold` is quotes joined by "...", with any working in brackets, or only a working."""
    label, gold = Verdict(row["label"]), row.get("gold", "")
    pieces = re.split(r"\.\.\.|…", gold.partition("[")[0])
    quotes = row.get("quotes") or [piece.strip() for piece in pieces if len(piece.split()) > 1]
    return Example(
        source, Claim(row["claim"]), label, {}, tuple(quotes), fold, gold, row.get("kind", "")
    )

"""The claims that the reasoners learn from, each with the library that it is put to."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.domain.progress import Report
from engine.domain.protocols import Embedder
from engine.domain.verdicts import Verdict
from engine.ingest.documents import read_file
from engine.ingest.files import File
from training.data import document_sets
from training.data.document_sets import DocumentClaims
from training.data.examples import Example
from training.data.graphs import Task
from training.data.searched import SEARCHED, cited_pages, open_library, searched_examples

SUMMARIES_A_DOCUMENT = 4
# Of a set whose claims come with files, so many files teach the table ranker, and so many the rest.
FILES_LEARNED, FILES_HELD_OUT = 170, 35


@dataclass(frozen=True)
class TaskSource:
    """Builds the tasks. Libraries are kept in `work`, and `share` thins the claims."""

    folders: Sequence[Path]
    work: Path
    embedder: Embedder
    report: Report
    seed: int
    share: float

    def on_corpora(self) -> Iterator[Task]:
        """The public sets' claims, put to their corpora."""
        chooser = random.Random(self.seed)
        for folder in self.folders:
            if folder.name in SEARCHED and (corpus := folder / "corpus.jsonl").is_file():
                pages = cited_pages(folder, read_file(File.at(corpus), "").lines)
                library = open_library(pages, self.work / folder.name, self.embedder, self.report)
                yield from searched_examples(folder, library, chooser, self.share)

    def on_prose(self) -> Iterator[Task]:
        """Claims on the written documents, searched as one library, and summaries of each."""
        chooser, written = random.Random(self.seed), self._held_out(document_sets.written_prose())
        yield from self._as_a_library(written, "written")
        for item in written:
            for _ in range(SUMMARIES_A_DOCUMENT):
                yield _summary(document_sets.given(item), chooser), None

    def on_tables(self) -> Iterator[Task]:
        """Claims on real documents and on the written tables, and those with files of their own."""
        yield from self._as_a_library(self._held_out(document_sets.written_tables()), "tables")
        for folder in self.folders:
            if (folder / "docs").is_dir():
                real = self._held_out(document_sets.real_documents(folder))
                yield from self._as_a_library(real, folder.name)
            elif (folder / "files").is_dir():
                for item in _on_files(folder, self.share, is_learned=False):
                    yield from ((example, None) for example in document_sets.given(item))

    def _held_out(self, items: Sequence[DocumentClaims]) -> list[DocumentClaims]:
        held = [item for item in items if item.fold != "encoder"]
        return held[: round(len(held) * self.share)]

    def _as_a_library(self, items: Sequence[DocumentClaims], name: str) -> Iterator[Task]:
        documents = [item.document for item in items]
        library = open_library(documents, self.work / name, self.embedder, self.report)
        return ((example, library) for item in items for example in item.examples)


def table_claims(
    folders: Sequence[Path], share: float
) -> tuple[list[DocumentClaims], list[DocumentClaims]]:
    """The tables that the ranker learns from, and those that are held out from it."""
    written = document_sets.written_tables()
    items = written[: round(len(written) * share)]
    for folder in folders:
        if (folder / "docs").is_dir():
            real = [
                item for item in document_sets.real_documents(folder) if item.document.has_tables
            ]
            items += real[: round(len(real) * share)]
        elif (folder / "files").is_dir():
            items += _on_files(folder, share, is_learned=True)
            items += _on_files(folder, share, is_learned=False)
    learned = [item for item in items if item.fold == "encoder"]
    return learned, [item for item in items if item.fold != "encoder"]


def _on_files(folder: Path, share: float, *, is_learned: bool) -> Iterator[DocumentClaims]:
    files = document_sets.claims_on_files(folder)
    chosen = [pair for pair in files if (pair[1][0].fold == "encoder") == is_learned]
    for pair in chosen[: round(share * (FILES_LEARNED if is_learned else FILES_HELD_OUT))]:
        yield document_sets.with_its_file(*pair)


def _summary(examples: Sequence[Example], chooser: random.Random) -> Example:
    """Two true sentences, and a third that is not true half of the time."""
    true = [example for example in examples if example.label is Verdict.SUPPORTED]
    others = [example for example in examples if example not in true]
    *chosen, deciding = chooser.sample(true, min(3, len(true)))
    deciding = chooser.choice(others) if chooser.random() < 0.5 else deciding
    chosen.insert(chooser.randint(0, len(chosen)), deciding)
    claim = replace(deciding.claim, text=" ".join(example.claim.text for example in chosen))
    return replace(deciding, source="summary", claim=claim, rationale=())

"""Measures how quickly a folder's documents are parsed, and how many passages are whole sentences.

A prose passage is one of a paragraph, a speaker's turn or a quoted message, that has at least eight
words and no caveat. Headings, list items, footnotes, fields, tables and numbered captions need not
be sentences, and shorter passages are mostly bylines, dates and labels. A passage is whole if it
does not open in lower case, and ends with a stop, a colon or the dash of a speaker who is cut off,
before any closing quotes and footnote marks. A file without pages counts one for each 500 words.
"""

import re
import time
from pathlib import Path

import typer

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.ingest.pdf.rendering import page_count
from engine.language.passages import split_document
from engine.language.typeset import CAPTION, ends_sentence, starts_lower

PROSE = ("paragraph", "turn", "quoted_message")
FEWEST_WORDS, WORDS_A_PAGE = 8, 500
OTHER_ENDING = re.compile(r"(?::|--|[—–])[\"”’\])]*$")


def prose_passages(document: Document) -> list[str]:
    """The texts of a document's passages that ought to be whole sentences."""
    prose = (block for block in document.blocks if block.kind in PROSE and not block.caveat)
    blocks = tuple(block for block in prose if not CAPTION.match(block.text))
    passages = split_document(Document(id=document.id, blocks=blocks))
    return [passage.text for passage in passages if len(passage.text.split()) >= FEWEST_WORDS]


def is_whole(text: str) -> bool:
    """Whether a passage starts and ends as sentences do."""
    text = re.sub(r"(?:\s?\[\w{1,3}\])+$", "", text)
    return not starts_lower(text) and (ends_sentence(text) or bool(OTHER_ENDING.search(text)))


def main(folder: Path, show_broken: bool = False) -> None:
    """Prints a row for each file of the folder. Scans are not read, so that no model is timed."""
    print("| file | seconds a page | blocks | tables | prose passages | whole sentences |")
    print("| --- | --- | --- | --- | --- | --- |")
    everything = list[str]()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        file = File(path.name, path.read_bytes())
        try:
            seconds, documents = min((_timed(file) for _ in range(2)), key=lambda run: run[0])
        except FactdeskError as error:
            print(f"| {path.name} | {error} | | | | |")
            continue
        words = sum(len(document.text.split()) for document in documents)
        pages = page_count(file.data) if file.suffix == ".pdf" else max(1, words / WORDS_A_PAGE)
        blocks = [block for document in documents for block in document.blocks]
        prose = [text for document in documents for text in prose_passages(document)]
        tables = sum(block.table is not None for block in blocks)
        print(
            f"| {path.name} | {seconds / pages:.3f} | {len(blocks)} | {tables} | {_whole(prose)} |"
        )
        everything += prose
    print(f"| all | | | | {_whole(everything)} |")
    for text in everything if show_broken else ():
        if not is_whole(text):
            print(f"- {text[:60]!r} ... {text[-60:]!r}")


def _timed(file: File) -> tuple[float, list[Document]]:
    """Processor time. The first reading of a format also loads its libraries."""
    start = time.process_time()
    documents = read_file(file, "id").documents
    return time.process_time() - start, documents


def _whole(prose: list[str]) -> str:
    share = f"{sum(map(is_whole, prose)) / len(prose):.1%}" if prose else ""
    return f"{len(prose)} | {share}"


if __name__ == "__main__":
    typer.run(main)

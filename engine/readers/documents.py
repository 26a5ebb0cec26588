"""Documents from plain text, Markdown and JSONL corpora."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.errors import FactdeskError
from engine.readers.fields import by_name, clean_text, parse_date, text_field
from engine.readers.files import read_json_lines, read_text
from engine.types import Document

TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown")
CORPUS_SUFFIXES = (".jsonl", ".ndjson")
SUFFIXES = (*TEXT_SUFFIXES, *CORPUS_SUFFIXES)
FRONT_MATTER = re.compile(r"\A\s*--- *\n((?:[\w-]+:.*\n(?:(?: |- ).*\n)*)+)--- *\n")
HEADING = re.compile(r"\A\s*# +(.+?)[ #]*\n")


def read_all(paths: Sequence[str], *, uploads: bool = False) -> tuple[list[Document], list[str]]:
    """The documents, and a sentence on each file that gave none. A bad file keeps no other out."""
    documents: dict[str, Document] = {}
    problems = [f"{one} is an address: save the page as text." for one in paths if "://" in one]
    for path in (file for one in paths if "://" not in one for file in _files_in(Path(one))):
        try:
            read = read_documents(path, is_upload=uploads)
            if twin := next((one for one in read if documents.get(one.id, one) != one), None):
                raise FactdeskError(
                    f'{path.name} has the id "{twin.id}", and so has an earlier file.'
                )
            documents |= {document.id: document for document in read}
        except FactdeskError as error:
            problems.append(str(error))
    return list(documents.values()), problems


def _files_in(path: Path) -> list[Path]:
    """The file itself, or every file in the folder that is not hidden."""
    if not path.is_dir():
        return [path]
    found = [file for file in sorted(path.rglob("*")) if file.is_file()]
    shown = [one for one in found if not any(p[0] == "." for p in one.relative_to(path).parts)]
    return shown or [path]


def read_documents(path: Path, *, is_upload: bool = False) -> list[Document]:
    """A file's id comes from its place, so a changed file replaces itself and no namesake.

    An upload has no place, so its id comes from its text.
    """
    suffix = path.suffix.lower()
    if path.is_dir():
        raise FactdeskError(f"The folder {path} has no files.")
    if suffix not in (*SUFFIXES, "") and path.exists():
        raise FactdeskError(
            f"{path.name} is not plain text, Markdown or JSONL: save it as one of those."
        )
    if suffix in CORPUS_SUFFIXES:
        documents = _corpus(path)
    else:
        text = read_text(path)
        origin = text.encode() if is_upload else os.fsencode(path.resolve())
        documents = [_text_document(clean_text(path.stem), _digest(origin), text)]
    if not any(document.text.strip() for document in documents):
        raise FactdeskError(f"{path.name} has no text.")
    return documents


def pasted_document(title: str, text: str) -> Document:
    if not (text := clean_text(text).strip()):
        raise FactdeskError("There is nothing to add: choose a file or paste some text.")
    title = clean_text(title).strip()
    return Document(id=f"pasted-{_digest((title + text).encode())}", title=title, text=text)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def _text_document(name: str, digest: str, text: str) -> Document:
    fields = {}
    if front := FRONT_MATTER.match(text):
        pairs = re.findall(r"^([\w-]+):(.*)", front[1], re.M)
        fields = {key.lower(): value.strip(" \"'") for key, value in pairs}
        text = text[front.end() :]
    title = fields.get("title")
    if not title and (heading := HEADING.match(text)) and text[heading.end() :].strip():
        title, text = heading[1], text[heading.end() :]
    return Document(
        id=f"{name}-{digest}",
        title=title or re.sub(r"[-_]+", " ", name),
        text=text.strip(),
        url=fields.get("url", ""),
        publisher=fields.get("source", ""),
        date=parse_date(fields.get("date")),
    )


def _corpus(path: Path) -> list[Document]:
    documents: dict[str, Document] = {}
    for number, row in read_json_lines(path):
        try:
            document = _corpus_document(by_name(row))
            if documents.setdefault(document.id, document) != document:
                raise FactdeskError(f'An earlier line has the id "{document.id}" too.')
        except FactdeskError as error:
            cause = str(error)[0].lower() + str(error)[1:]
            raise FactdeskError(f"On line {number} of {path.name}, {cause}") from None
    return list(documents.values())


def _corpus_document(row: dict[str, Any]) -> Document:
    title, text = text_field(row, "title"), text_field(row, "text")
    if "text" not in row or not (text.strip() or title.strip()):
        raise FactdeskError('There is no "text".')
    kind = re.sub(r"[\W_]", "", text_field(row, "kind").lower())
    return Document(
        id=text_field(row, "id") or _digest((title + text).encode()),
        title=title,
        text=text if text.strip() else title,
        url=text_field(row, "url"),
        publisher=text_field(row, "source"),
        date=parse_date(text_field(row, "date")),
        kind="fact_check" if kind == "factcheck" else "text",
    )

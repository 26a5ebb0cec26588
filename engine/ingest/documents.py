"""Documents from any file that a newsroom has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.pictures import Picture
from engine.domain.text import clean_text
from engine.ingest.answers import with_denials
from engine.ingest.containers import DEEPEST_ATTACHMENT, Allowance
from engine.ingest.content import NO_OCR, OcrContext, date_precision, own_date
from engine.ingest.files import File, file_id
from engine.ingest.formats import parse
from engine.ingest.mail_quotes import with_thread_authors
from engine.ingest.turns import with_turns

PICTURE_SUFFIXES = (
    ".jpg", ".jpeg", ".jfif", ".mpo", ".png", ".apng", ".webp", ".gif", ".bmp", ".tif", ".tiff",
    ".avif", ".avifs", ".heic", ".heif",
)  # fmt: skip


@dataclass(frozen=True)
class ParsedFile:
    """What a file gave: its own `text`, the `lines` of a corpus, or else it is a picture.

    `unread` names the parts of it that gave nothing.
    """

    id: str
    file: File
    text: Document | None = None
    lines: Sequence[Document] = ()
    attachments: Sequence["ParsedFile"] = ()
    unread: Sequence[str] = ()

    @property
    def is_picture(self) -> bool:
        """Whether the file's name is that of a picture."""
        return self.file.suffix in PICTURE_SUFFIXES

    @property
    def documents(self) -> list[Document]:
        """The file's documents, and those of its attachments."""
        found = (document for parsed in self._all() for document in (*parsed.lines, parsed.text))
        return [document for document in found if document]

    @property
    def pictures(self) -> list[Picture]:
        """The file if it is a picture, and the pictures among its attachments."""
        return [parsed.file.as_picture() for parsed in self._all() if parsed.is_picture]

    @property
    def originals(self) -> dict[str, bytes]:
        """The bytes of each document's file, by their digest."""
        files = (parsed.file for parsed in self._all() if parsed.text or parsed.lines)
        return {file.digest: file.data for file in files}

    @property
    def problems(self) -> list[str]:
        """A sentence for each part of the file or its attachments that was not read."""
        return [problem for parsed in self._all() for problem in parsed.unread]

    def _all(self) -> list["ParsedFile"]:
        return [self, *(inner for attached in self.attachments for inner in attached._all())]


def title_from_name(name: str) -> str:
    """The title of a file that gives none."""
    return re.sub(r"[-_]+", " ", PurePath(name).stem)


def read_file(file: File, doc_id: str, ocr_context: OcrContext = NO_OCR) -> ParsedFile:
    """Reads a file and its attachments. One of those that cannot be read is named."""
    return _read(file, doc_id, ocr_context, Allowance(), depth=0)


def _read(
    file: File, doc_id: str, ocr_context: OcrContext, allowance: Allowance, depth: int
) -> ParsedFile:
    if file.suffix in PICTURE_SUFFIXES:
        require_picture(file)
        return ParsedFile(doc_id, file)
    allowance.unpack(file)
    content = parse(file, ocr_context)
    allowance.hold(file, len(content.attachments))
    document = content.as_document(doc_id)
    if not (document.blocks or content.documents):
        raise FactdeskError(f"{file.name} has no text.")
    attachments, unread = [], list(content.unread)
    for number, attached in enumerate(content.attachments, start=1):
        try:
            if depth == DEEPEST_ATTACHMENT:
                limit = f"the limit is {DEEPEST_ATTACHMENT} levels"
                raise FactdeskError(f"{attached.name} is attached too deep: {limit}.")
            inner_id = f"{doc_id}/{number}"
            attachments.append(_read(attached, inner_id, ocr_context, allowance, depth + 1))
        except FactdeskError as error:
            unread.append(f"In {file.name}: {error}")
    parent = doc_id.rpartition("/")[0] if depth else ""
    details: dict[str, Any] = {"name": file.name, "original": file.digest, "parent": parent}
    date = document.date or own_date(document.blocks)
    document = replace(
        _with_speakers_and_answers(document),
        title=document.title or title_from_name(file.name),
        date=date,
        date_precision=date_precision(date, content),
        url=document.url or file.url,
        notes=tuple(unread),
        **details,
    )
    lines = [replace(line, **details) for line in content.documents]
    return ParsedFile(
        doc_id, file, document if document.blocks else None, lines, attachments, unread
    )


def _with_speakers_and_answers(document: Document) -> Document:
    """What is found in the blocks of every format: whose words they are, and what a form denies."""
    spoken = with_turns(replace(document, blocks=tuple(with_thread_authors(document.blocks))))
    return replace(spoken, blocks=tuple(with_denials(spoken.blocks)))


def require_picture(file: File) -> None:
    """Refuses a picture that is broken or over a limit."""
    from engine.pictures.opening import opened  # Pillow is loaded only where there is a picture.

    with opened(file.as_picture()):
        pass


def pasted_document(title: str, text: str) -> Document:
    """A document of pasted text, whose id follows from its words."""
    if not (text := clean_text(text).strip()):
        raise FactdeskError("There is nothing to add: choose a file or paste some text.")
    title = clean_text(title).strip()
    doc_id = file_id("pasted", (title + text).encode())
    return with_turns(Document.plain(text, id=doc_id, title=title))

"""Documents from any file that a newsroom has."""

import hashlib
import mimetypes
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from email.message import Message
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from engine.errors import FactdeskError
from engine.pictures.eyes import Eyes
from engine.pictures.picture import Picture
from engine.progress import Report, silent
from engine.readers import formats
from engine.readers.blocks import Content
from engine.readers.dating import dateline
from engine.readers.fields import clean_text
from engine.readers.files import File
from engine.screening import require_picture
from engine.sources.web import Reply
from engine.types import Document

PICTURE_SUFFIXES = (
    ".jpg", ".jpeg", ".jfif", ".mpo", ".png", ".apng", ".webp", ".gif", ".bmp", ".tif", ".tiff",
    ".avif", ".avifs", ".heic", ".heif",
)  # fmt: skip
SAVE_AS = {
    ".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".pages": ".docx", ".xls": ".xlsx",
    ".ods": ".xlsx", ".numbers": ".xlsx", ".msg": ".eml", ".pptx": ".pdf", ".ppt": ".pdf",
}  # fmt: skip
# What a program puts in when nobody gave a title or an author.
PLACEHOLDER = re.compile(
    r"untitled|unspecified|anonymous|word document|microsoft \w+ - .*|python-docx|.*\.\w{3,4}", re.I
)
DEEPEST_ATTACHMENT = 5


@dataclass(frozen=True)
class Read:
    """What a file gave: its own `text`, the `lines` of a corpus, or else it is a picture.

    `unread` names the parts of it that gave nothing.
    """

    id: str
    file: File
    text: Document | None = None
    lines: Sequence[Document] = ()
    attachments: Sequence["Read"] = ()
    unread: Sequence[str] = ()

    @property
    def is_picture(self) -> bool:
        return self.file.suffix in PICTURE_SUFFIXES

    @property
    def documents(self) -> list[Document]:
        """Its own, and those of its attachments."""
        return [one for read in self._all() for one in (*read.lines, read.text) if one]

    @property
    def pictures(self) -> list[Picture]:
        return [Picture(read.file.name, read.file.data) for read in self._all() if read.is_picture]

    @property
    def problems(self) -> list[str]:
        return [problem for read in self._all() for problem in read.unread]

    def _all(self) -> list["Read"]:
        return [self, *(inner for attached in self.attachments for inner in attached._all())]


def file_id(name: str, origin: bytes) -> str:
    """An id that shows the file's name, and differs from a namesake's by its place or content."""
    return f"{PurePath(name).stem[:80]}-{hashlib.sha256(origin).hexdigest()[:10]}"


def title_from_name(name: str) -> str:
    """The title of a file that gives none."""
    return re.sub(r"[-_]+", " ", PurePath(name).stem)


def read_file(
    file: File,
    doc_id: str,
    eyes: Eyes | None,
    report: Report = silent,
    url: str = "",
    depth: int = 0,
) -> Read:
    """Reads a file and its attachments. One of those that cannot be read is named."""
    if file.suffix in PICTURE_SUFFIXES:
        return Read(doc_id, file)
    content = _content(file, eyes, report, url)
    text = _described(content.as_document(doc_id), file, url)
    if not (text.text or content.documents):
        raise FactdeskError(f"{file.name} has no text.")
    attachments, unread = [], list(content.unread)
    for number, attached in enumerate(content.attachments, start=1):
        try:
            if depth == DEEPEST_ATTACHMENT:
                raise FactdeskError(f"{attached.name} is attached too deep.")
            if attached.suffix in PICTURE_SUFFIXES:
                require_picture(Picture(attached.name, attached.data))
            inner = read_file(attached, f"{doc_id}/{number}", eyes, report, depth=depth + 1)
            attachments.append(inner)
        except FactdeskError as error:
            unread.append(f"In {file.name}: {error}")
    lines = [replace(line, name=file.name) for line in content.documents]
    return Read(doc_id, file, text if text.text else None, lines, attachments, unread)


def _described(document: Document, file: File, url: str) -> Document:
    title, publisher, date = document.title, document.publisher, document.date
    if file.suffix in (".pdf", ".docx"):  # Their metadata tells of the export or the template.
        title, publisher = ("" if PLACEHOLDER.fullmatch(one) else one for one in (title, publisher))
        date = dateline(document.text) or date
    return replace(
        document,
        name=file.name,
        title=title or title_from_name(file.name),
        publisher=publisher,
        date=date or dateline(document.text),
        url=document.url or url,
    )


def _content(file: File, eyes: Eyes | None, report: Report, url: str) -> Content:
    suffix = file.suffix
    if suffix not in (*formats.READERS, ".pdf"):
        advice = f"save it as {SAVE_AS[suffix]}" if suffix in SAVE_AS else "see the list of formats"
        raise FactdeskError(f"{file.name} is not of a kind that factdesk reads: {advice}.")
    with file.parsing():
        if suffix == ".pdf":
            from engine.readers.pdf import read_pdf

            return read_pdf(file, eyes, report)
        reader = formats.READERS[suffix]
        return formats.read_page(file, url) if reader is formats.read_page else reader(file)


def fetched_file(reply: Reply) -> File:
    header = Message()
    header["content-type"] = reply.headers.get("content-type", "text/html")
    parts = urlsplit(reply.url)
    named = PurePath(clean_text(unquote(parts.path)).rstrip("/") or "/")
    is_vague = (
        header.get_content_type() in ("application/octet-stream", "text/plain") and named.suffix
    )
    suffix = named.suffix if is_vague else mimetypes.guess_extension(header.get_content_type())
    name = f"{named.stem or parts.hostname}{suffix or named.suffix}"
    return File(name, reply.body, header.get_content_charset() or "")


def fetched_documents(reply: Reply) -> list[Document]:
    """For a page that a search found. Scans are not read, because the check is waiting."""
    read = read_file(fetched_file(reply), reply.url, None, url=reply.url)
    host = urlsplit(reply.url).hostname or ""
    return [
        replace(one, fetched_at=reply.fetched_at, publisher=one.publisher or host)
        for one in read.documents
    ]


def pasted_document(title: str, text: str) -> Document:
    if not (text := clean_text(text).strip()):
        raise FactdeskError("There is nothing to add: choose a file or paste some text.")
    title = clean_text(title).strip()
    return Document(id=file_id("pasted", (title + text).encode()), title=title, text=text)

"""Documents from any file that a newsroom has."""

import hashlib
import mimetypes
import re
from dataclasses import dataclass, field, replace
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


@dataclass
class Read:
    """What a file gave. `problems` names the parts of it that gave nothing."""

    documents: list[Document] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def take(self, other: "Read") -> None:
        self.documents += other.documents
        self.pictures += other.pictures
        self.problems += other.problems


def file_id(name: str, origin: bytes) -> str:
    """`origin` is a file's place, so that a changed file replaces itself and no namesake."""
    return f"{PurePath(name).stem[:80]}-{hashlib.sha256(origin).hexdigest()[:10]}"


def read_file(
    file: File,
    doc_id: str,
    eyes: Eyes | None,
    report: Report = silent,
    url: str = "",
    depth: int = 0,
) -> Read:
    if file.suffix in PICTURE_SUFFIXES:
        return Read(pictures=[Picture(file.name, file.data)])
    content = _content(file, eyes, report, url)
    read = Read(list(content.documents), problems=list(content.unread))
    if (document := _described(content.as_document(doc_id), file, url)).text:
        read.documents.append(document)
    for number, attached in enumerate(formats.attachments(file) if file.suffix == ".eml" else ()):
        try:
            if depth == DEEPEST_ATTACHMENT:
                raise FactdeskError(f"{attached.name} is attached too deep.")
            inner = read_file(attached, f"{doc_id}/{number + 1}", eyes, report, depth=depth + 1)
        except FactdeskError as error:
            inner = Read(problems=[f"In {file.name}: {error}"])
        read.take(inner)
    if not (read.documents or read.pictures):
        raise FactdeskError(f"{file.name} has no text.")
    return read


def _described(document: Document, file: File, url: str) -> Document:
    title, publisher, date = document.title, document.publisher, document.date
    if file.suffix in (".pdf", ".docx"):  # Their metadata tells of the export or the template.
        title, publisher = ("" if PLACEHOLDER.fullmatch(one) else one for one in (title, publisher))
        date = dateline(document.text) or date
    return replace(
        document,
        name=file.name,
        title=title or re.sub(r"[-_]+", " ", PurePath(file.name).stem),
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

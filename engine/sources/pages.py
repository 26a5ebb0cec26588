"""Turns what a host answered into a file, and a page that a search found into documents."""

import mimetypes
from dataclasses import replace
from email.message import Message
from pathlib import PurePath
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from engine.domain.documents import Document
from engine.domain.text import clean_text
from engine.ingest.documents import read_file
from engine.ingest.files import File

if TYPE_CHECKING:
    from engine.sources.web import Reply


def fetched_file(reply: "Reply", address: str = "") -> File:
    """The reply as a file, named by its address and type. `address` is what was asked for."""
    header = Message()
    header["content-type"] = reply.headers.get("content-type", "text/html")
    parts = urlsplit(reply.url)
    named = PurePath(clean_text(unquote(parts.path)).rstrip("/") or "/")
    media_type = header.get_content_type()
    is_vague = media_type in ("application/octet-stream", "text/plain") and named.suffix
    suffix = named.suffix if is_vague else mimetypes.guess_extension(media_type)
    name = f"{named.stem or parts.hostname}{suffix or named.suffix}"
    return File(name, reply.body, header.get_content_charset() or "", address, reply.url)


def fetched_documents(reply: "Reply") -> list[Document]:
    """The documents in a page that a search found. Scans are skipped: the check is waiting."""
    host = urlsplit(reply.url).hostname or ""
    return [
        replace(document, fetched_at=reply.fetched_at, publisher=document.publisher or host)
        for document in read_file(fetched_file(reply), reply.url).documents
    ]

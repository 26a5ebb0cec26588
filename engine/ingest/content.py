"""What every parser is given, and what it gives."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.domain.blocks import Block, text_of
from engine.domain.documents import Document
from engine.domain.progress import Report, silent
from engine.domain.text import clean_text
from engine.ingest.files import File
from engine.language.written_dates import dateline, stated_date
from engine.pictures.analyzer import PictureAnalyzer

# What a program puts in when nobody gave a title or an author.
PLACEHOLDER = re.compile(
    r"untitled|unspecified|anonymous|word document|microsoft \w+ - .*|python-docx|.*\.\w{3,4}", re.I
)


@dataclass(frozen=True)
class Content:
    """A file's blocks and details. `documents` are those that it holds by id, as a corpus does."""

    blocks: Sequence[Block] = ()
    title: str = ""
    date: dt.date | None = None
    publisher: str = ""
    url: str = ""
    is_fact_check: bool = False
    documents: Sequence[Document] = ()
    unread: Sequence[str] = ()
    attachments: Sequence[File] = ()
    speaker: str = ""

    def as_document(self, doc_id: str) -> Document:
        """A document of the blocks that have text, with the details tidied."""
        blocks = (replace(block, text=clean_text(block.text.strip())) for block in self.blocks)
        return Document(
            id=doc_id,
            title=clean_text(" ".join(self.title.split())),
            blocks=tuple(block for block in blocks if block.text),
            date=self.date,
            publisher=clean_text(self.publisher.strip()),
            url=self.url,
            speaker=clean_text(self.speaker.strip()),
            notes=tuple(self.unread),
            kind="fact_check" if self.is_fact_check else "text",
        )


class OcrContext(NamedTuple):
    """What a parser needs for scanned pages. Without an `analyzer`, they are not read."""

    analyzer: PictureAnalyzer | None = None
    report: Report = silent


NO_OCR = OcrContext()


def from_properties(blocks: Sequence[Block], title: str, created: str, author: str) -> Content:
    """A PDF's or Word file's content, with the details from its properties.

    Those often tell of an export or a template, so placeholders go and a dateline comes first.
    """
    title = "" if PLACEHOLDER.fullmatch(title.strip()) else title
    author = "" if PLACEHOLDER.fullmatch(author.strip()) else author
    return Content(blocks, title, dateline(text_of(blocks)) or stated_date(created), author)

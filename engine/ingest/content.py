"""What every parser is given, and what it gives."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.domain.blocks import Block, text_of
from engine.domain.date_spans import DatePrecision
from engine.domain.documents import Document
from engine.domain.progress import Report, silent
from engine.domain.text import clean_text
from engine.ingest.files import File
from engine.language.document_dates import labelled_dates, precision_among
from engine.language.fact_checks import names_a_fact_check, rating_in
from engine.language.layout_words import UNFINISHED, can_end_paragraph
from engine.language.titles import is_author, is_section_name, is_title
from engine.language.written_dates import OPENING_CHARACTERS, OPENING_LINES, dateline
from engine.pictures.analyzer import PictureAnalyzer

LETTERHEAD_ROWS, LINES_ABOVE_TITLE = 6, 2


@dataclass(frozen=True)
class Content:
    """A file's blocks and details. `documents` are those that it holds by id, as a corpus does.

    `stated_dates` are the texts in its metadata that `date` may have been read from.
    """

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
    rating: str = ""
    stated_dates: Sequence[str] = ()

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
            rating=self.rating,
        )


class OcrContext(NamedTuple):
    """What a parser needs for scanned pages. Without an `analyzer`, they are not read."""

    analyzer: PictureAnalyzer | None = None
    report: Report = silent


NO_OCR = OcrContext()


def from_properties(blocks: Sequence[Block], title: str, author: str) -> Content:
    """The content of a PDF or an office file, with those of its properties that can be trusted.

    Its creation date is not among them: that tells when a template was made, or a file exported.
    """
    title = title if is_title(title) else opening_title(blocks)
    is_fact_check = names_a_fact_check(title)
    return Content(
        blocks,
        title,
        own_date(blocks),
        author if is_author(author) else "",
        is_fact_check=is_fact_check,
        rating=rating_in(text_of(blocks)) if is_fact_check else "",
    )


def own_date(blocks: Sequence[Block]) -> dt.date | None:
    """The date that the text gives itself. Only a small table can be a letterhead."""
    opening = blocks[:OPENING_LINES]
    return dateline(
        text_of(b for b in opening if not b.table or len(b.table.rows) <= LETTERHEAD_ROWS)
    )


def date_precision(date: dt.date | None, content: Content) -> DatePrecision:
    """Whether the content gives its date as a day, or only as a month or a year."""
    outer = (*content.blocks[:OPENING_LINES], *content.blocks[-OPENING_LINES:])
    said = " ".join(" ".join(block.text[:OPENING_CHARACTERS] for block in outer).split())
    return precision_among(date, [*content.stated_dates, *labelled_dates(said)])


def opening_title(blocks: Sequence[Block]) -> str:
    """The heading that a document opens with, if it can serve as its title."""
    for place, block in enumerate(blocks[: LINES_ABOVE_TITLE + 1]):
        if block.kind == "heading" and (block.level <= 1 or not place):
            lines = 2 if UNFINISHED.search(block.text) else 1
            title = " ".join(text_of(blocks[place : place + lines]).split())
            return title if is_title(title) and not is_section_name(title) else ""
        if block.table or can_end_paragraph(block.text):
            break
    return ""

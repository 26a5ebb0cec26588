"""What every reader gives: pieces of text, each with its place in the file."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.pictures.picture import Box
from engine.readers.fields import clean_text
from engine.readers.files import File
from engine.types import Document, Mark


@dataclass(frozen=True)
class Block:
    """`gap` is what stands between it and the block before."""

    text: str
    place: str = ""
    box: Box | None = None
    is_row: bool = False
    gap: str = "\n\n"


@dataclass(frozen=True)
class Content:
    """`documents` are those that a file holds by name, such as a corpus's or a ClaimReview's."""

    blocks: Sequence[Block] = ()
    title: str = ""
    date: dt.date | None = None
    publisher: str = ""
    url: str = ""
    is_fact_check: bool = False
    documents: Sequence[Document] = ()
    unread: Sequence[str] = ()
    attachments: Sequence[File] = ()

    def as_document(self, doc_id: str) -> Document:
        text, marks = joined(self.blocks)
        return Document(
            id=doc_id,
            title=clean_text(" ".join(self.title.split())),
            text=text,
            marks=marks,
            date=self.date,
            publisher=clean_text(self.publisher.strip()),
            url=self.url,
            kind="fact_check" if self.is_fact_check else "text",
        )


def joined(blocks: Iterable[Block]) -> tuple[str, tuple[Mark, ...]]:
    pieces, marks, length = list[str](), list[Mark](), 0
    for block in blocks:
        if text := clean_text(block.text.strip()):
            gap = block.gap if pieces else ""
            marks.append(Mark(length + len(gap), block.place, block.box, block.is_row))
            pieces.append(gap + text)
            length += len(pieces[-1])
    is_placed = any(mark.place or mark.box or mark.is_row for mark in marks)
    return "".join(pieces), tuple(marks) if is_placed else ()

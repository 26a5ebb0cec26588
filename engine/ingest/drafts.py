"""The text of a draft, from what was pasted, a file or a screenshot."""

import datetime as dt
import re
from dataclasses import dataclass, field

from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.domain.locations import BLOCK_GAP
from engine.domain.text import clean_text
from engine.ingest.content import OcrContext
from engine.ingest.documents import read_file, title_from_name
from engine.ingest.files import File
from engine.pictures.examining import readable

TITLE_WORDS = 8


@dataclass(frozen=True)
class DraftText:
    """A draft's words, with the file that they came from and what that says of itself."""

    text: str
    file: File | None = None
    title: str = ""
    date: dt.date | None = None
    preview: bytes = field(default=b"", repr=False)


def read_draft(given: File | str, ocr_context: OcrContext) -> DraftText:
    """Reads a draft. What is struck out or hidden in a file is no part of it."""
    if isinstance(given, str):
        return DraftText(_tidy(given))
    parsed = read_file(given, given.id, ocr_context)
    if parsed.is_picture and ocr_context.analyzer:
        seen = ocr_context.analyzer.analyze(given.as_picture())
        lines = [" ".join(block.text.split()) for block in readable(seen)]
        if not lines:
            raise FactdeskError(f"{given.name} has no text to check: try it on the Check page.")
        return DraftText(_tidy(BLOCK_GAP.join(lines)), given, preview=seen.preview)
    if not (documents := parsed.documents):
        raise FactdeskError(f"{given.name} has no text.")
    blocks = (block for document in documents for block in document.blocks if not block.caveat)
    title = documents[0].title if documents[0].title != title_from_name(given.name) else ""
    return DraftText(_tidy(BLOCK_GAP.join(map(_as_shown, blocks))), given, title, documents[0].date)


def pasted_source(text: str, title: str = "") -> File:
    """A pasted source as a file, named by its title or its first words."""
    if not (text := clean_text(text).strip()):
        raise FactdeskError("There is nothing to add: choose a file or paste some text.")
    name = " ".join(re.findall(r"[\w'’]+", title or text.partition("\n")[0])[:TITLE_WORDS])
    return File(f"{name[:100] or 'Pasted text'}.txt", text.encode())


def _tidy(text: str) -> str:
    return re.sub("\r\n?|[\v\f\u2028\u2029]", "\n", clean_text(text)).strip()


def _as_shown(block: Block) -> str:
    """A turn keeps its label, so that the reader sees whose claims they are."""
    is_labelled = block.kind == "turn" and block.speaker
    return f"{block.speaker}: {block.text}" if is_labelled else block.text

"""A JSONL corpus: one document a line."""

import hashlib
import re
from collections.abc import Callable
from typing import Any

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.ingest.content import Content, OcrContext
from engine.ingest.fields import by_name, text_field
from engine.ingest.files import File
from engine.language.document_dates import date_fields

CORPUS_SUFFIXES = (".jsonl", ".ndjson")


def read_corpus(file: File, _: OcrContext) -> Content:
    """Parses a corpus into its documents. A bad line is refused by its number."""
    documents: dict[str, Document] = {}
    for number, row in file.json_lines():
        try:
            document = _document(by_name(row))
            if documents.setdefault(document.id, document) != document:
                raise FactdeskError(f'An earlier line has the id "{document.id}" too.')
        except FactdeskError as error:
            cause = str(error)[0].lower() + str(error)[1:]
            raise FactdeskError(f"On line {number} of {file.name}, {cause}") from None
    return Content(documents=list(documents.values()))


def without_lines(file: File, is_cut: Callable[[Document], bool]) -> bytes | None:
    """The corpus less some of its lines, or None if it has none of them."""
    cut = {number for number, row in file.json_lines() if is_cut(_document(by_name(row)))}
    kept = (f"{line}\n" for number, line in file.lines() if number not in cut)
    return "".join(kept).encode() if cut else None


def _document(row: dict[str, Any]) -> Document:
    title, text = text_field(row, "title"), text_field(row, "text")
    if "text" not in row or not (text.strip() or title.strip()):
        raise FactdeskError('There is no "text".')
    kind = re.sub(r"[\W_]", "", text_field(row, "kind").lower())
    return Document.plain(
        text if text.strip() else title,
        id=text_field(row, "id") or hashlib.sha256((title + text).encode()).hexdigest()[:10],
        title=title,
        url=text_field(row, "url"),
        publisher=text_field(row, "source"),
        **date_fields(text_field(row, "date")),
        kind="fact_check" if kind == "factcheck" else "text",
        rating=text_field(row, "rating"),
    )

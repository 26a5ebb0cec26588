"""What a user says of a document: its title, date, source, trust and collection."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Any

from engine.progress import silent
from engine.readers.fields import clean_text, parse_date
from engine.types import Document, Trust
from storage.library.adding import add, indexer
from ui.desk import Desk


@dataclass(frozen=True)
class Details:
    """None leaves a field as it is, and an empty `date` clears it."""

    title: str | None = None
    date: str | None = None
    publisher: str | None = None
    trust: Trust | None = None
    collection: str | None = None

    def __post_init__(self) -> None:
        parse_date(self.date)

    def changes(self) -> dict[str, Any]:
        said = {name: value for name, value in vars(self).items() if value is not None}
        changes: dict[str, str | dt.date | None] = {
            name: value if name == "trust" else " ".join(clean_text(value).split())
            for name, value in said.items()
        }
        return changes | ({"date": parse_date(self.date)} if "date" in said else {})

    def applied(self, document: Document) -> Document:
        return replace(document, **self.changes())

    def edit(self, desk: Desk, doc_id: str) -> None:
        """A title is read with every passage, so a new one means new vectors."""
        changes = self.changes()
        title = changes.pop("title", None)
        desk.shelf.describe(doc_id, changes)
        if title is not None and title != (stored := desk.shelf.get(doc_id)).document.title:
            desk.fit_to_embedder()
            retitled = [replace(stored, document=_retitled(stored.document, title))]
            add(desk.library, retitled, indexer(desk.models.embedder), silent, even_if_known=True)


def _retitled(document: Document, title: str) -> Document:
    """A picture's text opens with its caption."""
    if not document.picture:
        return replace(document, title=title)
    old, new = document.title or document.name, title or document.name
    marks = [replace(mark, start=mark.start + len(new) - len(old)) for mark in document.marks[1:]]
    text = new + document.text.removeprefix(old)
    return replace(document, title=title, text=text, marks=(*document.marks[:1], *marks))


NO_DETAILS = Details()

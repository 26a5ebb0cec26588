"""The vectors of passages and documents, with the prefixes that E5 needs."""

from collections.abc import Sequence

import numpy as np

from engine.domain.documents import Document, Passage
from engine.domain.frames import TableFrame
from engine.domain.protocols import Embedder
from engine.domain.raised_marks import for_tokeniser
from engine.domain.text import clean_text
from engine.domain.vectors import Matrix

OPENING_CHARACTERS = 4000  # More than the embedder reads.
# How much of each of a table's titles, of its headers and of its labels describes it.
DESCRIBING_CHARACTERS, LABELS_A_COLUMN = 300, 12


def searched_text(passage: Passage) -> str:
    """The passage after its heading and its turn's speaker, whom a claim may name."""
    if not passage.speaker:
        return passage.headed_text
    return f"{passage.heading} {passage.speaker}: {passage.text}".lstrip()


def embed_queries(texts: Sequence[str], embedder: Embedder) -> Matrix:
    """A vector for each claim or question."""
    return embedder.embed([f"query: {for_tokeniser(text)}" for text in texts])


def embed_passages(passages: Sequence[Passage], embedder: Embedder) -> Matrix:
    """A vector for each passage, with its heading."""
    return embedder.embed(
        [f"passage: {for_tokeniser(searched_text(passage))}" for passage in passages]
    )


def embed_tables(frames: Sequence[TableFrame], embedder: Embedder) -> Matrix:
    """A vector for what each table is about: its titles, its headers and its first labels."""
    return embedder.embed([f"passage: {for_tokeniser(_description(frame))}" for frame in frames])


def _description(frame: TableFrame) -> str:
    table = frame.outline
    titles = (frame.source.title, *frame.headings[-2:], table.sheet, table.caption or frame.lead)
    headers = (name for header in table.headers for name in header)
    columns = ("label", *(f"text_{n}" for n in range(min(table.label_columns, frame.width))))
    firsts = (frame.rows[name].unique(maintain_order=True)[:LABELS_A_COLUMN] for name in columns)
    labels = (label for column in firsts for label in column)
    lists = (", ".join(filter(None, dict.fromkeys(names))) for names in (headers, labels))
    pieces = filter(None, dict.fromkeys((*titles, *lists)))
    return clean_text(". ".join(piece[:DESCRIBING_CHARACTERS] for piece in pieces))


def embed_documents(
    documents: Sequence[tuple[Document, Sequence[Passage]]], embedder: Embedder
) -> list[tuple[Matrix, Matrix]]:
    """Each document's vector, and [passages, 2, width]: each with its title and without."""
    asked = []
    for document, passages in documents:
        opening = Passage(document.source, 0, document.text[:OPENING_CHARACTERS])
        whole = opening if len(passages) > 1 else passages[0]
        views = [text for passage in passages for text in (searched_text(passage), passage.text)]
        asked.append([f"passage: {for_tokeniser(text)}" for text in (searched_text(whole), *views)])
    texts = list(dict.fromkeys(text for views in asked for text in views))
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    stacks = [np.stack([vectors[text] for text in views]) for views in asked]
    return [(stack[0], stack[1:].reshape(-1, 2, stack.shape[1])) for stack in stacks]

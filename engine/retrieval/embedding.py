"""The vectors of passages and documents, with the prefixes that E5 needs."""

from collections.abc import Sequence

import numpy as np

from engine.ports import Embedder, Matrix
from engine.types import Document, Passage

OPENING_CHARACTERS = 4000  # More than the embedder reads.


def embed_queries(texts: Sequence[str], embedder: Embedder) -> Matrix:
    return embedder.embed([f"query: {text}" for text in texts])


def embed_passages(passages: Sequence[Passage], embedder: Embedder) -> Matrix:
    return embedder.embed([f"passage: {passage.headed_text}" for passage in passages])


def embed_documents(
    documents: Sequence[tuple[Document, Sequence[Passage]]], embedder: Embedder
) -> list[tuple[Matrix, Matrix]]:
    """For each, its own vector and [passages, 2, width]: each with its title and without."""
    asked = []
    for document, passages in documents:
        opening = Passage(document, 0, document.text[:OPENING_CHARACTERS])
        whole = opening if len(passages) > 1 else passages[0]
        views = [text for one in passages for text in (one.headed_text, one.text)]
        asked.append([f"passage: {text}" for text in (whole.headed_text, *views)])
    texts = list(dict.fromkeys(text for own in asked for text in own))
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    stacks = [np.stack([vectors[text] for text in own]) for own in asked]
    return [(stack[0], stack[1:].reshape(-1, 2, stack.shape[1])) for stack in stacks]

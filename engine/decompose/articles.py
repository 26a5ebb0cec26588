"""Sorts an article's sentences into claims worth checking, opinions, questions and the rest."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.numpy import load_file

from engine.domain.errors import FactdeskError
from engine.domain.protocols import Embedder
from engine.domain.text import Annotation
from engine.domain.vectors import Matrix
from engine.language.cues import FUTURE, OPINION, PAST, SPOKEN
from engine.language.foreign import is_foreign
from engine.language.names import resolve_names
from engine.language.passages import PARAGRAPH, sentence_spans
from engine.language.quantities import find_values
from engine.language.words import names, words
from engine.models.embedding import embed_queries

Kind = Literal["claim", "opinion", "question", "foreign", "other"]

MAX_ARTICLE_CHARACTERS = 500_000
LEAST_WORDS = 3


@dataclass(frozen=True)
class Sentence:
    """One sentence of an article. `names` says whom its pronouns and bare surnames stand for."""

    start: int
    text: str
    kind: Kind
    names: tuple[Annotation, ...] = ()


def sentence_features(texts: list[str], embedder: Embedder) -> Matrix:
    """A row for each sentence: its vector, and the cues that mark a claim or an opinion."""
    cues = [
        [
            any(value.kind != "date" for value in find_values(text)),
            any(value.kind == "date" for value in find_values(text)),
            bool(names(text[1:])),
            *(bool(pattern.search(text)) for pattern in (OPINION, PAST, FUTURE, SPOKEN)),
            np.log1p(len(words(text))) - 2.5,
        ]
        for text in texts
    ]
    return np.hstack([10 * embed_queries(texts, embedder), cues]).astype(np.float32)


def sort_sentences(article: str, embedder: Embedder, weights: Path) -> list[Sentence]:
    """The article's sentences, each with its kind and what its pronouns stand for."""
    if not words(article):
        raise FactdeskError("The article is empty: give the text that you want checked.")
    if len(article) > MAX_ARTICLE_CHARACTERS:
        raise FactdeskError("The article is over the limit of 500,000 characters: split it up.")
    spans = [
        span
        for paragraph in PARAGRAPH.finditer(article)
        for span in sentence_spans(paragraph[0], paragraph.start())
    ]
    texts = [" ".join(article[start:end].split()) for start, end in spans]
    if sum(len(text) for text in texts if is_foreign(text)) > len(article) / 2:
        raise FactdeskError("The article does not seem to be in English, the only language read.")
    fitted = load_file(weights / "worthiness.safetensors")
    worth = sentence_features(texts, embedder) @ fitted["weight"] + fitted["bias"]
    written = [article[start:end] for start, end in spans]
    starts, kinds = [start for start, _ in spans], map(_kind, texts, worth)
    return list(map(Sentence, starts, written, kinds, resolve_names(written)))


def _kind(text: str, odds: float) -> Kind:
    if is_foreign(text):
        return "foreign"
    if text.rstrip("\"”’') ").endswith("?"):
        return "question"
    if odds > 0 and len(words(text)) >= LEAST_WORDS:
        return "claim"
    return "opinion" if OPINION.search(text) else "other"

"""Cuts a draft into sentences, and tells the plain opinions and questions from the claims."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from engine.domain.drafts import Sentence, SentenceKind
from engine.domain.errors import FactdeskError
from engine.domain.protocols import Embedder
from engine.domain.vectors import Matrix
from engine.language.cues import FUTURE, OPINION, PAST, SPOKEN
from engine.language.draft_text import draft_paragraphs, is_furniture, may_be_opinion
from engine.language.foreign import is_foreign
from engine.language.quantities import find_values
from engine.language.references import resolve_references
from engine.language.sentences import sentence_spans
from engine.language.words import names, words
from engine.models.embedding import embed_queries

MAX_DRAFT_CHARACTERS = 500_000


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


def is_worth_checking(texts: list[str], embedder: Embedder, weights: Path) -> list[bool]:
    """For each sentence, whether the classifier takes it for a claim that matters."""
    fitted = load_file(weights / "worthiness.safetensors")
    return list(sentence_features(texts, embedder) @ fitted["weight"] + fitted["bias"] > 0)


def sort_sentences(
    draft: str, date: dt.date | None, embedder: Callable[[], Embedder], weights: Path
) -> list[Sentence]:
    """The draft's sentences, each with its kind and what its words stand for.

    A sentence is an opinion only if both its wording and the classifier say so.
    """
    if not words(draft):
        raise FactdeskError("The draft is empty: give the text that you want checked.")
    if len(draft) > MAX_DRAFT_CHARACTERS:
        raise FactdeskError("The draft is over the limit of 500,000 characters: split it up.")
    spans = [
        span
        for start, end in draft_paragraphs(draft)
        for span in sentence_spans(draft[start:end], start)
    ]
    written = [draft[start:end] for start, end in spans]
    texts = [" ".join(text.split()) for text in written]
    kinds = list(map(_kind, texts))
    foreign = (text for text, kind in zip(texts, kinds, strict=True) if kind == "foreign")
    if sum(map(len, foreign)) > len(draft) / 2:
        raise FactdeskError("The draft does not seem to be in English, the only language read.")
    if doubtful := [place for place, kind in enumerate(kinds) if kind == "opinion"]:
        worth = is_worth_checking([texts[place] for place in doubtful], embedder(), weights)
        for place, is_a_claim in zip(doubtful, worth, strict=True):
            kinds[place] = "claim" if is_a_claim else "opinion"
    starts = [start for start, _ in spans]
    return list(map(Sentence, starts, written, kinds, resolve_references(written, date)))


def _kind(text: str) -> SentenceKind:
    if is_foreign(text):
        return "foreign"
    if text.rstrip(") ").endswith("?"):  # One that ends inside quotation marks reports words.
        return "question"
    if is_furniture(text):
        return "other"
    return "opinion" if may_be_opinion(text) else "claim"

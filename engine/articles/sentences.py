"""Sorts an article's sentences into claims worth checking, opinions, questions and the rest."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.numpy import load_file

from engine.articles.standalone import standing_alone
from engine.errors import FactdeskError
from engine.ports import Embedder, Matrix
from engine.retrieval.embedding import embed_queries
from engine.text.language import is_foreign
from engine.text.passages import PARAGRAPH, sentence_spans
from engine.text.words import names, words
from engine.values.quantities import find_values

Kind = Literal["claim", "opinion", "question", "foreign", "other"]

MAX_ARTICLE_CHARACTERS = 500_000
LEAST_WORDS = 3
OPINION = re.compile(
    r"\b(?:(?:I|we)(?: \w+ly| do)? (?:think|believe|feel|hope|love|hate)"
    r"|in (?:my|our) (?:view|opinion)|should|ought|must|deserves?"
    r"|best|worst|wonderful|terrible|awful|disgrace\w*|shame\w*"
    r"|outrageous|beautiful|ugly|brilliant|fantastic|ridiculous|unfair|unacceptable|proud"
    r"|frankly|sadly|lovely|great|good|bad|wrong)\b",
    re.I,
)
PAST = re.compile(r"\b(?:was|were|had|has|have|did|[a-z]{3,}ed)\b")
SPOKEN = re.compile(r"\b(?:I|we|you|my|our|your|me|us)\b|^(?:And|But|Now|Well|So)\b", re.I)
FUTURE = re.compile(r"\b(?:will|going to|would|want|need|let)\b|'ll\b", re.I)


@dataclass(frozen=True)
class Sentence:
    """`claim` is the sentence made to stand alone, if it is worth checking."""

    start: int
    text: str
    kind: Kind
    claim: str = ""


def sentence_features(texts: list[str], embedder: Embedder) -> Matrix:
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
    sentences = []
    for (start, end), text, alone, odds in zip(
        spans, texts, standing_alone(texts), worth, strict=True
    ):
        kind = _kind(text, float(odds))
        sentences.append(Sentence(start, article[start:end], kind, alone * (kind == "claim")))
    return sentences


def _kind(text: str, odds: float) -> Kind:
    if is_foreign(text):
        return "foreign"
    if text.rstrip("\"”’') ").endswith("?"):
        return "question"
    if odds > 0 and len(words(text)) >= LEAST_WORDS:
        return "claim"
    return "opinion" if OPINION.search(text) else "other"

"""Users' text, and the annotations that explain a span of it without changing it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, order=True)
class Annotation:
    """What the words from `start` to `end` stand for, such as "in 2023" for "last year"."""

    start: int
    end: int
    kind: Literal["date", "name", "speaker"]
    meaning: str


def rendered(text: str, annotations: Iterable[Annotation], form: str = "{meaning}") -> str:
    """The text on one line, with each annotated span in this form. A model reads the default."""
    for annotation in sorted(annotations, reverse=True):
        span = form.format(
            words=text[annotation.start : annotation.end], meaning=annotation.meaning
        )
        text = text[: annotation.start] + span + text[annotation.end :]
    return " ".join(text.split())


def clean_text(text: str) -> str:
    """Replaces what cannot be stored or tokenised, such as the half emoji that ends a cut post."""
    return re.sub("[\ud800-\udfff\0]", "\ufffd", text)

"""Users' text, and the annotations that explain a span of it without changing it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, order=True)
class Annotation:
    """What the words from `start` to `end` stand for, such as "in 2023" for "last year".

    A `reading` is a person's wording of the whole text.
    """

    start: int
    end: int
    kind: Literal["date", "name", "speaker", "reading"]
    meaning: str


@dataclass(frozen=True)
class MarkedText:
    """A text, with the start and end of each piece that is to stand out."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()

    @property
    def marked(self) -> str:
        """The marked pieces alone."""
        return " … ".join(self.text[start:end] for start, end in self.marks)

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Yields the text a piece at a time, each with whether it is marked."""
        position = 0
        for start, end in self.marks:
            yield self.text[position:start], False
            yield self.text[start:end], True
            position = end
        yield self.text[position:], False


@dataclass(frozen=True)
class Difference:
    """Some words as they were `written` and as the `source` has them, marked where they differ."""

    kind: Literal["name", "quotation", "figure"]
    written: MarkedText
    source: MarkedText


def apart(annotations: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """The annotations in order, less any that overlaps an earlier or a longer one."""
    kept: list[Annotation] = []
    for annotation in sorted(annotations, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= annotation.start:
            kept.append(annotation)
    return tuple(kept)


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

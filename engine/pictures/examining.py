"""Examines a claim's pictures, and turns what they tell into passages that are tied to them."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.domain.blocks import Block
from engine.domain.claims import Claim
from engine.domain.documents import Document, Passage, Source, Trust
from engine.domain.pictures import ExaminedPicture, PictureAnalysis
from engine.domain.protocols import Library
from engine.language.annotations import statement_of
from engine.language.dates import event_start
from engine.language.passages import split_evidence
from engine.language.scenes import ABOUT_THE_PICTURE, is_a_scene
from engine.pictures.analyzer import PictureAnalyzer

SENTENCE_WORDS = {"text": 0, "photo": 3, "chart": 6}


def examine(
    claim: Claim, analyzer: PictureAnalyzer, library: Library | None
) -> list[ExaminedPicture]:
    """Each of the claim's pictures, with the library's copies of it."""
    if not claim.pictures:
        return []
    from engine.pictures.copies import find_copies

    examined, is_scene = [], is_a_scene(statement_of(claim), analyzer.vit.is_name)
    for picture in claim.pictures:
        analysis = analyzer.analyze(picture)
        copies = [*find_copies(analysis, library)] if library else []
        copies.sort(key=lambda copy: copy.source.date or dt.date.max)
        can_judge = is_scene and analysis.sort == "photo"
        examined.append(ExaminedPicture(picture.name, analysis, copies, can_judge))
    return examined


def readable(analysis: PictureAnalysis) -> tuple[Block, ...]:
    """The text that can stand as evidence. A chart's labels and a sign's stray word cannot."""

    def word_count(block: Block) -> int:
        # Stacked labels look like a paragraph, so in a chart one line must be long.
        starts = [start for start, _ in block.locations] if analysis.sort == "chart" else [0]
        lines = (block.text[start:end] for start, end in pairwise([*starts, len(block.text)]))
        return max(len(re.findall(r"[^\W\d]{2,}", line)) for line in lines)

    least = SENTENCE_WORDS[analysis.sort]
    return tuple(block for block in analysis.blocks if word_count(block) >= least)


def picture_passages(
    picture: ExaminedPicture, statement: str, date: dt.date | None
) -> list[Passage]:
    """A picture's text, and what its copies were said to show unless one of them is too old."""
    documents = [Document(**vars(picture.source("text")), blocks=readable(picture.analysis))]
    if not older_copy(picture, statement, date):
        documents += [
            Document.plain(
                f"This picture shows: {copy.source.title}",
                **vars(replace(copy.source, kind="picture_copy", title="")),
            )
            for copy in picture.copies
            if copy.source.title
        ]
    return [passage for document in documents for passage in split_evidence(document)]


def has_only_photos(claim: Claim, pictures: Sequence[ExaminedPicture]) -> bool:
    """Whether there is no text to judge the claim on. A scene is then judged whole."""
    has_text = any(picture_passages(shown, statement_of(claim), claim.date) for shown in pictures)
    return bool(pictures) and not (has_text or claim.evidence or claim.searches_library)


def older_copy(
    picture: ExaminedPicture, statement: str, claimed_on: dt.date | None
) -> tuple[Source, str] | None:
    """The earliest copy, if it is dated before the claimed event, and the words for that event."""
    event = event_start(statement, claimed_on)
    # An old notice may well announce a later event, so a picture of text is not held against it.
    if not event or (picture.analysis.sort != "photo" and not ABOUT_THE_PICTURE.search(statement)):
        return None
    for source in (copy.source for copy in picture.copies):
        if source.period and source.period.last < event[0] and source.trust is not Trust.UNRELIABLE:
            return source, event[1]
    return None

"""Resolves a claim's and a passage's dates, names and speaker, and renders what a model reads.

Nobody's words are changed: each resolution is an annotation on a span of them.
"""

import re
from collections.abc import Iterator

from engine.domain.claims import Claim
from engine.domain.documents import Passage
from engine.domain.raised_marks import without_footnote_marks
from engine.domain.text import Annotation, apart, rendered
from engine.language.casing import in_ordinary_case
from engine.language.dates import relative_dates
from engine.language.directions import without_directions
from engine.language.foreign import english_part
from engine.language.pronouns import FIRST_PERSON, REPORTED
from engine.language.quotes import QUOTATION, outside_quotations


def annotate(claim: Claim) -> tuple[Annotation, ...]:
    """What the claim's relative dates, pronouns and surnames stand for, in order."""
    found = [*relative_dates(claim.text, claim.date), *_first_person(claim.text, claim.speaker)]
    return apart([*claim.names, *outside_quotations(claim.text, found)])


def statement_of(claim: Claim) -> str:
    """The claim as the models read it."""
    return without_footnote_marks(rendered(claim.text, annotate(claim)))


def premise_of(passage: Passage, statement: str) -> str:
    """The passage as a model reads it beside the statement. Words that it quotes stay."""
    text = readable(passage.text, statement)
    text = without_directions(text) if passage.said_by else text
    quoted = " ".join(match[0] for match in QUOTATION.finditer(statement))
    # "Last month" cannot be told from a year, nor "yesterday" from a month.
    precision = passage.said_in.precision if passage.said_in else "day"
    told = {"day": "", "month": "month|year", "year": "year"}[precision]
    found = relative_dates(text, passage.said_on)
    found = (date for date in found if re.search(told, text[date.start : date.end], re.I))
    dates = outside_quotations(text, found)
    return rendered(
        text, (date for date in dates if text[date.start : date.end].lower() not in quoted.lower())
    )


def readable(text: str, statement: str) -> str:
    """The text in ordinary case, less its footnote marks and what is not in English."""
    return in_ordinary_case(without_footnote_marks(english_part(text, statement)), statement)


def _first_person(text: str, speaker: str) -> Iterator[Annotation]:
    if not speaker or REPORTED.search(text):
        return
    for word in FIRST_PERSON.finditer(text):
        if not word["name"]:
            yield Annotation(*word.span(), "speaker", speaker + ("" if word[0] == "I" else "'s"))

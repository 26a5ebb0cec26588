"""Whose words a passage is."""

import re

from engine.domain.documents import Passage
from engine.language.quotes import QUOTATION

UNNAMED = "The speaker"
SPEECH_TITLE = re.compile(
    r"\b(?:speech|remarks|testimony|inaugural|state of the \w+|address (?:to|by|at|on))\b"
    r"|['’]s\b.*\baddress\b|\baddress\W*\d*$",
    re.I,
)
FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|us|me)\b")


def speaker_of(passage: Passage) -> str:
    """Who says it, if anyone. A speech whose speaker was not set is known by its title.

    A report on a speech has such a title too, but no first person outside its quotations.
    """
    if passage.said_by or not SPEECH_TITLE.search(passage.source.title):
        return passage.said_by
    around = QUOTATION.sub(" ", passage.with_neighbours)
    return UNNAMED if FIRST_PERSON.search(around) else ""

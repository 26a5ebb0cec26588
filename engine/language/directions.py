"""A transcript's stage directions, such as (APPLAUSE), which are nobody's words."""

import re
from collections.abc import Iterator

from engine.language.sentences import Span, ends_sentence
from engine.language.speaker_words import SPOKEN

_SOUND = (
    r"applause|applauding|laugh(?:ter|s|ing)|chuckles|cheer(?:s|ing)|boo(?:s|ing)|chanting|music"
    r"|cross[- ]?talk|inaudible|unintelligible|indiscernible|off[- ]mi(?:c|ke)|silence|pause|sighs"
    r"|coughs|gavel|recess|interruption|interjections?|no (?:audible )?response|commercial break"
    r"|(?:begin|end) (?:of )?(?:video|audio)(?: ?(?:clip|tape))?|off the record|blank_audio"
)
DIRECTION = re.compile(
    rf"[(\[] ?(?:(?:[a-z]+ ){{0,2}}(?:{_SOUND})(?:,? [a-z]+){{0,2}}(?: [\d:]+)?\.?"
    r"|whereupon\b[^()\[\]]{0,300}|[^()\[\]]{0,200}\bfollows?\b(?::|\son\spage\s\d+\.)"
    r") ?[)\]]",
    re.I,
)
WHOLE_LINE = re.compile(r"\([^()]{3,200}\)|\[[^\[\]]{3,200}\]|<[^<>]{3,60}>|[♪♫ ]+")


def without_directions(text: str) -> str:
    """The words that were spoken."""
    return DIRECTION.sub(lambda found: "" if _is_direction(found) else found[0], text)


def direction_spans(text: str) -> Iterator[Span]:
    """Where a direction stands between sentences. One inside a sentence leaves that whole."""
    position = 0
    for found in filter(_is_direction, DIRECTION.finditer(text)):
        before = text[max(position, found.start() - 80) : found.start()].rstrip()
        if not before or ends_sentence(before) or found.end() == len(text):
            yield found.span()
            position = found.end()


def is_direction_line(line: str) -> bool:
    """Whether a line is all in brackets, and does not sound like a speaker's aside."""
    return bool(WHOLE_LINE.fullmatch(line)) and not SPOKEN.search(line)


def _is_direction(found: re.Match[str]) -> bool:
    """Whether a match of DIRECTION is one. "(mostly music)" in mid-sentence is an aside."""
    inside = found[0][1:-1].strip()
    return found[0][0] == "[" or not inside.islower() or " " not in inside

"""The label that opens a speaker's turn, in each of the ways that transcripts write it."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.language.dictionary import is_english_word
from engine.language.directions import DIRECTION
from engine.language.layout_words import SENT_AT
from engine.language.speaker_words import could_be_speaker, is_titled, name_words
from engine.language.words import FUNCTION_WORDS

Style = Literal["colon", "stop", "timed", "alone", "question", "answer", "examiner"]
QUESTIONER, ANSWERER, UNNAMED = "Questioner", "Answerer", "Unnamed speaker"

_WORD = r"[A-ZÀ-ÖØ-ÞĀ-ſ][\w'’.-]{0,30}"
_PARTICLE = r"de[ln]?|da|di|du|van|von|der|al|el|bin|la|le|of|the|pro tempore"
_WORDS = rf"{_WORD}(?: {{1,2}}(?:{_WORD}|{_PARTICLE}|#?\d\d?(?!:?\d))){{0,6}}"
_NAME = rf"(?P<name>{_WORDS})"
# A meeting program takes "Nair, Priya" from the staff directory.
_LISTED_NAME = rf"(?P<name>(?:{_WORD}, )?{_WORDS})"
_TIME = r"\d\d?:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?(?: ?[AP]M)?"
_STAMP = rf"[(\[]?{_TIME}[)\]]?"
_ASIDE = r"(?: ?[(\[][^()\[\]]{1,60}[)\]])"
_POST = rf"(?:(?:,| [-–—|]-?) (?:(?:{_WORD}|[\"“&(][\w\"”).-]*|of|and|the|for),? ?){{1,12}}+)"
_ABOUT = rf"{_ASIDE}{{0,3}}{_POST}?{_ASIDE}?"
_OPENING = rf"[*_]{{0,2}}(?P<sent>{SENT_AT})?(?:{_STAMP}[ \t]*(?:- |(?P<chat>From +))?)?(?:>>+ ?)?"
# A meeting's chat says "10:02:11 From Lena Ortiz to Everyone:".
_ADDRESSEE = r"(?(chat)(?: +[Tt]o +[^:]{1,60})?)"
_FORMS: dict[Style, str] = {
    "examiner": rf"(?:QUESTIONS? )?BY {_NAME}:$",
    "question": r"[*_]{0,2}(?:(?:Q|QUESTION|Question)[*_]{0,2}:[*_]{0,2}\s*"
    r"|Q(?:\.(?:\s+|$)|\s{2,}|\t|\s(?=[A-Z\"“(–—-])|$))",
    "answer": r"[*_]{0,2}(?:(?:A|ANSWER|Answer)[*_]{0,2}:[*_]{0,2}\s*"
    r"|A(?:\.(?:\s+|$)|\s{2,}|\t|\s(?=[A-Z\d\"“(–—-])|$))",
    "timed": rf"(?:{_STAMP}[ \t]+(?=[^:]+$)|(?=.{{2,100}}\d:\d))[*_\[]{{0,2}}{_LISTED_NAME}"
    rf"[*_\]]{{0,2}}{_ASIDE}?:?(?:[ \t]+(?:[-–•|] )?{_STAMP}:?[*_]{{0,2}})?$",
    "colon": rf"{_OPENING}{_NAME}{_ABOUT}{_ADDRESSEE}(?:[ \t]+{_STAMP})?"
    rf"[*_]{{0,2}} ?:[*_]{{0,2}}(?:\s*[(\[]{_TIME}[)\]])?(?:\s+|$|(?<=[A-Z]:)(?=[A-Z][a-z ]))",
    "stop": r"(?P<name>(?:(?:Mrs?|Ms|Dr)\.|[A-Z][A-Za-z]+)(?: [A-Z][\w'’-]+){1,4}"
    rf"(?: pro tempore| of(?: [A-Z][a-z]+){{1,2}})?){_ASIDE}?\.\s+(?=[^a-z\s])",
    "alone": rf"[*_]{{0,2}}{_NAME}{_ABOUT}[*_]{{0,2}}(?<![.?!])$",
}
PATTERNS = {style: re.compile(form) for style, form in _FORMS.items()}
TIME = re.compile(r"(?<!\d)(?:(\d\d?):)?(\d\d?):(\d\d?)(?![\d:]| ?[AP]M)")
# Exports of captions put a cue's times on a line of their own.
TIME_LINE = re.compile(rf"{_STAMP}(?: ?-+>? ?{_TIME})?")
_BRACKETED = re.compile(rf"\[{_NAME}\]:? +(?=\S)")
LONGEST_LABEL = 200


@dataclass(frozen=True)
class Label:
    """A speaker's name as it is written. The turn's words start at `end` in the line."""

    name: str
    end: int
    style: Style
    seconds: float | None = None


def label_of(line: str) -> Label | None:
    """The label that a line may open with. Only the whole document shows whether it is one."""
    for style, pattern in PATTERNS.items():
        if not (found := pattern.match(line[: LONGEST_LABEL + 1])) or found.end() > LONGEST_LABEL:
            continue
        if style in ("question", "answer"):
            return Label(QUESTIONER if style == "question" else ANSWERER, found.end(), style)
        name = " ".join(found["name"].strip("_").split())
        if style == "timed" and not re.search(_TIME, found[0]):
            continue
        if could_be_speaker(name) and (style not in ("stop", "examiner") or is_titled(name)):
            seconds = None if found.groupdict().get("sent") else seconds_in(found[0])
            return Label(name, found.end(), style, seconds)
    return None


def bracketed_label(line: str) -> Label | None:
    """The name that opens a caption, as in "[Ana] It is safe". "[Whispering]" is none."""
    if not (found := _BRACKETED.match(line)) or DIRECTION.match(line):
        return None
    said = name_words(name := found["name"])
    is_manner = any(word.endswith(("ing", "ly", "s")) and is_english_word(word) for word in said)
    is_name = could_be_speaker(name) and not is_manner and said[0] not in FUNCTION_WORDS
    return Label(name, found.end(), "colon") if is_name else None


def seconds_in(text: str) -> float | None:
    """The first time stamp in the text, such as 1:05 or 00:01:05, in seconds."""
    if not (time := TIME.search(text)):
        return None
    hours, minutes, seconds = (int(part or 0) for part in time.groups())
    return float((hours * 60 + minutes) * 60 + seconds)

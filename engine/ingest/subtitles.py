"""Subtitles and captions."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from engine.domain.blocks import Block
from engine.domain.locations import Line, Location
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.turns import without_directions
from engine.language.directions import is_direction_line
from engine.language.sentences import ends_sentence
from engine.language.speaker_labels import UNNAMED, bracketed_label, label_of
from engine.language.speaker_names import speaker_names
from engine.language.speaker_words import could_be_speaker, is_titled, looks_personal

PAUSE_SECONDS = 4
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>")
NEW_SPEAKER = re.compile(r">>+\s*|[-–] ?(?=[A-Z(\[\"“])")
# Meeting programs open nearly every cue with a screen name, which may be anything.
SCREEN_NAME = re.compile(r"([^\s:][^:]{0,59}): +")
NEARLY_EVERY, PUNCTUATED = 0.7, 0.1


class _Cue(NamedTuple):
    """The lines of one voice that are shown at one time."""

    start: float
    end: float
    voice: str
    lines: list[str]


class _Words(NamedTuple):
    """A line of a cue. `speaker` is None where nothing says that it has changed."""

    text: str
    location: Location
    speaker: str | None
    follows_pause: bool


def read_subtitles(file: File, _: OcrContext) -> Content:
    """Parses subtitles into turns. A sentence runs on from cue to cue."""
    text = file.text().lstrip()
    cues, skipped = _vtt_cues(text) if text.startswith("WEBVTT") else (_other_cues(text), [])
    said = list(_words([cue for cue in cues if cue.lines]))
    labels = {words.speaker for words in said if words.speaker}
    names = speaker_names(labels, "", "\n".join(words.text for words in said))
    blocks = [replace(turn, speaker=names.get(turn.speaker, turn.speaker)) for turn in _turns(said)]
    unread = [
        f"{file.name} has text that is in no cue, first at line {line}, and it was not read."
        for line in skipped[:1]
    ]
    return Content(list(without_directions(blocks)), unread=unread)


def _vtt_cues(text: str) -> tuple[list[_Cue], list[int]]:
    """The cues, and the numbers of the lines at which something else was passed over."""
    from webvtt import WebVTT

    cues, parsed = [], WebVTT.from_string(text)
    for caption in parsed.captions:
        times = caption.start_in_milliseconds / 1000, caption.end_in_milliseconds / 1000
        pieces = ["", *VOICE.split(caption.raw_text)]
        for voice, words in zip(pieces[::2], pieces[1::2], strict=True):
            lines = _lines(html.unescape(TAG.sub("", words)))
            cues.append(_Cue(*times, html.unescape(voice).strip(), lines))
    return cues, [issue.line for issue in parsed.parse_issues]


def _other_cues(text: str) -> list[_Cue]:
    import pysubs2

    # pysubs2 knows this format by its section of styles, which a file need not have.
    is_unstyled = text.startswith("[Script Info]") and "Styles]" not in text
    parsed = pysubs2.SSAFile.from_string(text, "ass" if is_unstyled else None)
    events = sorted(parsed.get_text_events(), key=lambda cue: cue.start)
    return [
        _Cue(cue.start / 1000, cue.end / 1000, cue.name.strip(), _lines(cue.plaintext))
        for cue in events
    ]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in re.split(r"\n|(?<!>)(?=>>)", text) if line.strip()]


def _words(cues: Sequence[_Cue]) -> Iterator[_Words]:
    """Each line that is new, without its label."""
    prefixes = Counter(found[1] for cue in cues if (found := SCREEN_NAME.match(cue.lines[0])))
    has_screen_names = prefixes.total() >= NEARLY_EVERY * len(cues) and len(cues) > 1
    # Where a voice is named again in each cue, a cue without one is someone else's.
    names_each = any(one.voice and one.voice == other.voice for one, other in pairwise(cues))
    last = _Cue(0, 0, "", [])
    for cue in cues:
        follows_pause = cue.start - last.end > PAUSE_SECONDS
        speaker = cue.voice or (UNNAMED if names_each and ends_sentence(_end_of(last)) else None)
        for line in _fresh_lines(cue, last):
            label, text = _labelled(line, prefixes, has_screen_names and line is cue.lines[0])
            if cue.voice:
                label, text = (
                    None,
                    line[found.end() :] if (found := NEW_SPEAKER.match(line)) else line,
                )
            location = Location(start_s=cue.start, end_s=cue.end)
            yield _Words(text, location, speaker if label is None else label, follows_pause)
            speaker, follows_pause = None, False
        last = cue


def _end_of(cue: _Cue) -> str:
    return cue.lines[-1] if cue.lines else "."


def _fresh_lines(cue: _Cue, last: _Cue) -> list[str]:
    """Rolling captions open with the lines that the last cue closed with."""
    if cue.voice == last.voice and cue.start - last.end <= PAUSE_SECONDS:
        for count in range(min(len(cue.lines), len(last.lines), 4), 0, -1):
            if cue.lines[:count] == last.lines[-count:]:
                return cue.lines[count:]
    return cue.lines


def _labelled(line: str, uses: Counter[str], has_screen_name: bool) -> tuple[str | None, str]:
    """The speaker that the line names, "" for a change to one unnamed, or None. Then its words."""
    change = NEW_SPEAKER.match(line)
    text = line[change.end() :] if change else line
    if has_screen_name and (found := SCREEN_NAME.match(text)):
        name = re.sub(r" ?\([^()]*\)", "", found[1]) or found[1]
        if uses[found[1]] > 1 or could_be_speaker(name):
            return name, text[found.end() :]
    if (label := label_of(text)) and label.style == "colon":
        name = label.name
        if change or name.isupper() or is_titled(name) or uses[name] > 1 or looks_personal(name):
            return name, text[label.end :]
    if (label := bracketed_label(text)) and (change or looks_personal(label.name)):
        return label.name, text[label.end :]
    if change:
        return UNNAMED if line.startswith(">>") else "", text
    return None, text


def _turns(said: Sequence[_Words]) -> Iterator[Block]:
    """A block for each sentence, so that a quote cites the time at which its own starts."""
    has_stops = sum(ends_sentence(words.text) for words in said) >= PUNCTUATED * len(said)
    speaker, lines = "", list[Line]()
    for words in said:
        new = speaker if words.speaker is None else words.speaker or (speaker and UNNAMED)
        last = lines[-1].text if lines else ""
        is_changed = new != speaker or (words.speaker in ("", UNNAMED))
        has_ended = ends_sentence(last) and (words.follows_pause or not last.endswith("?"))
        is_direction = is_direction_line(words.text) and (not last or ends_sentence(last))
        if is_changed or has_ended or is_direction or (words.follows_pause and not has_stops):
            yield replace(Block.of_lines(lines, "turn"), speaker=speaker)
            speaker, lines = new, []
        if is_direction:
            yield Block.of_lines([Line(words.text, words.location)])
        elif words.text:
            lines.append(Line(words.text, words.location, " "))
    yield replace(Block.of_lines(lines, "turn"), speaker=speaker)

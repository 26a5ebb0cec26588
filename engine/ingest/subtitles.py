"""Subtitles and captions."""

from dataclasses import replace

from engine.domain.blocks import Block
from engine.domain.locations import Line, Location
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File

PAUSE_MILLISECONDS = 4000


def read_subtitles(file: File, _: OcrContext) -> Content:
    """Parses subtitles into turns. A sentence runs on from cue to cue."""
    import pysubs2

    turns, shown, ended = list[tuple[str, list[Line]]](), list[str](), 0
    for cue in pysubs2.SSAFile.from_string(file.text()).get_text_events():
        lines = [line.strip() for line in cue.plaintext.split("\n")]
        fresh = " ".join(line for line in lines if line not in shown)  # Rolling captions repeat.
        has_ended = bool(shown) and shown[-1].endswith((".", "!"))
        is_apart = has_ended or cue.start - ended > PAUSE_MILLISECONDS
        if not turns or cue.name != turns[-1][0] or (is_apart and fresh):
            turns.append((cue.name, []))
        location = Location(start_s=cue.start / 1000, end_s=cue.end / 1000)
        turns[-1][1].append(Line(fresh, location, " "))
        shown, ended = lines, cue.end
    return Content([replace(Block.of_lines(cues, "turn"), speaker=name) for name, cues in turns])

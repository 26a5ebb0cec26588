"""Follows the control words of an RTF file, and gathers what it shows."""

import codecs
from collections import defaultdict
from copy import copy
from dataclasses import dataclass

from engine.ingest.markup.flow import PLAIN, Look, Notes
from engine.ingest.markup.rtf_tables import RowShape, Story
from engine.ingest.markup.rtf_tokens import CHARACTERS, CHARSETS, code_page, tokens
from engine.ingest.markup.symbols import box, bullet_box

SWITCHES = {
    "strike": "is_struck", "striked": "is_double_struck", "deleted": "is_deleted",
    "mvf": "is_deleted", "v": "is_hidden", "super": "is_raised", "b": "is_bold",
}  # fmt: skip
# Groups whose text is not the document's, though their control words or their text tell something.
NOTED = frozenset(
    """fonttbl stylesheet info title author fldinst formfield ffl listtext pntext shpinst do
    nesttableprops""".split()  # noqa: SIM905
)
SKIPPED = frozenset(
    """colortbl pict header headerl headerr headerf footer footerl footerr footerf shprslt sp
    nonesttables nonshppict annotation xe tc listtable listoverridetable revtbl""".split()  # noqa: SIM905
)
STORIES = ("footnote", "shptxt", "dptxbxtext")
USE_DEFAULT, BODY_LEVEL, RAISED_POSITION = 25, 9, 4


@dataclass(slots=True)
class _State:
    """What holds until the end of a group. `target` names the group that its text belongs to."""

    story: Story
    look: Look = PLAIN
    target: str = ""
    font: int = 0
    style: int = 0
    level: int = 0
    depth: int = 0
    is_listed: bool = False
    fallback: int = 1


class RtfReader:
    """Reads a file into `items`, with its `noted` properties. `is_cut` says that it ends early."""

    def __init__(self, data: bytes) -> None:
        self.noted = defaultdict[tuple[str, int], str](str)
        self._state, self._outer = _State(Story()), list[_State]()
        self._encoding, self._encodings, self._usual_font = "cp1252", dict[int, str](), 0
        self._shape, self._field, self._entries = RowShape(), dict[str, int](), list[str]()
        self._notes = Notes()
        self._to_skip, self._is_optional = 0, False
        self._units = codecs.getincrementaldecoder("utf-16-le")("replace")
        body = self._state.story
        for token in tokens(data):
            if isinstance(token, bytes):
                self._bytes(token)
            elif token[0] == "}" and len(self._outer) == 1:
                self._outer.pop()
                break
            else:
                self._word(*token)
        self.is_cut = bool(self._outer)
        self._end_paragraph(0)
        self.items = [*body.items(), *self._notes.items]

    def _bytes(self, data: bytes) -> None:
        data, self._to_skip = data[self._to_skip :], max(0, self._to_skip - len(data))
        if data and self._state.target != "skipped":
            is_name = self._state.target == "fonttbl"
            encoding = self._encodings.get(self._state.font, self._encoding)
            self._text(data.decode("latin-1" if is_name else encoding, "replace"))

    def _text(self, text: str) -> None:
        state = self._state
        if not state.target:
            state.story.flow.add(text, state.look)
        elif state.target in ("listtext", "pntext"):
            state.story.flow.add(bullet_box(text, state.look.font), state.look._replace(font=""))
        elif state.target == "fldinst" and "FORM" in text:
            # A box whose state was not saved is shown empty.
            self._field.setdefault("fftype", int("FORMCHECKBOX" in text))
        elif state.target == "ffl":
            self._entries[-1] += text
        elif state.target in ("fonttbl", "stylesheet", "title", "author"):
            key = {"fonttbl": state.font, "stylesheet": state.style}.get(state.target, 0)
            self.noted[state.target, key] += text

    def _name(self, table: str, number: int) -> str:
        return self.noted[table, number].partition(";")[0].strip()

    def _word(self, word: str, number: int | None) -> None:
        state, is_optional = self._state, self._is_optional
        self._is_optional, self._to_skip = word == "*", 0
        if word == "{":
            self._outer.append(state)
            self._state = copy(state)
        elif word == "}":
            self._close_group()
        elif state.target == "skipped":
            return
        elif word in STORIES:
            look = state.look._replace(is_raised=False)
            self._state = _State(Story(word), look, font=state.font, fallback=state.fallback)
        elif word in NOTED:
            state.target = word
            if word == "ffl":
                self._entries.append("")
        elif word in SKIPPED or is_optional:
            state.target = "skipped"
        elif word in CHARACTERS:
            self._text(CHARACTERS[word])
        elif word == "u":
            self._text(self._units.decode(((number or 0) % 65536).to_bytes(2, "little")))
            self._to_skip = state.fallback
        elif word in SWITCHES:
            state.look = state.look._replace(**{SWITCHES[word]: number != 0})  # type: ignore[arg-type]
        elif not self._ends(word):
            self._set(word, number)

    def _close_group(self) -> None:
        inner = self._state
        if inner.story is not self._outer[-1].story:
            self._end_paragraph(0)
        self._state = outer = self._outer.pop()
        if inner.story is not outer.story and not outer.look.is_void:
            if inner.story.kind == "footnote":
                note = inner.story
                mark = self._notes.add(
                    note.items(), note.is_endnote, None if note.is_numbered else ""
                )
                outer.story.flow.add(mark, outer.look._replace(is_raised=True))
            else:
                outer.story.flow.floating += inner.story.items()
        elif inner.target in ("listtext", "pntext"):
            outer.story.has_bullet = True
        elif inner.target == "fldinst" != outer.target and self._field:
            outer.story.flow.add(self._field_text(), outer.look._replace(font=""))
            outer.story.flow.has_field = True
            self._field, self._entries = {}, []

    def _field_text(self) -> str:
        chosen = self._field.get("ffres", USE_DEFAULT)
        chosen = self._field.get("ffdefres", 0) if chosen == USE_DEFAULT else chosen
        if self._field.get("fftype") == 1:
            return box(chosen == 1)
        return self._entries[chosen] if 0 <= chosen < len(self._entries) else ""

    def _end_paragraph(self, depth: int) -> None:
        state, story = self._state, self._state.story
        style = self._name("stylesheet", state.style)
        story.flow.end_styled(style, state.level, state.is_listed or story.has_bullet)
        story.has_bullet = False
        story.place(depth)

    def _ends(self, word: str) -> bool:
        """Ends a paragraph, a cell or a row, if the word says so."""
        state = self._state
        if word in ("par", "sect", "page") and not state.target:
            if not (state.look.is_deleted or state.look.is_hidden):
                self._end_paragraph(state.depth)
        elif word in ("cell", "nestcell"):
            self._end_paragraph(1 if word == "cell" else max(2, state.depth))
            state.story.end_cell()
        elif word in ("row", "nestrow"):
            state.story.end_row(self._shape)
        else:
            return False
        return True

    def _set(self, word: str, number: int | None) -> None:
        state, value = self._state, number or 0
        match word:
            case "plain" | "f":
                state.font = value if word == "f" else self._usual_font
                look = state.look if word == "f" else PLAIN
                state.look = look._replace(font=self._name("fonttbl", state.font))
            case "nosupersub" | "sub" | "up":
                is_raised = word == "up" and (number is None or number >= RAISED_POSITION)
                state.look = state.look._replace(is_raised=is_raised)
            case "pard":
                state.style, state.level, state.depth, state.is_listed = 0, 0, 0, False
            case "s":
                state.style = value
            case "outlinelevel":
                state.level = value + 1 if value < BODY_LEVEL else 0
            case "ls":
                state.is_listed = value > 0
            case "intbl" | "itap":
                state.depth = value if word == "itap" else max(1, state.depth)
            case "trowd":
                self._shape = RowShape()
            case "trhdr":
                self._shape.is_header = True
            case "clmrg" | "clvmrg":
                self._shape.merging.add(word)
            case "cellx":
                self._shape.cells.append((value, self._shape.merging))
                self._shape.merging = set()
            case "fftype" | "ffres" | "ffdefres":
                self._field[word] = value
            case "chftn":
                state.story.is_numbered = True
            case "ftnalt":
                state.story.is_endnote = True
            case "uc":
                state.fallback = max(0, value)
            case "deff":
                self._usual_font = state.font = value
            case "ansicpg":
                self._encoding = code_page(value)
            case "mac":
                self._encoding = "mac-roman"
            case "fcharset" if value in CHARSETS:
                self._encodings[state.font] = CHARSETS[value]

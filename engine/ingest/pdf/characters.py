"""Reads the characters of a page that is locked, and gathers them into words."""

import ctypes
import math
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw

from engine.ingest.pdf.drawings import display_matrix
from engine.ingest.pdf.geometry import Rect, rotate
from engine.ingest.pdf.ligatures import LIGATURES, LigatureFinder
from engine.ingest.pdf.page import TICKED, UNTICKED, Word

# Rows of dots that lead the eye, and blanks to write on.
LEADER = re.compile(r"[._·]{5,}|…{3,}|(?:[.·] ){4,}[.·]?(?!\d)")
BOLD = re.compile(r"bold|black|heavy|demi|medi\b|-bd|cmbx|sfbx", re.I)
ITALIC = re.compile(r"ital|oblique|it$|cmti", re.I)
FORCE_BOLD = 1 << 18
# PDFium gives U+0002 for a hyphen that ends a line.
PLAIN = str.maketrans({
    "\x02": "-", "\ufffe": "-", "\xad": "-", "‐": "-", "‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl",
    "ﬃ": "ffi", "ﬄ": "ffl", "\u200b": "", "\ufeff": "", "☑": TICKED, "🗹": TICKED, "⊠": TICKED,
})  # fmt: skip
# Symbol fonts have codes of their own, given as they are or from U+F000 on.
WINGDINGS = {0xA8: UNTICKED, 0x6F: UNTICKED, 0x71: "❑", 0x78: TICKED, 0xFD: TICKED, 0xFE: TICKED}
SYMBOL = {0xB7: "•", 0xA3: "≤", 0xB3: "≥", 0xB1: "±", 0xB4: "×", 0xB0: "°", 0x2D: "−", 0x6D: "μ"}
# In font sizes: a gap that is a space between two text objects, and within one.
SPACE, WIDE_SPACE = 0.14, 0.4


class _Style(NamedTuple):
    font: str
    size: float
    angle: float
    lightness: float
    is_invisible: bool
    is_bold: bool
    is_italic: bool


def read_words(page: PdfPage, text_order: dict[int, int], strikes: Sequence[Rect]) -> list[Word]:
    """A page's words, visible or not. A word is cut where a line that may strike it out ends."""
    with closing(page.get_textpage()) as text_page:
        return _WordReader(text_page.raw, display_matrix(page), text_order, strikes).words()


class _WordReader:
    def __init__(
        self, handle: Any, matrix: PdfMatrix, text_order: dict[int, int], strikes: Sequence[Rect]
    ) -> None:
        self._handle, self._matrix, self._text_order = handle, matrix, text_order
        self._strikes, self._cuts = strikes, dict[tuple[int, float], list[float]]()
        self._box, self._x, self._y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def words(self) -> list[Word]:
        codes = range(raw.FPDFText_CountChars(self._handle))
        text = "".join(chr(min(raw.FPDFText_GetUnicode(self._handle, n), 0x10FFFF)) for n in codes)
        text = LEADER.sub(lambda leader: "\t" * len(leader[0]), text)
        words: list[Word] = []
        address, style, cuts, after_space = 0, None, list[float](), False
        ligatures, last_left = LigatureFinder(), math.inf
        for index, character in enumerate(text):
            if character.isspace():
                after_space = after_space or character not in "\r\n"
                if words and text.startswith("\t\t\t", index):
                    words[-1].has_leader = True
                continue
            if not (owner := raw.FPDFText_GetTextObject(self._handle, index)):
                continue
            before, is_same_object = style, address == ctypes.addressof(owner.contents)
            if not is_same_object or style is None:
                address, style = ctypes.addressof(owner.contents), self._style(index, owner)
            left, right, base = self._place(index, style)
            if "\uf020" <= character <= "\uf0ff" or style.font.endswith("dings"):
                character = _symbol(character, style.font)
            last = words[-1] if words and abs(words[-1].base - base) < 0.1 * style.size else None
            gap = (left - last.right) / style.size if last else math.inf
            if last and gap < 0.06 and character.isdigit() and last.text[-1].isdigit():
                after_space = False  # A space that takes no room, as some programs leave.
            if (
                last
                and style == before
                and not after_space
                and -1.1 < gap < (WIDE_SPACE if is_same_object else SPACE)
                and not (cuts and any(last.centre < cut < (left + right) / 2 for cut in cuts))
            ):
                last.text += character
                last.right = max(last.right, right)
            else:
                word = _styled(Word.at(character, left, right, base, style.size), style)
                word.order = self._text_order.get(address, 0)
                word.follows_space = after_space and gap > -1.1 and last is not None
                words.append(word)
                cuts = self._strike_ends(word)
            if last is words[-1] and abs(left - last_left) < 0.01:
                ligatures.forget_last(style.font, last.text[-2], last)
            elif character in LIGATURES:
                ligatures.add(words[-1], style.font, left, right)
            after_space, last_left = False, left
        ligatures.restore()
        return [replace(word, text=_plain(word.text)) if _is_odd(word) else word for word in words]

    def _place(self, index: int, style: _Style) -> tuple[float, float, float]:
        """Where a character starts and ends along its line, and that line's baseline."""
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        matrix = self._matrix
        if not style.angle and matrix.a == 1:
            return self._x.value + matrix.e, box.right + matrix.e, matrix.f - self._y.value
        left, base = matrix.on_point(self._x.value, self._y.value)
        shown = Rect(*self._matrix.on_rect(box.left, box.bottom, box.right, box.top))
        left, base = rotate(left, base, style.angle)
        return left, shown.rotated(style.angle).right, base

    def _style(self, index: int, owner: Any) -> _Style:
        raw.FPDFText_GetMatrix(self._handle, index, own := raw.FS_MATRIX())
        matrix = PdfMatrix.from_raw(own).multiply(self._matrix)
        font_size = raw.FPDFText_GetFontSize(self._handle, index)
        along = math.hypot(matrix.a, matrix.b) or 1
        size = abs(font_size * (matrix.a * matrix.d - matrix.b * matrix.c)) / along
        angle = math.degrees(math.atan2(matrix.b * font_size, matrix.a * font_size))
        raw.FPDFText_GetLooseCharBox(self._handle, index, box := self._box)
        if (extent := min(box.top - box.bottom, box.right - box.left)) > 2 * size:
            size = max(extent, box.top - box.bottom)  # A bitmap font's size may be in any unit.
        name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), flags)
        font = name.value.decode("latin-1").rpartition("+")[2]
        mode = raw.FPDFTextObj_GetTextRenderMode(owner)
        is_outlined = mode == raw.FPDF_TEXTRENDERMODE_STROKE
        colour = [ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)]
        read_colour = raw.FPDFText_GetStrokeColor if is_outlined else raw.FPDFText_GetFillColor
        read_colour(self._handle, index, *colour)
        is_thickened = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or flags.value & FORCE_BOLD
        return _Style(
            "Wingdings" if font.lower().startswith("wingdings") else font,
            max(0.1, round(size, 1)),
            round(angle, 1) % 360,
            min(channel.value for channel in colour[:3]),
            mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or colour[3].value < 8,
            bool(is_thickened or BOLD.search(font)),
            bool(ITALIC.search(font)),
        )

    def _strike_ends(self, word: Word) -> list[float]:
        if (line := (round(word.base), word.angle)) not in self._cuts:
            rules = self._strikes
            if word.angle:
                rules = [rule.rotated(word.angle) for rule in rules]
            through = [rule for rule in rules if is_through(rule, word)]
            self._cuts[line] = [end for rule in through for end in (rule.left, rule.right)]
        return self._cuts[line]


def is_through(rule: Rect, word: Word) -> bool:
    """Whether a rule is level with the middle of a word's letters, and not under or over them."""
    return rule.height < 1 and 0.14 < (word.base - rule.middle) / word.size < 0.52


def _styled(word: Word, style: _Style) -> Word:
    word.angle, word.lightness, word.is_invisible = style.angle, style.lightness, style.is_invisible
    word.is_bold, word.is_italic = style.is_bold, style.is_italic
    return word


def _symbol(character: str, font: str) -> str:
    code = ord(character) & 0xFF
    if "\xff" < character < "\uf020" and not character.isalpha():
        return character
    if font.startswith("Symbol"):
        return SYMBOL.get(code, chr(code) if code < 0x40 else character)
    if font == "Wingdings":
        return WINGDINGS.get(code, "•")
    return "•" if code in (0xA7, 0xB7) else character


def _is_odd(word: Word) -> bool:
    return not (word.text.isascii() and word.text.isprintable())


def _plain(text: str) -> str:
    """PDFium gives a character beyond U+FFFF as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(PLAIN)

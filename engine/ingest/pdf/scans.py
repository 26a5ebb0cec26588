"""Tells which pages need OCR, and turns the lines that it reads into words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from statistics import median

from engine.ingest.pdf.geometry import Rect, rotate, split_where
from engine.ingest.pdf.page import Drawings, Word
from engine.ingest.pdf.visibility import Appearance
from engine.language.hyphens import is_english_word
from engine.language.words import FUNCTION_WORDS
from engine.pictures.layout import OcrLine

# A scanned page often has a stamp, a footer or a page number as real text.
STAMP_WORDS = 25
# Shares of the page: the least that a scan covers, and the most that text typed on it does.
SCANNED, TYPED = 0.2, 0.08
OUTLINED_LETTERS = 150
# OCR is unsure of a line below this score.
SURE = 0.88
# The letters' size, as a share of the height of the box that OCR puts around them.
LETTER_SIZE = 0.75
PROSE_WORDS = 5


def is_scan(words: Sequence[Word], drawings: Drawings, page: Rect, appearance: Appearance) -> bool:
    """Whether the page's text is, or may be, in pictures or outlines and not in these words."""
    if sum(word.area for word in words) > TYPED * page.area:
        return False
    if len(drawings.curves) > OUTLINED_LETTERS + len(words) or (drawings.curves and not words):
        return True
    pictures = drawings.pictures
    if len(words) < STAMP_WORDS:
        return sum(picture.area for picture in pictures) > (0.03 * page.area if words else 0)
    margin = 0.15 * page.height
    inner = [word.shown for word in words if margin < word.shown.middle < page.bottom - margin]
    # A picture with much text typed across its middle is only a background.
    bare = (picture for picture in pictures if sum(map(picture.holds, inner)) < 2 * STAMP_WORDS)
    paper = (picture for picture in bare if appearance.is_mostly_paper(picture))
    return sum(picture.area for picture in paper) > SCANNED * page.area


def is_undecodable(words: Sequence[Word]) -> bool:
    """Whether many characters are codes that the file does not translate into letters."""
    text = "".join(word.text for word in words)
    if text.isprintable() and "\ufffd" not in text:
        return False
    codes = sum(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Co", "Cn") for c in text)
    return codes > max(3, 0.08 * len(text))


def is_gibberish(words: Sequence[Word]) -> bool:
    """Whether the words may be the wrong letters. Only OCR can tell them from another language."""
    texts = [word.text.strip(".,:;()").lower() for word in words]
    texts = [text for text in texts if len(text) > 2 and text < "\u0250" and not _is_numeric(text)]
    if len(texts) < 6 or sum(text in FUNCTION_WORDS for text in texts) > 0.03 * len(texts):
        return False
    return sum(len(text) > 3 and is_english_word(text) for text in texts) < 0.1 * len(texts)


def _is_numeric(text: str) -> bool:
    return 2 * sum(map(str.isdigit, text)) >= len(text)


def agree(typed: Sequence[Word], read: Sequence[Word]) -> bool:
    """Whether OCR found many of the words that the file holds."""
    found = {word.text.lower() for word in read}
    return sum(word.text.lower() in found for word in typed) > 0.4 * len(typed)


def words_of(lines: Sequence[OcrLine], page: Rect, points_a_pixel: float) -> list[Word]:
    """The words of the lines that OCR read, all at the angle that most have."""
    if not lines:
        return []
    angle = median(line.angle for line in lines for _ in line.text)
    words = list[Word]()
    for line in lines:
        size = round(LETTER_SIZE * line.thickness * points_a_pixel, 1)
        left, top, right, bottom = line.location.boxes[0]
        x, y = rotate((left + right) / 2 * page.width, (top + bottom) / 2 * page.height, angle)
        half = max(line.length * points_a_pixel - 0.3 * size, size / 2) / 2
        for word in _spread(line.text, x - half, x + half, y + 0.3 * size, size):
            word.angle, word.is_ocr, word.is_unsure = angle % 360, True, line.score < SURE
            words.append(word)
    return words


def clear_of(typed: Sequence[Word], read: Sequence[Word]) -> list[Word]:
    """The words that OCR read, less those that the file holds as text."""
    boxes = [word.shown for word in typed]
    return [word for word in read if not any(word.shown.touches(box, -1) for box in boxes)]


def doubt_labels(read: Sequence[Word], pictures: Sequence[Rect]) -> None:
    """Marks as unsure a picture's words that are mostly not prose, as they may be a chart's."""
    for picture in pictures:
        words = [word for word in read if picture.holds(word.shown)]
        lines = split_where(words, lambda before, word: word.base != before.base)
        lengths = [sum(word.text[0].isalpha() for word in line) for line in lines]
        if 2 * sum(length for length in lengths if length >= PROSE_WORDS) < len(words):
            for word in words:
                word.is_unsure = True


def evened(words: list[Word]) -> list[Word]:
    """Gives scanned words of about the usual size that size, because OCR's estimates vary."""
    if scanned := [word for word in words if word.is_ocr]:
        usual = median(word.size for word in scanned)
        for word in scanned:
            if 0.65 < word.size / usual < 1.35:
                word.set_on(word.base, usual)
    return words


def _spread(text: str, left: float, right: float, base: float, size: float) -> Iterator[Word]:
    """The words of a line whose ends alone are known."""
    step = (right - left) / len(text)
    for found in re.finditer(r"\S+", text):
        end = min(right, left + step * (found.end() + 1) - min(step, size / 4))
        word = Word.at(found[0], left + step * found.start(), end, base, size)
        word.follows_space = True
        yield word

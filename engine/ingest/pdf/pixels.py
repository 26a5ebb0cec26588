"""Finds print and ruled lines in pictures, which the file holds only as pixels."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.ingest.pdf.geometry import Rect, around
from engine.ingest.pdf.page import Drawings, Word
from engine.ingest.pdf.visibility import INK, Appearance

# As a share of the page. A smaller picture is a logo or a signature.
SMALLEST_PICTURE = 0.02
# Strokes crossed by a row of pixels in a line of print, and by all rows in some forty letters.
STROKES_A_ROW, FEWEST_STROKES = 12, 300
# In points: the thickest stroke or rule, the shortest rules, and how far they stand from the words.
THICKEST, SHORTEST_ACROSS, SHORTEST_DOWN, REACH = 4, 70, 28, 40


def pictures_of_text(
    pictures: Sequence[Rect], words: Sequence[Word], page: Rect, appearance: Appearance
) -> list[Rect]:
    """The pictures whose ink is mostly lines of print, other than the words typed over them."""
    large = [picture for picture in pictures if picture.area > SMALLEST_PICTURE * page.area]
    papers = [picture for picture in large if appearance.is_mostly_paper(picture)]
    if not papers:
        return []
    untyped = np.ones(appearance.grey.shape, bool)
    for word in words:
        untyped[appearance.window(word.shown, -1.5)] = False
    found = []
    for picture in papers:
        ink = _ink(appearance.within(picture)) & untyped[appearance.window(picture)]
        if _is_print(ink, appearance.scale) or _is_print(ink.T, appearance.scale):
            found.append(picture)
    return found


def _ink(grey: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.asarray(abs(grey - np.median(grey)) > INK)


def _is_print(ink: NDArray[np.bool_], scale: float) -> bool:
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)
    is_thin = ink.sum(axis=1) < THICKEST * scale * strokes
    in_print = strokes[is_thin & (strokes >= STROKES_A_ROW)].sum()
    return bool(in_print > max(FEWEST_STROKES, 0.6 * strokes.sum()))


def add_scanned_rules(
    drawings: Drawings, words: Sequence[Word], angle: float, appearance: Appearance
) -> None:
    """Adds the rules that stand among scanned words, as a reader at their angle sees them."""
    import cv2

    box, scale = around(words), appearance.scale
    left, top = box.left - REACH, box.top - REACH
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    matrix = np.array([[cos, sin, -left * scale], [-sin, cos, -top * scale]])
    # A table's border may stand far to the right of its last words.
    size = int((box.width + 5 * REACH) * scale), int((box.height + 2 * REACH) * scale)
    ink = cv2.warpAffine(_ink(appearance.grey).astype(np.uint8) * 255, matrix, size) > 0
    for start, end, place in _lines(ink, SHORTEST_ACROSS, scale):
        drawings.horizontals.append(Rect(left + start, top + place, left + end, top + place))
    for start, end, place in _lines(ink.T, SHORTEST_DOWN, scale):
        drawings.verticals.append(Rect(left + place, top + start, left + place, top + end))
    drawings.horizontals.sort(key=lambda rule: rule.top)


def _lines(
    ink: NDArray[np.bool_], shortest: float, scale: float
) -> Iterator[tuple[float, float, float]]:
    """Where each long, thin stretch of ink across starts and ends, and its height, in points."""
    import cv2

    kernel = np.ones((1, int(shortest * scale) | 1), np.uint8)
    long = cv2.morphologyEx(np.ascontiguousarray(ink, np.uint8), cv2.MORPH_OPEN, kernel)
    _, _, stats, centres = cv2.connectedComponentsWithStats(long)
    for (start, _, length, _, area), (_, middle) in zip(stats[1:], centres[1:], strict=True):
        if area / length < THICKEST * scale:
            yield float(start / scale), float((start + length) / scale), float(middle / scale)

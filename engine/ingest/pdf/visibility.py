"""Tells what a person sees of a page's words, by looking at a picture of the page."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from engine.ingest.pdf.characters import is_through
from engine.ingest.pdf.geometry import Rect, clustered
from engine.ingest.pdf.page import TICKED, UNTICKED, Shape, Word

# Levels of grey, of 255.
FAINTEST, BLACK, WHITE, INK = 10, 60, 245, 60
SMALLEST_SIZE = 1.5
REDACTED = "███"


class Appearance:
    """A page in levels of `grey`, at a `scale` in pixels to the point."""

    def __init__(self, image: Image, page: Rect) -> None:
        self.grey, self.scale = np.asarray(image.convert("L")), image.width / page.width

    def within(self, box: Rect, inset: float = 0) -> NDArray[np.uint8]:
        """The pixels of an area of the displayed page, less a margin in points."""
        return self.grey[self.window(box, inset)]

    def window(self, box: Rect, inset: float = 0) -> tuple[slice, slice]:
        """The rows and columns of those pixels."""
        across, down = min(inset, box.width / 4), min(inset, box.height / 4)
        edges = (box.left + across, box.top + down, box.right - across, box.bottom - down)
        left, top, right, bottom = (max(0, int(edge * self.scale)) for edge in edges)
        return slice(top, bottom + 1), slice(left, right + 1)

    def is_mostly_paper(self, box: Rect) -> bool:
        """Whether most of an area has one shade, as a scanned page has and a photo has not."""
        pixels = self.within(box)[::3, ::3]
        return bool(pixels.size and np.mean(abs(pixels - np.median(pixels)) < 25) > 0.55)


def seen_words(words: Sequence[Word], appearance: Appearance, fills: Sequence[Shape]) -> list[Word]:
    """The words that leave a mark on the page. Those under a black bar become the bar."""
    seen: list[Word] = []
    for word in words:
        letters = Rect(word.left, word.base - 0.6 * word.size, word.right, word.base)
        pixels = appearance.within(letters.rotated(-word.angle), 1.2)
        if not pixels.size or word.size < SMALLEST_SIZE or not word.text:
            continue
        darkest, lightest = int(pixels.min()), int(pixels.max())
        is_white = word.lightness > WHITE and not word.is_invisible
        is_flat = lightest - darkest < FAINTEST
        # A comma lies below the letters, and a font for another script may be missing here.
        leaves_ink = any(letter.isalnum() and letter < "\u0250" for letter in word.text)
        if is_flat and lightest < BLACK:
            word.text = "" if seen and seen[-1].text in ("", REDACTED) else REDACTED
        elif (is_flat and leaves_ink) or (is_white and np.mean(pixels > WHITE) > 0.7):
            if not (seen and seen[-1].base == word.base and 0 < word.left - seen[-1].right < 6):
                continue
            word.text = ""  # Its room within a line is no gap between columns.
        seen.append(word)
    return _without_overwritten(seen, fills)


def _without_overwritten(words: list[Word], fills: Sequence[Shape]) -> list[Word]:
    """Leaves out words that were painted over, with other words then written in their place."""
    if not (words and fills):
        return words
    boxes = [word.shown for word in words]
    x, y, order = np.array(
        [(box.centre, box.middle, word.order) for box, word in zip(boxes, words, strict=True)]
    ).T
    gone = set[int]()
    for fill in fills:
        inside = (fill.left < x) & (x < fill.right) & (fill.top < y) & (y < fill.bottom)
        if len(under := np.flatnonzero(inside & (order < fill.order))):
            over = [boxes[n] for n in np.flatnonzero(inside & (order > fill.order))]
            gone.update(int(n) for n in under if any(boxes[n].touches(box, -1.5) for box in over))
    return [word for n, word in enumerate(words) if n not in gone]


def strike_out(words: Sequence[Word], rules: Sequence[Rect], marked: Sequence[Rect]) -> None:
    """Empties the words that are struck out. A rule that runs far past them strikes nothing."""
    for group in clustered(words, lambda word: word.angle, 0) if rules else ():
        group.sort(key=lambda word: word.base)
        bases, reach = [word.base for word in group], max(word.size for word in group) / 2
        for rule in (rule.rotated(group[0].angle) for rule in rules):
            near = group[bisect_left(bases, rule.top) : bisect_right(bases, rule.top + reach)]
            struck = [
                word
                for word in near
                if is_through(rule, word) and word.overlap(rule) > 0.6 * word.width
            ]
            if sum(word.width for word in struck) > 0.55 * rule.width:
                for word in struck:
                    word.text = ""
    for area in marked:
        for word in words:
            if area.holds(word.shown):
                word.text = ""


def drawn_tick_boxes(squares: Sequence[Shape], appearance: Appearance) -> list[tuple[Rect, str]]:
    """The small outlines that are empty, and those of the same size that have a mark in them."""
    boxes: list[tuple[Rect, str]] = []
    for square in sorted(squares, key=lambda square: -square.width):
        whole, inside = appearance.within(square), appearance.within(square, square.width / 4)
        if not inside.size or any(box.holds(square) for box, _ in boxes):
            continue
        if np.ptp(inside) > INK or (inside.max() < 150 and whole.max() > 200 and _has_ring(whole)):
            boxes.append((square, TICKED))
        elif inside.min() > 200 and int(inside.min()) - int(whole.min()) > INK / 2:
            boxes.append((square, UNTICKED))
    empty = [box.width for box, mark in boxes if mark == UNTICKED]
    return [(box, mark) for box, mark in boxes if any(abs(box.width - w) < 1.5 for w in empty)]


def _has_ring(pixels: NDArray[np.uint8]) -> bool:
    """A chosen radio button is a dot with paper around it."""
    row = pixels[len(pixels) // 2]
    return bool(row[1 : len(row) // 3].max(initial=0) > 170)

"""Reads each page's words and drawings, from its text or by OCR, and turns them upright."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from PIL import Image
from pypdfium2 import PdfDocument

from engine.ingest.pdf import scans
from engine.ingest.pdf.annotations import Field, read_annotations
from engine.ingest.pdf.characters import read_words
from engine.ingest.pdf.drawings import read_drawings, turned
from engine.ingest.pdf.geometry import Rect, around, rotate
from engine.ingest.pdf.page import TICKED, UNTICKED, Drawings, Page, Word, usual_size
from engine.ingest.pdf.pixels import add_scanned_rules, pictures_of_text
from engine.ingest.pdf.rendering import drawn, locked_page
from engine.ingest.pdf.runs import runs_of
from engine.ingest.pdf.visibility import Appearance, drawn_tick_boxes, seen_words, strike_out
from engine.language.typeset import ends_sentence
from engine.pictures.analyzer import PictureAnalyzer

SCAN_PIXELS, PIXELS_A_POINT = 4_000_000, 1.3
# Text that leans more than this is a watermark or a chart's label.
STEEPEST_DEGREES = 12
# More dots or small squares than this are the points of a chart.
MOST_MARKS = 300


class PageReader:
    """Reads the pages of one PDF.

    `unread` gathers the numbers of scans that gave no text, and `partly_read` those of typed pages
    with a picture of text that gave none.
    """

    def __init__(self, pdf: PdfDocument, analyzer: PictureAnalyzer | None) -> None:
        self._pdf, self._analyzer = pdf, analyzer
        self._spells_rightly = False
        self.unread, self.partly_read = list[int](), list[int]()

    def read(self, number: int) -> list[Page]:
        """A page's text for each way that it runs, the main one first."""
        with locked_page(self._pdf, number) as page:
            shown = Rect(0, 0, *page.get_size())
            drawings, text_order = read_drawings(page)
            level = turned(drawings, 0)
            rules = [*level.horizontals, *level.verticals]
            words = read_words(page, text_order, rules)
            fields, struck = read_annotations(page)
            if not (words or fields or drawings.pictures or drawings.curves):
                return []
            image = drawn(page, min(SCAN_PIXELS, int(shown.area * PIXELS_A_POINT**2)))
        appearance = Appearance(image, shown)
        words = seen_words(words, appearance, drawings.fills)
        strike_out(words, rules, struck)
        words = self._legible(words, number, shown, drawings, appearance)
        if len(drawings.dots) <= MOST_MARKS:
            words += _bullets(drawings.dots, words)
        if len(drawings.squares) <= MOST_MARKS:
            fields += [
                Field(box, mark)
                for box, mark in drawn_tick_boxes(drawings.squares, appearance)
                if not any(field.box.holds(box) for field in fields)
                and not any(len(word.text) > 1 and word.shown.touches(box, -1) for word in words)
            ]
        pages = list(_by_direction(words, fields, Page(number, shown, 0, [], drawings)))
        for part in pages if drawings.pictures else ():
            if scanned := [word for run in part.runs for word in run.words if word.is_ocr]:
                add_scanned_rules(part.drawings, scanned, part.angle, appearance)
        return pages

    def _legible(
        self, words: list[Word], number: int, shown: Rect, drawings: Drawings, seen: Appearance
    ) -> list[Word]:
        """The typed words, with a scan's hidden text or else what OCR reads in it."""
        large = [picture for picture in drawings.pictures if picture.area > 0.5 * shown.area]
        for word in words:
            word.is_ocr = word.is_invisible or any(
                word.order < picture.order and picture.holds(word.shown) for picture in large
            )
        typed = [word for word in words if not word.is_ocr]
        is_scan = scans.is_scan(typed, drawings, shown, seen)
        words = [word for word in words if is_scan or not word.is_invisible]
        if scans.is_undecodable(words):
            words = self._scanned(number, shown)
            self.unread += [] if words else [number]
        elif is_scan and sum(word.is_ocr for word in words) <= min(3, len(typed)):
            read = scans.clear_of(typed, self._scanned(number, shown))
            if not read and (not words or (large and not self._analyzer)):
                self.unread.append(number)
            words = [*typed, *read] if read else words
        elif self._analyzer and not self._spells_rightly and scans.is_gibberish(words):
            read = self._scanned(number, shown)
            self._spells_rightly = scans.agree(words, read)
            words = read if read and not self._spells_rightly else words
        elif not is_scan and (pasted := pictures_of_text(drawings.pictures, words, shown, seen)):
            read = scans.clear_of(words, self._scanned(number, shown, pasted))
            scans.doubt_labels(read, pasted)
            self.partly_read += [] if read else [number]
            words = [*words, *read]
        return scans.evened(words)

    def _scanned(self, number: int, shown: Rect, areas: Sequence[Rect] = ()) -> list[Word]:
        """What OCR reads on a page, or only in some areas of it."""
        if not self._analyzer:
            return []
        with locked_page(self._pdf, number) as page:
            image = drawn(page, SCAN_PIXELS)
        scale = image.width / shown.width
        lines = self._analyzer.read_page(_only(areas, image, scale) if areas else image, number)
        return scans.words_of(lines, shown, 1 / scale)


def _only(areas: Sequence[Rect], image: Image.Image, scale: float) -> Image.Image:
    blank = Image.new("RGB", image.size, "white")
    for area in areas:
        left, top = max(0, int(area.left * scale)), max(0, int(area.top * scale))
        right = min(image.width, int(area.right * scale))
        bottom = min(image.height, int(area.bottom * scale))
        blank.paste(image.crop((left, top, right, bottom)), (left, top))
    return blank


def _bullets(dots: Sequence[Rect], words: Sequence[Word]) -> list[Word]:
    """A browser draws its bullets, where other programs print them."""
    bullets = []
    for dot in dots:
        level = [word for word in words if word.top < dot.middle < word.bottom and not word.angle]
        near = [word for word in level if word.overlap(dot) > -1.5 * word.size]
        if near and all(word.left > dot.right for word in near):
            bullets.append(Word.at("•", dot.left, dot.right, near[0].base, near[0].size))
            bullets[-1].order = near[0].order
    return bullets


def _by_direction(words: list[Word], fields: Sequence[Field], page: Page) -> Iterator[Page]:
    """A few words that run another way, such as a column's header, stay with the main text."""
    groups: dict[int, list[Word]] = {}
    for word in words:
        if abs((word.angle + 45) % 90 - 45) <= STEEPEST_DEGREES:
            groups.setdefault(round(word.angle / 90) % 4, []).append(word)
    main, *others = sorted(groups.values(), key=len, reverse=True) or [[]]
    angle = _angle(main)
    main = _with_fields([_aligned(word, angle) for word in main], fields, angle)
    first = replace(page, angle=angle, runs=runs_of(main), drawings=turned(page.drawings, angle))
    apart = []
    for group in others:
        own = _angle(group)
        runs = runs_of([_aligned(word, own) for word in group])
        is_long = len(group) > 12 and any(run.length > 6 for run in runs)
        has_sentence = any(run.length > 3 and ends_sentence(run.text) for run in runs)
        if len(runs) > 1 and (is_long or has_sentence):
            apart.append(replace(page, angle=own, runs=runs, drawings=turned(page.drawings, own)))
            continue
        for run in runs:
            box = around(word.shown for word in run.words).rotated(angle)
            word = Word(box.left, box.top, box.right, box.bottom, run.text, box.bottom, run.size)
            word.is_turned = word.follows_space = True
            first.runs += runs_of([word])
    yield from (first, *apart)


def _angle(words: Sequence[Word]) -> float:
    return median([(word.angle + 45) % 360 - 45 for word in words] or [0]) % 360


def _aligned(word: Word, angle: float) -> Word:
    if word.angle == angle:
        return word
    left, base = rotate(word.left, word.base, angle - word.angle)
    word.left, word.right, word.angle = left, left + word.width, angle
    word.set_on(base, word.size)
    return word


def _with_fields(words: list[Word], fields: Sequence[Field], angle: float) -> list[Word]:
    """Each field's value is one word, in place of any mark or copy of it that is printed there."""
    size, added = usual_size(words) or 10, []
    for field in fields:
        box, is_tick_box = field.box.rotated(angle), field.value in (TICKED, UNTICKED)
        words = [
            word
            for word in words
            if not (box.holds(word) and (is_tick_box or word.is_ocr or word.text in field.value))
        ]
        base = min(box.middle, box.top + 1.2 * size) + 0.3 * size
        word = Word.at(field.value, box.left, box.right, base, size)
        word.top, word.bottom, word.angle, word.is_field = box.top, box.bottom, angle, True
        added.append(word)
    return words + added

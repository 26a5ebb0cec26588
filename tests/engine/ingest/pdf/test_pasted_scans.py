"""Pictures of text on typed pages, and scanned tables."""

import random
import textwrap

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader

from engine.domain.locations import Location
from engine.ingest.content import OcrContext
from engine.ingest.pdf.geometry import rotate
from engine.ingest.pdf.page import UNSURE_SCAN, UNSURE_TABLE
from engine.pictures.layout import OcrLine
from tests.engine.ingest.pdf.sheets import HEIGHT, WIDTH, Sheets, cells
from tests.stand_ins import ThumbnailAnalyzer

TYPED = "The committee asked for the letter, and the port handed it over in the spring. " * 20
LETTER = "The pilot accepted a gift of 900 pounds from\nthe owners of the ship in the autumn."
ROWS = [
    ["Site", "Finding", "Action"],
    ["Quay Street\nNursery", "Kitchen dirty.\nMice were seen", "Closed.\nOwner fined"],
    ["Hill School", "No faults.\nStaff were trained", "Top rating"],
]
FONT = ImageFont.load_default(22)


class Scan(ThumbnailAnalyzer):
    """A picture of a page at two pixels to the point, and the OCR that reads it without fault."""

    def __init__(self, skew=0):
        self.image, self.skew = Image.new("L", (2 * WIDTH, 2 * HEIGHT), 250), skew
        self.draw, self.lines, self.pages = ImageDraw.Draw(self.image), [], []

    def write(self, x, y, text):
        for number, line in enumerate(text.split("\n")):
            self.draw.text((2 * x, 2 * (y + 14 * number)), line, font=FONT, anchor="lm")
            self.lines.append((line, x, y + 14 * number, FONT.getlength(line) / 2))

    def read_page(self, page, number):
        self.pages.append(page)
        scale, read = page.width / WIDTH, []
        for text, left, middle, length in self.lines:
            x, y = rotate(left + length / 2, middle, -self.skew)
            where = Location(page=number, boxes=((x / WIDTH, y / HEIGHT) * 2,), is_ocr=True)
            size = length * scale, 14 * scale
            read.append(OcrLine(text, where, (0, 0, *size), 0.99, self.skew, *size))
        return read

    def as_page(self):
        sheets = Sheets()
        turned = self.image.rotate(-self.skew, Image.BICUBIC, center=(0, 0), fillcolor=250)
        sheets.picture(turned)
        return sheets

    def pasted(self):
        """A typed page, with the part of the scan from 400 to 550 points down."""
        sheets, part = Sheets(), self.image.crop((0, 800, 2 * WIDTH, 1100))
        sheets.text(60, 100, textwrap.fill(TYPED, 100))
        sheets.canvas.drawImage(ImageReader(part), 0, HEIGHT - 550, WIDTH, 150)
        sheets.text(60, 600, "The port has not commented.")
        return sheets


def test_a_letter_pasted_on_a_typed_page_is_read_in_its_place():
    scan = Scan()
    scan.write(60, 440, LETTER)
    texts = scan.pasted().texts(OcrContext(scan))
    assert texts == [TYPED.strip(), LETTER.replace("\n", " "), "The port has not commented."]
    (page,) = scan.pages
    assert page.crop((0, 0, page.width, page.height // 3)).convert("L").getextrema() == (255, 255)


def test_a_scan_under_much_typed_text_is_read():
    scan = Scan()
    scan.write(60, 440, LETTER)
    sheets = scan.as_page()
    sheets.text(60, 100, textwrap.fill(TYPED, 100))
    assert sheets.texts(OcrContext(scan)) == [TYPED.strip(), LETTER.replace("\n", " ")]


def test_a_pasted_letter_that_is_not_read_is_named():
    scan = Scan()
    scan.write(60, 440, LETTER)
    assert scan.pasted().read().unread == [
        "Text in a picture on page 1 of a.pdf could not be read."
    ]


def test_pasted_labels_and_figures_decide_nothing():
    scan = Scan()
    for number in range(6):
        scan.write(60, 420 + 14 * number, f"Northern district {number} 48.2 51.8")
    content = scan.pasted().read(OcrContext(scan))
    assert {block.caveat for block in content.blocks if "48.2" in block.text} == {UNSURE_SCAN}
    assert len(content.unread) == 1


@pytest.mark.parametrize("kind", ["bars", "photo", "background"])
def test_other_pictures_cost_no_ocr_and_no_note(kind):
    scan, chance = Scan(), random.Random(1)
    for number in range(14 if kind == "bars" else 0):
        left = 100 + 70 * number
        scan.draw.rectangle((left, chance.randint(820, 1000), left + 25, 1050), fill=60)
        scan.write(left / 2, 535, str(2010 + number))
    if kind == "photo":
        grain = Image.frombytes("L", (200, 280), chance.randbytes(200 * 280))
        scan.image = grain.resize(scan.image.size)
    sheets = scan.as_page() if kind == "background" else scan.pasted()
    sheets.text(60, 620, textwrap.fill(TYPED, 100), 9)
    assert (sheets.read(OcrContext(scan)).unread, scan.pages) == ([], [])


def table(skew, *, is_ruled):
    scan, xs, ys = Scan(skew), [80, 200, 360, 520], [100, 125, 170, 215]
    for row, y in zip(ROWS, ys, strict=False):
        for text, x in zip(row, xs, strict=False):
            scan.write(x + 6, y + 13, text)
    for x, y in zip(xs, ys, strict=True) if is_ruled else ():
        scan.draw.line((2 * x, 2 * ys[0], 2 * x, 2 * ys[-1]), width=2)
        scan.draw.line((2 * xs[0], 2 * y, 2 * xs[-1], 2 * y), width=2)
    return scan


@pytest.mark.parametrize("skew", [0, 1.2, -2])
def test_a_scanned_tables_rules_part_its_cells(skew):
    scan = table(skew, is_ruled=True)
    (block,) = scan.as_page().read(OcrContext(scan)).blocks
    assert block.table.headers == (("Site",), ("Finding",), ("Action",))
    assert cells(block.table) == ["|".join(row).replace("\n", " ") for row in ROWS[1:]]


def test_scanned_cells_that_are_read_across_decide_nothing():
    scan = Scan()
    scan.write(80, 100, "Quay Street\nNursery\nHill School")
    scan.write(220, 100, "Closed For\nBad Hygiene\nTop Rating")
    content = scan.as_page().read(OcrContext(scan))
    assert [block.caveat for block in content.blocks] == [UNSURE_TABLE]
    assert content.unread == [
        "A table on page 1 of a.pdf could not be made out with confidence, and is not used."
    ]


def test_the_wide_spaces_of_a_justified_scan_are_not_cells():
    scan, lines = Scan(), ["The court must first ask. It", "may not hear the appeal here."]
    scan.write(60, 100, LETTER.replace(" ", "  "))  # Ink under each hidden word.
    sheets = scan.as_page()
    for y, line in zip((103, 117), lines, strict=True):
        sheets.canvas.setFont("Courier", 10)
        sheets.canvas.drawString(60, HEIGHT - y, line, mode=3, wordSpace=9)
    assert [(block.text, block.caveat) for block in sheets.read().blocks] == [(" ".join(lines), "")]

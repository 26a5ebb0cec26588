import codecs

from PIL import Image, ImageDraw

from engine.domain.locations import Location
from engine.ingest.content import OcrContext
from engine.ingest.pdf.rendering import PDFIUM, page_count, page_image
from engine.pictures.layout import OcrLine
from tests.engine.ingest.pdf.sheets import Sheets
from tests.stand_ins import ThumbnailAnalyzer

SAID = "The mayor received a payment from the builders in the spring."
STAMP = "Released under the Freedom of Information Act, and not to be copied or passed on."


class Reads(ThumbnailAnalyzer):
    """Finds one line on every page, and notes whether other PDFs had to wait meanwhile."""

    def __init__(self, score=0.99):
        self.score, self.was_locked = score, []

    def read_page(self, page, number):
        self.was_locked.append(PDFIUM.locked())
        where = Location(page=number, boxes=((0.1, 0.1, 0.7, 0.12),), is_ocr=True)
        size = 0.6 * page.width, 0.02 * page.height
        return [OcrLine(SAID, where, (0, 0, *size), self.score, 0, *size)]


def scan():
    image = Image.new("L", (595, 842), 250)
    ImageDraw.Draw(image).text((60, 90), SAID, font_size=10)
    sheets = Sheets()
    sheets.picture(image)
    return sheets


def test_a_scan_with_a_typed_footer_is_read_while_other_pdfs_may_be():
    sheets, analyzer = scan(), Reads()
    sheets.text(60, 780, f"{STAMP}\n{STAMP}", 8)
    content = sheets.read(OcrContext(analyzer))
    block = content.blocks[0]
    assert (block.text, block.caveat, content.unread) == (SAID, "", [])
    assert [where.locations[0][1].is_ocr for where in content.blocks[:2]] == [True, False]
    assert analyzer.was_locked == [False]


def test_what_ocr_is_unsure_of_decides_nothing():
    content = scan().read(OcrContext(Reads(score=0.7)))
    assert content.blocks[0].caveat == "the scan could not be read with confidence"
    assert content.unread == [
        "Some scanned text on page 1 of a.pdf could not be read with confidence, and is not used."
    ]


def test_a_scans_hidden_layer_is_its_text():
    sheets, analyzer = scan(), Reads()
    sheets.text(60, 100, SAID, mode=3)
    (block,) = sheets.read(OcrContext(analyzer)).blocks
    assert (block.text, block.locations[0][1].is_ocr, analyzer.was_locked) == (SAID, True, [])


def test_a_text_layer_of_the_wrong_letters_gives_way_to_ocr():
    sheets = Sheets()
    sheets.text(60, 100, codecs.encode(f"{SAID}\n{STAMP}", "rot13"))
    assert sheets.texts(OcrContext(Reads())) == [SAID]


def test_a_scan_without_text_is_named():
    assert scan().read(OcrContext(ThumbnailAnalyzer(None, None))).unread == [
        "No text was found on page 1 of a.pdf."
    ]


def test_a_page_is_drawn_in_the_size_asked_for():
    data = scan().data()
    image = page_image(data, 1, 595 * 842 // 4)
    assert (page_count(data), image.size) == (1, (298, 421))

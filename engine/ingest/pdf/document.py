"""The text of a PDF, page by page. A page that is only a picture is read by OCR."""

import re
import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.domain.blocks import Block, text_of
from engine.domain.errors import FactdeskError
from engine.domain.locations import BLOCK_GAP, Line, Location
from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.pictures.analyzer import PictureAnalyzer

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

MAX_PAGES = 5000
SCAN_PIXELS = 4_000_000
# A scanned page often has a stamp or a page number as real text.
STAMP_WORDS = 25
# PDFium must not be called from two threads at once.
_PDFIUM = threading.Lock()


def read_pdf(file: File, ocr_context: OcrContext) -> Content:
    """Parses a PDF, and names the scanned pages in which no text was found."""
    import pypdfium2

    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(file.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise FactdeskError(f"{file.name} has a password: save it without.") from None
            raise
        with pdf:
            if len(pdf) > MAX_PAGES:
                raise FactdeskError(f"{file.name} is over the limit of 5,000 pages: split it up.")
            lines, unread, about = list[Line](), list[str](), pdf.get_metadata_dict()
            for number in range(1, len(pdf) + 1):
                page_lines = _page(pdf[number - 1], number, ocr_context.analyzer)
                if page_lines is None:
                    unread.append(str(number))
                lines += page_lines or []
                ocr_context.report(f"Reading {file.name}", number, len(pdf))
    created = about.get("CreationDate", "").removeprefix("D:")[:8]
    blocks = _paragraphs(lines)
    content = from_properties(blocks, about.get("Title", ""), created, about.get("Author", ""))
    problem = f"No text was found on page {', '.join(unread)} of {file.name}."
    return replace(content, unread=[problem] if unread else [])


def _page(page: "PdfPage", number: int, analyzer: PictureAnalyzer | None) -> list[Line] | None:
    """A page's lines, or None for a scan in which no text was found."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    text, location = page.get_textpage().get_text_bounded(), Location(page=number)
    drawn = page.get_objects([FPDF_PAGEOBJ_IMAGE] if text.strip() else None)
    if analyzer and len(text.split()) < STAMP_WORDS and any(drawn):
        width, height = page.get_size()
        image = page.render(scale=(SCAN_PIXELS / width / height) ** 0.5).to_pil().convert("RGB")
        scanned = analyzer.read_page(image, number)
        if len(text_of(scanned).split()) > len(text.split()) or not text.strip():
            return [Line(block.text, location, BLOCK_GAP) for block in scanned] or None
    return list(_lines(text, location))


def _lines(text: str, location: Location) -> Iterator[Line]:
    """A PDF has only lines. One that ends well short of the others ends its paragraph."""
    lines = re.sub("[\x02\ufffe](?:\r?\n)?", "", text).splitlines()
    full, gap = max(map(len, lines), default=0), BLOCK_GAP
    for line in lines:
        if line.strip():
            yield Line(line, location, "\n" if line[:1].islower() else gap)
        gap = BLOCK_GAP if len(line) < 0.5 * full else "\n"


def _paragraphs(lines: Iterable[Line]) -> list[Block]:
    """A paragraph may run on from one page to the next."""
    paragraphs: list[list[Line]] = []
    for line in lines:
        if not paragraphs or line.gap == BLOCK_GAP:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return [Block.of_lines(paragraph) for paragraph in paragraphs]

"""The text of a PDF, page by page. A page that is only a picture is read by OCR."""

import re
import threading
from collections.abc import Iterator
from dataclasses import replace

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from engine.errors import FactdeskError
from engine.pictures.eyes import Eyes
from engine.progress import Report
from engine.readers.blocks import Block, Content
from engine.readers.dating import stated_date
from engine.readers.files import File

MAX_PAGES = 5000
SCAN_PIXELS = 4_000_000
# A scanned page often has a stamp or a page number as real text.
STAMP_WORDS = 25
# PDFium must not be called from two threads at once.
_PDFIUM = threading.Lock()


def read_pdf(file: File, eyes: Eyes | None, report: Report) -> Content:
    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(file.data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise FactdeskError(f"{file.name} has a password: save it without.") from None
            raise
        with pdf:
            if len(pdf) > MAX_PAGES:
                raise FactdeskError(f"{file.name} is over the limit of 5,000 pages: split it up.")
            blocks, unread, about = list[Block](), list[str](), pdf.get_metadata_dict()
            for number in range(1, len(pdf) + 1):
                read, is_scan = _page(pdf[number - 1], eyes)
                blocks += [replace(one, place=f"page {number}", box=None) for one in read]
                unread += [str(number)] * (is_scan and not read)
                report(f"Reading {file.name}", number, len(pdf))
    return Content(
        blocks,
        title=about.get("Title", ""),
        date=stated_date(about.get("CreationDate", "").removeprefix("D:")[:8]),
        publisher=about.get("Author", ""),
        unread=[f"No text was found on page {', '.join(unread)} of {file.name}."] * bool(unread),
    )


def _page(page: pypdfium2.PdfPage, eyes: Eyes | None) -> tuple[list[Block], bool]:
    text = page.get_textpage().get_text_bounded()
    drawn = page.get_objects([FPDF_PAGEOBJ_IMAGE] if text.strip() else None)
    if eyes and len(text.split()) < STAMP_WORDS and any(drawn):
        width, height = page.get_size()
        image = page.render(scale=(SCAN_PIXELS / width / height) ** 0.5).to_pil().convert("RGB")
        scanned = eyes.read_page(image)
        if sum(len(one.text.split()) for one in scanned) > len(text.split()) or not text.strip():
            return scanned, True
    return list(_paragraphs(text)), False


def _paragraphs(text: str) -> Iterator[Block]:
    """A PDF has only lines. One that ends well short of the others ends its paragraph."""
    lines = re.sub("[\x02\ufffe](?:\r?\n)?", "", text).splitlines()
    full, gap = max(map(len, lines), default=0), "\n\n"
    for line in lines:
        yield Block(line, gap="\n" if line[:1].islower() else gap)
        gap = "\n\n" if len(line) < 0.5 * full else "\n"

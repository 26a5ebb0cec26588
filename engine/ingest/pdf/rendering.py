"""Opens PDFs and draws their pages, sharing PDFium between threads a page at a time."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image
    from pypdfium2 import PdfDocument, PdfPage

# PDFium must not be called from two threads at once, even for different files.
PDFIUM = threading.Lock()


@contextmanager
def opened_pdf(data: bytes) -> Iterator[tuple["PdfDocument", int]]:
    """A PDF and its number of pages. The lock is held only to open it and to close it."""
    import pypdfium2

    with PDFIUM:
        pdf = pypdfium2.PdfDocument(data)
        pdf.init_forms()
        count = len(pdf)
    try:
        yield pdf, count
    finally:
        with PDFIUM:
            pdf.close()


@contextmanager
def locked_page(pdf: "PdfDocument", number: int) -> Iterator["PdfPage"]:
    """A page, counted from 1, with the lock held until it is closed."""
    with PDFIUM, closing(pdf[number - 1]) as page:
        yield page


def drawn(page: "PdfPage", pixels: int) -> "Image":
    """A locked page as it is displayed, in about so many pixels."""
    width, height = page.get_size()
    with closing(page.render(scale=(pixels / width / height) ** 0.5)) as bitmap:
        image: Image = bitmap.to_pil().convert("RGB")
    return image


def page_count(data: bytes) -> int:
    """The number of pages in a PDF."""
    with opened_pdf(data) as (_, count):
        return count


def page_image(data: bytes, number: int, pixels: int) -> "Image":
    """A page, counted from 1, upright as it is displayed and with its form values drawn."""
    with opened_pdf(data) as (pdf, _), locked_page(pdf, number) as page:
        return drawn(page, pixels)

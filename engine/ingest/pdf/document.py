"""A PDF's headings, paragraphs and tables, as a person reads them. Scans are read by OCR."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.ingest.pdf.blocks import BlockWriter
from engine.ingest.pdf.furniture import without_furniture
from engine.ingest.pdf.geometry import split_where
from engine.ingest.pdf.joining import joined_up
from engine.ingest.pdf.layout import Item, lay_out
from engine.ingest.pdf.page import UNSURE_SCAN, UNSURE_TABLE, Page
from engine.ingest.pdf.rendering import PDFIUM, opened_pdf
from engine.ingest.pdf.roles import mark_roles, prominent_heading
from engine.ingest.pdf.tables.found import FoundTable
from engine.language.titles import is_section_name, is_title

if TYPE_CHECKING:
    from engine.ingest.pdf.pages import PageReader

MAX_PAGES = 5000
DOUBTS = {
    UNSURE_SCAN: "Some scanned text on {} could not be read with confidence, and is not used.",
    UNSURE_TABLE: "A table on {} could not be made out with confidence, and is not used.",
}


def read_pdf(file: File, ocr_context: OcrContext) -> Content:
    """Parses a PDF, and names the pages that could not be read with confidence."""
    import pypdfium2

    from engine.ingest.pdf.pages import PageReader

    try:
        with opened_pdf(file.data) as (pdf, count):
            if count > MAX_PAGES:
                raise FactdeskError(f"{file.name} is over the limit of 5,000 pages: split it up.")
            with PDFIUM:
                about = pdf.get_metadata_dict()
            reader = PageReader(pdf, ocr_context.analyzer)
            items = _laid_out(without_furniture(_pages(reader, count, file, ocr_context)))
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise FactdeskError(f"{file.name} has a password: save it without.") from None
        raise
    mark_roles(items)
    heading, items = prominent_heading(items), joined_up(items)
    writer = BlockWriter(items)
    blocks = [block for item in items for block in writer.blocks(item)]
    title = about.get("Title", "")
    if heading and not is_title(title) and not is_section_name(heading.opening):
        title = writer.paragraph(heading).text
    content = from_properties(blocks, title, about.get("Author", ""))
    return replace(content, unread=list(_problems(blocks, reader, file.name)))


def _pages(reader: "PageReader", count: int, file: File, context: OcrContext) -> Iterator[Page]:
    for number in range(1, count + 1):
        yield from reader.read(number)
        context.report(f"Reading {file.name}", number, count)


def _laid_out(pages: Iterable[Page]) -> list[Item]:
    items = list[Item]()
    for page in pages:
        last = items[-1] if items else None
        items += lay_out(page, last if isinstance(last, FoundTable) else None)
    return items


def _problems(blocks: Sequence[Block], reader: "PageReader", name: str) -> Iterator[str]:
    if reader.unread:
        yield f"No text was found on {_pages_of(reader.unread, name)}."
    if reader.partly_read:
        yield f"Text in a picture on {_pages_of(reader.partly_read, name)} could not be read."
    for caveat, sentence in DOUBTS.items():
        doubted = (block for block in blocks if block.caveat == caveat)
        if pages := {where.page for block in doubted for _, where in block.locations if where.page}:
            yield sentence.format(_pages_of(sorted(pages), name))


def _pages_of(numbers: Sequence[int], name: str) -> str:
    """As in "pages 2, 5 to 9 of a.pdf"."""
    series = split_where(numbers, lambda before, number: number > before + 1)
    listed = ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in series)
    return f"{'pages' if numbers[1:] else 'page'} {listed} of {name}"

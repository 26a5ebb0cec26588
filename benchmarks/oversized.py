"""An input just past each stated limit, and the command that is given it under a memory cap."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
import pypdfium2
from PIL import Image

MEMORY_CAP = 1_500_000_000
CLAIM, SHEET = "The dock has nine cranes.", "xl/worksheets/sheet1.xml"
Write = Callable[[Path], object]


class Oversized(NamedTuple):
    """A file that a command must refuse. Its name ends the command.

    `refusal` is a part of the sentence that must come.
    """

    command: list[str]
    name: str
    write: Write
    refusal: str


def cap_memory() -> None:
    """Limits this process's memory, so that a refusal that comes too late fails."""
    import resource  # Windows has none.

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def _empty(size: int) -> Write:
    def write(path: Path) -> None:
        path.touch()
        os.truncate(path, size)

    return write


def _office(parts: Callable[[], Mapping[str, bytes]]) -> Write:
    """A blank Word or Excel file, with some of its parts replaced."""

    def write(path: Path) -> None:
        blank = docx.Document() if path.suffix == ".docx" else openpyxl.Workbook()
        blank.save(data := io.BytesIO())
        with zipfile.ZipFile(data) as old:
            contents = {name: old.read(name) for name in old.namelist()} | dict(parts())
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
            for name, content in contents.items():
                new.writestr(name, content)

    return write


def _sheet(rows: bytes, times: int = 1, rest: bytes = b"") -> Write:
    opening = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    whole = opening + b"<sheetData>%b</sheetData>%b</worksheet>"
    return _office(lambda: {SHEET: whole % (rows * times, rest)})


def _pdf(path: Path) -> None:
    with pypdfium2.PdfDocument.new() as pdf:
        for _ in range(5001):
            pdf.new_page(200, 200)
        pdf.save(path)


def _square(path: Path) -> None:
    Image.new("1", (11_000, 11_000)).save(path)


def _tiff(*sides: int) -> Write:
    def write(path: Path) -> None:
        first, *rest = (Image.new("1", (side, side)) for side in sides)
        first.save(path, save_all=True, append_images=rest, compression="group4")

    return write


def _text(count: int) -> Write:
    return lambda path: path.write_text(f"{CLAIM}\n" * count)


def _zeros(part: str) -> Write:
    return _office(lambda: {part: bytes(210_000_000)})


ADD, IMAGE = ["add"], ["check", CLAIM, "--image"]
TEN_CELLS = b"<row>%b</row>" % (b"<c><v>1</v></c>" * 10)
FAR_CELL = b'<row r="900000"><c r="XFD900000"><v>1</v></c></row>'
VAST_MERGE = b'<mergeCells><mergeCell ref="A1:XFD900000"/></mergeCells>'
OVERSIZED = [
    Oversized(["check", CLAIM, "--file"], "evidence.txt", _text(40_000), "limit is 1,000,000"),
    Oversized(["article"], "article.txt", _text(20_000), "limit of 500,000"),
    Oversized(ADD, "huge.txt", _empty(500_000_001), "limit of 500 MB"),
    Oversized(ADD, "pages.pdf", _pdf, "limit of 5,000 pages"),
    Oversized(ADD, "packed.docx", _zeros("word/document.xml"), "200 MB"),
    Oversized(ADD, "pictured.xlsx", _zeros("xl/media/1.png"), "200 MB"),
    Oversized(ADD, "cells.xlsx", _sheet(TEN_CELLS, 500_001), "5 million"),
    Oversized(ADD, "far.xlsx", _sheet(FAR_CELL), "5 million"),
    Oversized(ADD, "merged.xlsx", _sheet(b"", rest=VAST_MERGE), "5 million"),
    Oversized(IMAGE, "heavy.png", _empty(100_000_001), "limit of 100 MB"),
    Oversized(IMAGE, "wide.png", _square, "120 million pixels"),
    Oversized(IMAGE, "pages.tif", _tiff(*[8] * 501), "limit of 500 pages"),
    Oversized(IMAGE, "wide-page.tif", _tiff(8, 11_000), "120 million pixels"),
]

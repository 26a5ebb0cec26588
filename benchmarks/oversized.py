"""An input just past each stated limit, and the command that is given it under a memory cap."""

import io
import os
import resource
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
import pypdfium2
from PIL import Image

from benchmarks.screenshots import saved

MEMORY_CAP = 1_500_000_000
CLAIM, SHEET = "The dock has nine cranes.", "xl/worksheets/sheet1.xml"


class Oversized(NamedTuple):
    """`refusal` is a part of the sentence that must come. The file's name ends the command."""

    command: list[str]
    name: str
    write: Callable[[Path], object]
    refusal: str


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def _empty(size: int) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        path.touch()
        os.truncate(path, size)

    return write


def _office(parts: Callable[[], Mapping[str, bytes]]) -> Callable[[Path], None]:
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


def _sheet(rows: bytes, times: int = 1, rest: bytes = b"") -> Callable[[Path], None]:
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


def _tiff(*sides: int) -> Callable[[Path], object]:
    def write(path: Path) -> None:
        first, *rest = (Image.new("1", (side, side)) for side in sides)
        options = {"save_all": True, "append_images": rest, "compression": "group4"}
        path.write_bytes(saved(first, path.name, **options).data)

    return write


def _text(count: int) -> Callable[[Path], object]:
    return lambda path: path.write_text(f"{CLAIM}\n" * count)


ADD, IMAGE = ["add"], ["check", CLAIM, "--image"]
OVERSIZED = [
    Oversized(["check", CLAIM, "--file"], "evidence.txt", _text(40_000), "limit is 1,000,000"),
    Oversized(["article"], "article.txt", _text(20_000), "limit of 500,000"),
    Oversized(ADD, "huge.txt", _empty(500_000_001), "limit of 500 MB"),
    Oversized(ADD, "pages.pdf", _pdf, "limit of 5,000 pages"),
    Oversized(
        ADD, "packed.docx", _office(lambda: {"word/document.xml": bytes(210_000_000)}), "200 MB"
    ),
    Oversized(
        ADD, "pictured.xlsx", _office(lambda: {"xl/media/1.png": bytes(210_000_000)}), "200 MB"
    ),
    Oversized(
        ADD,
        "cells.xlsx",
        _sheet(b"<row>%b</row>" % (b"<c><v>1</v></c>" * 10), 500_001),
        "5 million",
    ),
    Oversized(
        ADD, "far.xlsx", _sheet(b'<row r="900000"><c r="XFD900000"><v>1</v></c></row>'), "5 million"
    ),
    Oversized(
        ADD,
        "merged.xlsx",
        _sheet(b"", rest=b'<mergeCells><mergeCell ref="A1:XFD900000"/></mergeCells>'),
        "5 million",
    ),
    Oversized(IMAGE, "heavy.png", _empty(100_000_001), "limit of 100 MB"),
    Oversized(IMAGE, "wide.png", _square, "120 million pixels"),
    Oversized(IMAGE, "pages.tif", _tiff(*[8] * 501), "limit of 500 pages"),
    Oversized(IMAGE, "wide-page.tif", _tiff(8, 11_000), "120 million pixels"),
]

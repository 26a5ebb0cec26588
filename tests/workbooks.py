"""Sheets of claims, as CSV and as Excel workbooks."""

import csv
import io
import zipfile

import openpyxl
from PIL import Image

CLAIM = "The lido has 12 lanes."


def as_text(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def csv_rows(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def packed(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def small_book():
    book = openpyxl.Workbook()
    for row in (["Claim", "Owner"], [CLAIM, "Bo"]):
        book.active.append(row)
    return book


def png():
    Image.new("RGB", (60, 40), "teal").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def with_macros():
    files = parts(saved(small_book())) | {"xl/vbaProject.bin": b"macros"}
    files["[Content_Types].xml"] = files["[Content_Types].xml"].replace(
        b"openxmlformats-officedocument.spreadsheetml.sheet.main",
        b"ms-excel.sheet.macroEnabled.main",
    )
    files["xl/_rels/workbook.xml.rels"] = files["xl/_rels/workbook.xml.rels"].replace(
        b"</Relationships>",
        b'<Relationship Id="rId99" Target="vbaProject.bin" Type="http://schemas.microsoft.com/'
        b'office/2006/relationships/vbaProject"/></Relationships>',
    )
    return packed(files)

"""Adds columns to one tab of an Excel workbook, and copies the rest byte for byte.

The tab's XML is edited in place, because openpyxl cannot save a workbook whole: it drops the
formulas' saved values, shapes, slicers and much of each chart.
"""

import io
import math
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from lxml import etree  # type: ignore[import-untyped]

from engine.domain.errors import FactdeskError

Cell = str | float
Element = Any  # lxml has no types.

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
CONTENT_TYPES = "[Content_Types].xml"
WORKBOOK_TYPES = {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}
MACROS = "vbaProject"
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
LAST_COLUMN, CELL_CHARACTERS, CUT = 16_384, 32_767, " [cut: an Excel cell holds no more]"
COLUMN_EMUS = 609_600  # A column of the default width, in the units of a drawing.


def add_columns(
    workbook: bytes,
    tab: str,
    rows: Mapping[int, Sequence[Cell]],
    widths: Sequence[int],
    suffix: str,
) -> bytes:
    """Returns the workbook with `rows`, by number, to the right of all that the tab holds.

    The first of them is the header. `suffix` says whether the result is an .xlsx or an .xlsm.
    """
    package = _Package(workbook)
    (book,) = package.related("", "officeDocument").values()
    entry = next(item for item in package.xml(book).iter(f"{MAIN}sheet") if item.get("name") == tab)
    part = package.related(book, "worksheet")[entry.get(RELATION_ID)]
    sheet = package.edit(part)
    _number_cells(sheet)
    attached = package.related(part, "table", "pivotTable", "comments", "drawing").values()
    first = 1 + max(_used_columns([sheet, *map(package.xml, attached)]), default=0)
    if (last := first + len(widths) - 1) > LAST_COLUMN:
        raise FactdeskError(f"The tab {tab} has no free columns for the results: delete some.")

    header = min(rows)
    _write_rows(sheet, rows, first, header)
    _set_widths(sheet, first, widths)
    for dimension in sheet.findall(f"{MAIN}dimension"):
        _widen(dimension, last)
    # Sorting moves only the cells in a filter or a table, and a verdict must stay by its claim.
    for area in sheet.findall(f"{MAIN}autoFilter"):
        if _bounds(area.get("ref", "A1"))[1] == header:
            _widen(area, last)
    for name in package.related(part, "table").values():
        table = package.xml(name)
        _, top, right, _ = _bounds(table.get("ref"))
        if (top, right) == (header, first - 1) and table.get("tableType") in (None, "worksheet"):
            _extend_table(package.edit(name), rows[header], last)
    _set_format(package, book, suffix)
    return package.save()


def has_macros(workbook: bytes) -> bool:
    """Whether the workbook holds macros."""
    return any(MACROS in name for name in zipfile.ZipFile(io.BytesIO(workbook)).namelist())


def cell_text(text: str) -> str:
    """The text as an Excel cell can hold it. One that had to be cut says so at its end."""
    units = NOT_IN_XML.sub(" ", text).encode("utf-16-le")  # Excel counts an emoji as two.
    if len(units) <= 2 * CELL_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (CELL_CHARACTERS - len(CUT))].decode("utf-16-le", "ignore") + CUT


class _Package:
    """The parts of a workbook's archive, and the changes to save with them."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.edited: dict[str, Element] = {}
        self.removed: set[str] = set()

    def xml(self, name: str) -> Element:
        return etree.fromstring(self.archive.read(name), etree.XMLParser(resolve_entities=False))

    def edit(self, name: str) -> Element:
        if name not in self.edited:
            self.edited[name] = self.xml(name)
        return self.edited[name]

    def related(self, part: str, *kinds: str) -> dict[str, str]:
        """The parts of these kinds that a part refers to, by the id of the reference."""
        names, found = self.archive.namelist(), {}
        for relation in self.xml(_relations(part)) if _relations(part) in names else ():
            target = posixpath.join("/", posixpath.dirname(part), relation.get("Target", ""))
            name = posixpath.normpath(target).lstrip("/")
            if posixpath.basename(relation.get("Type", "")) in kinds and name in names:
                found[relation.get("Id")] = name
        return found

    def save(self) -> bytes:
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in dict.fromkeys(self.archive.namelist()):
                if name in self.edited:
                    root = self.edited[name]
                    archive.writestr(name, etree.tostring(root, encoding="UTF-8", standalone=True))
                elif name not in self.removed:
                    archive.writestr(name, self.archive.read(name))
        return saved.getvalue()


def _relations(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _bounds(area: str) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, from 1. A side that the area leaves open is 0."""
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(area)
    return left or 0, top or 0, right or 0, bottom or 0


def _address(column: int, row: int) -> str:
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(column)}{row or ''}"


def _column(cell: Element) -> int:
    return _bounds(cell.get("r"))[0]


def _number_cells(sheet: Element) -> None:
    """Some programs leave out the address of a row or cell that follows the one before."""
    number = 0
    for row in sheet.iter(f"{MAIN}row"):
        number, column = int(row.get("r", number + 1)), 0
        row.set("r", str(number))
        for cell in row.iter(f"{MAIN}c"):
            column = _column(cell) if cell.get("r") else column + 1
            cell.set("r", _address(column, number))


def _used_columns(parts: Sequence[Element]) -> Iterator[int]:
    """The right edge of each value, merge, link, comment, table, chart and picture."""
    areas = ("mergeCell", "hyperlink", "comment", "table", "location", "f")
    for part in parts:
        yield from (_column(cell) for cell in part.iter(f"{MAIN}c") if len(cell))
        for area in part.iter(*(MAIN + name for name in areas)):
            # A banner that is merged to the sheet's edge would leave no room at all.
            if area.get("ref") and (right := _bounds(area.get("ref"))[2]) < LAST_COLUMN:
                yield right
        for anchor in part.iter("{*}twoCellAnchor"):
            yield 1 + int(anchor.findtext("{*}to/{*}col"))
        for anchor in part.iter("{*}oneCellAnchor"):
            covered = math.ceil(int(anchor.find("{*}ext").get("cx")) / COLUMN_EMUS)
            yield int(anchor.findtext("{*}from/{*}col")) + covered


def _write_rows(
    sheet: Element, rows: Mapping[int, Sequence[Cell]], first: int, header: int
) -> None:
    data = sheet.find(f"{MAIN}sheetData")
    by_number = {int(row.get("r")): row for row in data.iter(f"{MAIN}row")}
    # A row that lies wholly within merged cells may not be written at all.
    if missing := rows.keys() - by_number.keys():
        by_number |= {number: data.makeelement(f"{MAIN}row", r=str(number)) for number in missing}
        data[:] = [by_number[number] for number in sorted(by_number)]
    for number, values in rows.items():
        row = by_number[number]
        row.attrib.pop("spans", None)  # A hint at which columns the row has.
        cells = {_column(cell): cell for cell in row.findall(f"{MAIN}c")}
        styles = [cell.get("s") for cell in cells.values() if len(cell)]
        for column, value in enumerate(values, first):
            if value == "":
                continue
            # A cell that is there already is empty, and has only a format.
            cell = cells.setdefault(column, row.makeelement(f"{MAIN}c", r=_address(column, number)))
            _set_value(cell, value)
            if number == header and styles and styles[-1]:
                cell.set("s", styles[-1])
        row[:] = [*(cells[column] for column in sorted(cells)), *row.findall(f"{MAIN}extLst")]


def _set_value(cell: Element, value: Cell) -> None:
    if isinstance(value, str):  # An inline string is never run, whatever it starts with.
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, f"{MAIN}is"), f"{MAIN}t")
        text.set(XML_SPACE, "preserve")
        text.text = cell_text(value)
    else:
        cell.set("t", "n")
        etree.SubElement(cell, f"{MAIN}v").text = str(value)


def _set_widths(sheet: Element, first: int, widths: Sequence[int]) -> None:
    """Also shows the new columns, where the user hid all those beyond their own."""
    if (columns := sheet.find(f"{MAIN}cols")) is None:
        columns = sheet.makeelement(f"{MAIN}cols")
        sheet.find(f"{MAIN}sheetData").addprevious(columns)
    spans = []
    for span in columns.findall(f"{MAIN}col"):
        low, high = int(span.get("min")), int(span.get("max"))
        for start, end in ((low, min(high, first - 1)), (max(low, first + len(widths)), high)):
            if start <= end:
                spans.append(piece := deepcopy(span))
                piece.attrib.update({"min": str(start), "max": str(end)})
    for column, width in enumerate(widths, first):
        settings = {"min": str(column), "max": str(column), "width": str(width), "customWidth": "1"}
        spans.append(columns.makeelement(f"{MAIN}col", settings))
    columns[:] = sorted(spans, key=lambda span: int(span.get("min")))


def _widen(area: Element, last: int) -> None:
    left, top, right, bottom = _bounds(area.get("ref"))
    area.set("ref", f"{_address(left or 1, top)}:{_address(max(right, last), bottom)}")


def _extend_table(table: Element, headers: Sequence[Cell], last: int) -> None:
    for area in (table, *table.findall(f"{MAIN}autoFilter")):
        _widen(area, last)
    columns = table.find(f"{MAIN}tableColumns")
    highest = max(int(column.get("id")) for column in columns)
    for number, name in enumerate(headers, highest + 1):
        etree.SubElement(columns, f"{MAIN}tableColumn", id=str(number), name=name)
    columns.set("count", str(len(columns)))


def _set_format(package: _Package, book: str, suffix: str) -> None:
    """Excel refuses a file whose suffix and content disagree, and an .xlsx that has macros."""
    for entry in package.xml(CONTENT_TYPES):
        if entry.get("ContentType") == WORKBOOK_TYPES[suffix]:
            return
    types = package.edit(CONTENT_TYPES)
    for entry in types:
        if entry.get("ContentType") in WORKBOOK_TYPES.values():
            entry.set("ContentType", WORKBOOK_TYPES[suffix])
    if suffix == ".xlsx":
        package.removed = {name for name in package.archive.namelist() if MACROS in name}
        for listing in (types, package.edit(_relations(book))):
            listing[:] = [entry for entry in listing if MACROS not in " ".join(entry.values())]

"""The tabs of an OpenDocument spreadsheet, which holds each cell's text as it is shown."""

import datetime as dt
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.tables.grid import BLANK, GridCell
from engine.ingest.workbooks.number_formats import SCALE_NAMES
from engine.ingest.workbooks.tabs import (
    Run,
    Style,
    Tab,
    joined_runs,
    require_within_limit,
    shown_cell,
    text_cell,
)

Element = Any  # lxml has no types.
OFFICE, TABLE, TEXT, STYLE, NUMBER, FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "datastyle", "xsl-fo-compatible")
)
DATE_PARTS = {NUMBER + part: part[0] for part in ("day", "month", "year", "hours")}
POINTS = {"cm": 28.35, "mm": 2.835, "in": 72.0, "pt": 1.0}
INDENT_POINTS, WIDEST_SHEET, MOST_SPACES, DEEPEST_STYLE = 7.0, 16_384, 100, 10


def read_ods(file: File) -> list[Tab]:
    """Each visible tab."""
    from lxml import etree  # type: ignore[import-untyped]

    archive, parser = file.archive(), etree.XMLParser(resolve_entities=False)
    names = archive.namelist()
    if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read(
        "META-INF/manifest.xml"
    ):
        raise FactdeskError(f"{file.name} has a password: save a copy without one.")
    parts = [name for name in ("styles.xml", "content.xml") if name in names]
    roots = [etree.fromstring(archive.read(name), parser) for name in parts]
    reader = _Reader(roots, file.name)
    tables = roots[-1].find(f"{OFFICE}body/{OFFICE}spreadsheet").findall(f"{TABLE}table")
    return [reader.tab(table) for table in tables if reader.is_shown(table)]


class _Reader:
    """Reads tables with the styles of their file."""

    def __init__(self, roots: list[Element], file_name: str) -> None:
        kinds = (f"{OFFICE}styles", f"{OFFICE}automatic-styles")
        groups = (group for root in roots for group in root if group.tag in kinds)
        self.styles = {style.get(f"{STYLE}name"): style for group in groups for style in group}
        self.styles.pop(None, None)
        self.file_name = file_name
        self.look = cache(self._look)

    def is_shown(self, table: Element) -> bool:
        return self._settings(table.get(f"{TABLE}style-name")).get(f"{TABLE}display") != "false"

    def tab(self, table: Element) -> Tab:
        tab, defaults = Tab(table.get(f"{TABLE}name", "")), list[str | None]()
        for column in table.iter(f"{TABLE}table-column"):
            count = min(_repeats(column, "columns"), WIDEST_SHEET - len(defaults))
            if _is_hidden(column):
                tab.hidden_columns.update(range(len(defaults), len(defaults) + count))
            defaults += [column.get(f"{TABLE}default-cell-style-name")] * count
        number, size, merged = 0, 0, list[tuple[range, range]]()
        for row in table.iter(f"{TABLE}table-row"):
            count, filled = _repeats(row, "rows"), list(_filled(row))
            if filled:  # Empty rows and columns are repeated up to the sheet's edge.
                size += count * filled[-1][1].stop + number - len(tab.rows)
                require_within_limit(size, self.file_name)
                tab.rows += [[] for _ in range(number - len(tab.rows))]
                for _ in range(count):
                    merged += self._add_row(tab, row, filled, defaults)
            number += count
        require_within_limit(
            sum(len(down) * len(across) for down, across in merged), self.file_name
        )
        for down, across in merged:
            tab.merge(down, across)
        return tab

    def _add_row(
        self,
        tab: Tab,
        row: Element,
        filled: list[tuple[Element, range]],
        defaults: list[str | None],
    ) -> list[tuple[range, range]]:
        """Adds a row to the tab, and gives the merged areas that start in it."""
        number, cells, merged = len(tab.rows), [BLANK] * filled[-1][1].stop, []
        for element, columns in filled:
            name = element.get(f"{TABLE}style-name") or row.get(f"{TABLE}default-cell-style-name")
            for column in columns:
                style, factor = self.look(name or next(iter(defaults[column : column + 1]), None))
                cells[column] = self._cell(element, style, factor)
                if style.is_struck:
                    tab.struck.add((number, column))
                if _is_unworked(element):
                    tab.unworked[number, column] = element.get(f"{TABLE}formula")
            down, across = (
                int(element.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns")
            )
            if min(down, across) > 0 and down * across > 1:
                merged.append(
                    (range(number, number + down), range(columns[0], columns[0] + across))
                )
        if _is_hidden(row):
            tab.hidden_rows.add(number)
        tab.rows.append(cells)
        return merged

    def _cell(self, element: Element, style: Style, factor: float) -> GridCell:
        kind, paragraphs = element.get(f"{OFFICE}value-type"), element.findall(f"{TEXT}p")
        if date := element.get(f"{OFFICE}date-value"):
            return shown_cell(dt.datetime.fromisoformat(date), style)
        text = "\n".join(joined_runs(self._runs(paragraph, Run(""))) for paragraph in paragraphs)
        number = float(element.get(f"{OFFICE}value") or "nan")
        if kind not in ("float", "percentage", "currency") or not math.isfinite(number):
            return text_cell(text, style)
        if not paragraphs:
            return shown_cell(
                number, style._replace(number_format="General%" if kind == "percentage" else "")
            )
        if number and not any(map(str.isdigit, text)):
            return text_cell(text, style)
        exact = float(f"{number * (100 if kind == 'percentage' else 1) / factor:.15g}")
        cell = text_cell(text.strip(), style)
        return (
            cell
            if style.is_raised
            else replace(cell, value=exact, scale=SCALE_NAMES.get(factor, ""))
        )

    def _runs(self, element: Element, font: Run) -> Iterator[Run]:
        yield font._replace(text=element.text or "")
        for child in element:
            if child.tag == f"{TEXT}s":
                yield font._replace(text=" " * min(int(child.get(f"{TEXT}c", 1)), MOST_SPACES))
            elif child.tag in (f"{TEXT}tab", f"{TEXT}line-break"):
                yield font._replace(text=" ")
            else:
                style, _ = self.look(child.get(f"{TEXT}style-name"))
                yield from self._runs(child, Run("", style.is_raised, style.is_struck))
            yield font._replace(text=child.tail or "")

    def _settings(self, name: str | None) -> dict[str, str]:
        """The attributes of a style and of its properties, over those that it inherits."""
        settings = dict[str, str]()
        for _ in range(DEEPEST_STYLE):
            if (style := self.styles.get(name)) is None:
                break
            settings = {
                key: value for part in style.iter("{*}*") for key, value in part.items()
            } | settings
            name = style.get(f"{STYLE}parent-style-name")
        return settings

    def _look(self, name: str | None) -> tuple[Style, float]:
        """A style, and the factor that its number format divides by."""
        settings = self._settings(name)
        data_style = settings.get(f"{STYLE}data-style-name")
        parts = [
            DATE_PARTS[part.tag] * (3 if part.get(f"{NUMBER}textual") == "true" else 1)
            for part in self.styles.get(data_style, ())
            if part.tag in DATE_PARTS
        ]
        margin, height = (
            settings.get(f"{FO}margin-left", ""),
            settings.get(f"{STYLE}text-position", "0"),
        )
        points = float(margin[:-2]) * POINTS[margin[-2:]] if margin[-2:] in POINTS else 0
        style = Style(
            "".join(parts),
            settings.get(f"{FO}font-weight") in ("bold", "700"),
            round(points / INDENT_POINTS),
            settings.get(f"{STYLE}text-line-through-style", "none") != "none",
            not height.startswith(("0", "-", "sub")),
        )
        number = self._settings(data_style)
        number = self._settings(number.get(f"{STYLE}apply-style-name")) | number
        return style, float(number.get(f"{NUMBER}display-factor", 1)) or 1.0


def _repeats(element: Element, direction: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{direction}-repeated", 1)))


def _is_hidden(element: Element) -> bool:
    return bool(element.get(f"{TABLE}visibility", "visible") != "visible")


def _is_unworked(cell: Element) -> bool:
    has_value = cell.get(f"{OFFICE}value") or cell.find(f"{TEXT}p") is not None
    is_text = cell.get(f"{OFFICE}value-type") == "string"
    return bool(cell.get(f"{TABLE}formula") and not (has_value or is_text))


def _filled(row: Element) -> Iterator[tuple[Element, range]]:
    """Each cell that holds something, with the columns that it is repeated over."""
    column = 0
    for cell in row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"):
        count = _repeats(cell, "columns")
        has_content = len(cell) or cell.get(f"{OFFICE}value-type") or cell.get(f"{TABLE}formula")
        if has_content and cell.tag == f"{TABLE}table-cell":
            yield cell, range(column, column + count)
        column += count

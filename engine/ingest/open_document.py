"""OpenDocument text, as LibreOffice saves it."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.domain.errors import FactdeskError
from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.ingest.markup.blocks import blocks_of
from engine.ingest.markup.colours import colour
from engine.ingest.markup.flow import PLAIN, WHITE, Flow, FlowCell, FlowTable, Item, Look, Notes
from engine.ingest.markup.grids import MOST_CELLS, MOST_COLUMNS, span
from engine.ingest.markup.odt_styles import OdtStyles, control_text, field_text
from engine.ingest.markup.xml_parts import Package

# Deleted text is kept under "tracked-changes", away from the place where it stood.
UNSEEN = frozenset(
    """tracked-changes annotation forms table-of-content placeholder desc image object ruby-text
    script number binary-data""".split()  # noqa: SIM905
)
SHAPES = ("frame", "custom-shape", "rect", "ellipse", "g")
CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
SPACE = re.compile(r"\s+")


class _List(NamedTuple):
    """The list that a paragraph is in. `depth` is 0 outside any."""

    style: str = ""
    depth: int = 0


NO_LIST = _List()


def read_odt(file: File, _: OcrContext) -> Content:
    """Parses an OpenDocument text as it reads with its tracked changes accepted."""
    package = Package(file)
    if package.part("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise FactdeskError(f"{file.name} has a password: save it without one.")
    content, about = package.part("content.xml"), package.part("meta.xml")
    (body,) = content.findall("body/text")
    styles = package.part("styles.xml")
    reader = _Reader(OdtStyles(styles, content), body)
    if _is_plain_page(styles, body):
        reader.on_white = set(body)
    blocks = blocks_of([*reader.items(body), *reader.notes.items])
    author = about.findtext("meta/initial-creator") or about.findtext("meta/creator", "")
    return from_properties(blocks, about.findtext("meta/title", ""), author)


def _is_plain_page(styles: Element, body: Element) -> bool:
    """Whether nothing is drawn or coloured behind the text, on which white could be seen."""
    pages = styles.iter("page-layout-properties")
    is_coloured = any(colour(page.get("background-color", ""), WHITE) != WHITE for page in pages)
    return not (is_coloured or any(e.tag in SHAPES for root in (styles, body) for e in root.iter()))


class _Reader:
    def __init__(self, styles: OdtStyles, body: Element) -> None:
        self._styles, self.notes = styles, Notes()
        self.on_white = set[Element]()
        self._controls = {control.get("id"): control for control in body.iterfind("forms//*[@id]")}

    def items(self, holder: Element, listed: _List = NO_LIST) -> list[Item]:
        items = list[Item]()
        for element in filter(_is_shown, holder):
            if element.tag in ("p", "h"):
                items += self._paragraph(element, listed)
            elif element.tag == "table":
                items.append(FlowTable(list(self._rows(element, False))))
            elif element.tag == "list":
                style = element.get("style-name", listed.style)
                items += self.items(element, _List(style, listed.depth + 1))
            else:
                items += self.items(element, listed)
        return items

    def _paragraph(self, paragraph: Element, listed: _List) -> list[Item]:
        if paragraph.find(".//hidden-paragraph[@is-hidden='true']") is not None:
            return []
        flow, style = Flow(), self._styles.of(paragraph, "paragraph")
        look = style.applied(PLAIN._replace(paper=WHITE if paragraph in self.on_white else ""))
        self._read(paragraph, flow, look)
        if listed.depth and (mark := self._styles.bullet(listed.style, listed.depth)):
            text = flow.take_text()
            flow.add(mark + text if text.strip() else "")
        level = span(paragraph.get("outline-level")) if paragraph.tag == "h" else style.level
        flow.end_styled(style.name, level, listed.depth > 0)
        return flow.items

    def _read(self, holder: Element, flow: Flow, look: Look) -> None:
        flow.add(SPACE.sub(" ", holder.text or ""), look)
        for element in holder:
            if _is_shown(element):
                self._inline(element, flow, look)
            flow.add(SPACE.sub(" ", element.tail or ""), look)

    def _inline(self, element: Element, flow: Flow, look: Look) -> None:
        tag = element.tag
        flow.has_field |= tag in (
            "control",
            "fieldmark",
            "fieldmark-start",
            "drop-down",
            "text-input",
        )
        if tag in CHARACTERS:
            flow.add(CHARACTERS[tag], look)
        elif tag in SHAPES:
            flow.floating += [] if look.is_void else self.items(element)
        elif tag == "note":
            if not look.is_void:
                mark = self.notes.add(
                    self.items(element), mark=element.findtext("note-citation", "")
                )
                flow.add(mark, look._replace(is_raised=True, font=""))
        elif tag == "control":
            control = self._controls.get(element.get("control"), Element(""))
            flow.add(control_text(control), look._replace(font=""))
        elif tag == "fieldmark":
            flow.add(field_text(element), look._replace(font=""))
        else:
            self._read(element, flow, self._styles.of(element, "text").applied(look))

    def _rows(self, holder: Element, is_header: bool) -> Iterator[list[FlowCell]]:
        for element in filter(_is_shown, holder):
            if element.tag != "table-row":
                yield from self._rows(element, is_header or element.tag == "table-header-rows")
                continue
            row = list[FlowCell]()
            for cell in element.iterfind("table-cell"):
                columns, rows = (
                    span(cell.get(f"number-{way}-spanned")) for way in ("columns", "rows")
                )
                copies = min(span(cell.get("number-columns-repeated")), MOST_COLUMNS)
                row += [FlowCell(self.items(cell), columns, rows, is_header)] * copies
            copies = span(element.get("number-rows-repeated"))
            if copies * len(row) > MOST_CELLS and any(cell.items for cell in row):
                raise FactdeskError("A table is over the limit of 2 million cells: split it up.")
            yield from [row] * (copies if any(cell.items for cell in row) else 1)


def _is_shown(element: Element) -> bool:
    get = element.get
    return not (
        element.tag in UNSEEN
        or (element.tag == "section" and get("display") == "none")
        or "true" in (get("is-hidden"), get("showing-place-holder"))
        or get("visibility") in ("collapse", "filter")
    )

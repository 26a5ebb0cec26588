"""Word files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.ingest.html import markup_items
from engine.ingest.markup.blocks import blocks_of
from engine.ingest.markup.flow import PLAIN, WHITE, Flow, FlowCell, FlowTable, Item, Look, Notes
from engine.ingest.markup.grids import span
from engine.ingest.markup.symbols import box
from engine.ingest.markup.word_styles import WordStyles, is_on, shade
from engine.ingest.markup.xml_parts import Package, attribute, whole_number

# Deleted and moved-away text, the second copy of a drawing, and a guide to pronunciation.
UNSEEN = ("del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "sectPr")
HEADER = re.compile(r"/header\d*\.xml$")
BEHIND_TEXT = ("background", "anchor", "pict")
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_word(file: File, _: OcrContext) -> Content:
    """Parses a Word file as it reads with its tracked changes accepted."""
    package = Package(file)
    reader = _Reader(package, package.links().get("officeDocument", "word/document.xml"))
    blocks = blocks_of([*reader.items(reader.body, reader.page_colour), *reader.notes.items])
    title, author = package.title_and_author()
    problem = f"{file.name} has another file embedded in its text, which was not read."
    unread = [problem] if reader.has_unread_part else []
    return replace(from_properties(blocks, title, author), unread=unread)


class _Reader:
    def __init__(self, package: Package, main: str) -> None:
        self._package, self._links = package, package.links(main)
        document = package.part(main)
        (self.body,) = document.findall("body")
        # White text may stand on a shape or a picture, which may be in a page's header.
        headers = (package.part(name) for name in package.archive.namelist() if HEADER.search(name))
        is_drawn_on = any(
            e.tag in BEHIND_TEXT for part in (document, *headers) for e in part.iter()
        )
        self.page_colour = "" if is_drawn_on else WHITE
        self._styles = WordStyles(self._part("styles"), self._part("numbering"))
        self._unused_notes = {
            (f"{note.tag}Reference", note.get("id")): note
            for note in (*self._part("footnotes"), *self._part("endnotes"))
        }
        self.notes, self.has_unread_part = Notes(), False
        # For each open field, whether its result has begun. Before that comes its code.
        self._fields: list[bool] = []

    def _part(self, kind: str) -> Element:
        return self._package.part(self._links.get(kind, ""))

    def items(self, holder: Element, paper: str = "") -> list[Item]:
        flow = Flow()
        self._read(holder, flow, PLAIN._replace(paper=paper))
        flow.end()
        return flow.items

    def _read(self, holder: Element, flow: Flow, look: Look) -> None:
        for element in holder:
            match element.tag:
                case "p":
                    self._paragraph(element, flow, look.paper)
                case "r":
                    own = self._styles.look(element.find("rPr"), look)
                    self._read(element, flow, own)
                case "t":
                    self._add((element.text or "").replace("\n", " "), flow, look)
                case "tbl":
                    flow.end()
                    flow.items.append(self._table(element))
                case "sdt":
                    self._control(element, flow, look)
                case "sym":
                    symbol = chr(int(element.get("char", "20"), 16))
                    self._add(symbol, flow, look._replace(font=element.get("font", "")))
                case "fldChar":
                    self._field(element, flow, look)
                case "footnoteReference" | "endnoteReference":
                    self._note(element, flow, look)
                case "txbxContent":
                    flow.floating += [] if look.is_void else self.items(element)
                case "altChunk":
                    self._embedded(self._links.get(element.get("r:id", ""), ""), flow)
                case "sup":
                    self._read(element, flow, look._replace(is_raised=True))
                case "f":
                    self._fraction(element, flow, look)
                case tag if tag in CHARACTERS:
                    self._add(CHARACTERS[tag], flow, look)
                case tag if tag not in UNSEEN and attribute(element, "docPr", "hidden") != "1":
                    self._read(element, flow, look)

    def _add(self, text: str, flow: Flow, look: Look) -> None:
        if all(self._fields):
            flow.add(text, look)

    def _paragraph(self, paragraph: Element, flow: Flow, paper: str) -> None:
        style = self._styles.paragraph(paragraph, paper)
        end = self._styles.look(paragraph.find("pPr/rPr"), style.look)
        flow.add(style.box, end._replace(font=""))
        self._read(paragraph, flow, style.look)
        self._fields.clear()  # A field that was never closed must not hide the rest.
        # With its end deleted, a paragraph runs on into the next.
        if not end.is_deleted:
            flow.end_styled(style.name, style.level, style.is_listed)

    def _control(self, control: Element, flow: Flow, look: Look) -> None:
        """A content control. Its prompt, such as "Choose an item", is nobody's answer."""
        if is_on(control.find("sdtPr/showingPlcHdr")) and control.find("sdtPr/checkbox") is None:
            return
        kinds = {setting.tag for setting in control.iterfind("sdtPr/*")}
        flow.has_field |= not kinds.isdisjoint(("text", "date", "dropDownList", "comboBox"))
        shown = "".join(text.text or "" for text in control.iter("t")).strip()
        if "checkbox" in kinds and len(shown) < 2 and control.find("sdtContent/p") is None:
            look = self._styles.look(control.find("sdtContent/r/rPr"), look)._replace(font="")
            is_ticked = is_on(control.find("sdtPr/checkbox/checked"))
            if control.find("sdtContent/del") is None:
                # Other programs than Word change the character and leave the state.
                self._add(box({"☐": False, "☒": True}.get(shown, is_ticked)), flow, look)
        else:
            self._read(control, flow, look)

    def _field(self, mark: Element, flow: Flow, look: Look) -> None:
        """A field's start, the start of its result, or its end. An old form's box has no result."""
        look, step = look._replace(font=""), mark.get("fldCharType")
        if (tick := mark.find("ffData/checkBox")) is not None:
            state = tick.find("checked")
            self._add(box(is_on(tick.find("default") if state is None else state)), flow, look)
        elif entries := mark.findall("ffData/ddList/listEntry"):
            chosen = attribute(mark, ".//result") or attribute(mark, ".//default")
            self._add(entries[whole_number(chosen) % len(entries)].get("val", ""), flow, look)
        flow.has_field |= mark.find("ffData") is not None
        if step == "begin":
            self._fields.append(False)
        elif self._fields and step == "separate":
            self._fields[-1] = True
        elif self._fields:
            self._fields.pop()

    def _note(self, reference: Element, flow: Flow, look: Look) -> None:
        note = self._unused_notes.pop((reference.tag, reference.get("id")), None)
        if note is not None and not look.is_void:
            typed = "" if reference.get("customMarkFollows") in ("1", "true") else None
            mark = self.notes.add(self.items(note), note.tag == "endnote", typed)
            flow.add(mark, look._replace(is_raised=True, font=""))

    def _fraction(self, fraction: Element, flow: Flow, look: Look) -> None:
        for part in fraction:
            flow.add({"num": " ", "den": "/"}.get(part.tag, ""), look)
            self._read(part, flow, look)

    def _embedded(self, name: str, flow: Flow) -> None:
        if name.endswith((".html", ".htm", ".xhtml")):
            flow.items += markup_items(
                File(name, self._package.archive.read(name)).text(is_html=True)
            )
        else:
            self.has_unread_part = True

    def _table(self, table: Element) -> FlowTable:
        rows = []
        for row in _parts(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            skipped = whole_number(attribute(row, "trPr/gridBefore"))
            cells = [FlowCell(columns=skipped)] if skipped > 0 else []
            for cell in _parts(row, "tc"):
                columns = span(attribute(cell, "tcPr/gridSpan"))
                if _is_merged(cell, "hMerge") and cells:
                    cells[-1].columns += columns
                    continue
                is_header, joins = is_on(row.find("trPr/tblHeader")), _is_merged(cell, "vMerge")
                items = self.items(cell, shade(cell.find("tcPr/shd"), ""))
                cells.append(FlowCell(items, columns, 1, is_header, joins))
            rows.append(cells)
        return FlowTable(rows)


def _parts(holder: Element, tag: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which a content control may wrap."""
    for element in holder:
        if element.tag == tag:
            yield element
        elif element.tag in ("sdt", "sdtContent", "customXml"):
            if is_on(element.find("sdtPr/showingPlcHdr")):
                for prompt in element.iterfind("sdtContent/tc/p"):
                    prompt.clear()
            yield from _parts(element, tag)


def _is_merged(cell: Element, way: str) -> bool:
    merge = cell.find(f"tcPr/{way}")
    return merge is not None and merge.get("val") != "restart"

"""PowerPoint slides, each cited by its number as a page."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from engine.domain.blocks import Block, BlockKind
from engine.domain.locations import Location
from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.ingest.markup.blocks import blocks_of
from engine.ingest.markup.flow import PLAIN, Flow, FlowCell, FlowTable, Item, Look, paragraphs_in
from engine.ingest.markup.grids import span
from engine.ingest.markup.symbols import bullet_box
from engine.ingest.markup.xml_parts import Package, attribute, whole_number

IN_NOTES = "it is in the speaker's notes, which the slide does not show"
TITLES = ("title", "ctrTitle")
MARGINS = ("ftr", "hdr", "sldNum", "sldImg")
ON = ("1", "true")


def read_slides(file: File, _: OcrContext) -> Content:
    """Parses the slides that are shown. The speaker's notes are kept, and decide nothing."""
    package = Package(file)
    main = package.links().get("officeDocument", "ppt/presentation.xml")
    deck, links = package.part(main), package.links(main)
    if deck.tag != "presentation":
        raise ValueError("no presentation")
    size = [whole_number(attribute(deck, "sldSz", side)) for side in ("cx", "cy")]
    blocks, charts, tables = list[Block](), list[str](), 0
    for page, entry in enumerate(deck.iterfind("sldIdLst/sldId"), start=1):
        name = links[entry.get("r:id", "")]
        if (slide := package.part(name)).get("show") in ("0", "false"):
            continue
        own = package.links(name)
        shapes = [
            s for top in slide.iterfind("cSld/spTree/*") if _is_on(top, size) for s in _in(top)
        ]
        shapes.sort(key=lambda shape: _placeholder(shape) not in TITLES)
        shown = blocks_of([i for s in shapes for i in _items(s, package, own)], page, tables)
        tables = max([tables, *(place.table or 0 for b in shown for _, place in b.locations)])
        blocks += [*shown, *_notes(package.part(own.get("notesSlide", "")), page)]
        if any(shape.find(".//chart") is not None for shape in shapes):
            charts.append(str(page))
    title, author = package.title_and_author()
    where = f"{'slides' if len(charts) > 1 else 'slide'} {', '.join(charts)}"
    unread = [f"The charts on {where} of {file.name} were not read."] if charts else []
    return replace(from_properties(blocks, title, author), unread=unread)


def _is_on(shape: Element, size: list[int]) -> bool:
    """Whether any of the shape lies on the slide, and not on the desk beside it."""
    if (frame := shape.find("*/xfrm")) is None or frame.get("rot") or not all(size):
        return True
    starts = [whole_number(attribute(frame, "off", axis)) for axis in ("x", "y")]
    lengths = [whole_number(attribute(frame, "ext", side)) for side in ("cx", "cy")]
    return all(-n <= start < end for start, n, end in zip(starts, lengths, size, strict=True))


def _in(shape: Element) -> Iterator[Element]:
    """The shape, or those of a group, unless it is hidden or is a running footer."""
    if attribute(shape, "*/cNvPr", "hidden") in ON:
        return
    if shape.tag in ("grpSp", "AlternateContent", "Choice"):
        for inner in shape:
            yield from _in(inner)
    elif shape.tag in ("sp", "graphicFrame") and _placeholder(shape) not in (*MARGINS, "dt"):
        yield shape


def _placeholder(shape: Element) -> str:
    holder = shape.find("*/nvPr/ph")
    return "" if holder is None else holder.get("type", "body")


def _items(shape: Element, package: Package, links: dict[str, str]) -> list[Item]:
    if (table := shape.find(".//tbl")) is not None:
        return [_table(table)]
    if diagram := attribute(shape, ".//relIds", "r:dm"):
        points = package.part(links.get(diagram, "")).iterfind("ptLst/pt/t")
        return [item for point in points for item in _text(point, "body")]
    return [item for body in shape.iterfind("txBody") for item in _text(body, _placeholder(shape))]


def _text(body: Element, placeholder: str = "") -> list[Item]:
    flow = Flow()
    for paragraph in body.iterfind("p"):
        depth = whole_number(attribute(paragraph, "pPr", "lvl")) + 1
        look = _look(body.find(f"lstStyle/lvl{depth}pPr/defRPr"), PLAIN)
        bullet = attribute(paragraph, "pPr/buChar", "char")
        flow.add(bullet_box(bullet, attribute(paragraph, "pPr/buFont", "typeface")))
        for run in paragraph:
            text = "\n" if run.tag == "br" else "".join(t.text or "" for t in run.iter("t"))
            flow.add(text, _look(run.find("rPr"), look))
        has_bullet = bullet or paragraph.find("pPr/buAutoNum") is not None
        is_listed = has_bullet or (placeholder == "body" and paragraph.find("pPr/buNone") is None)
        kind: BlockKind = "list_item" if is_listed else "paragraph"
        if placeholder in TITLES:
            flow.add(" ")
        else:
            flow.end(kind)
    flow.end("heading", 1)
    return flow.items


def _look(properties: Element | None, look: Look) -> Look:
    if properties is None:
        return look
    strike = properties.get("strike")
    return look._replace(
        is_struck=strike != "noStrike" if strike else look.is_struck,
        is_raised=whole_number(properties.get("baseline", "").rstrip("%")) > 0,
        is_bold=properties.get("b") in ON,
        font=attribute(properties, "latin", "typeface"),
    )


def _table(table: Element) -> FlowTable:
    has_header = attribute(table, "tblPr", "firstRow") in ON
    rows = [
        [
            FlowCell(
                [item for body in cell.iterfind("txBody") for item in _text(body)],
                span(cell.get("gridSpan")),
                span(cell.get("rowSpan")),
                is_header=has_header and number == 0,
            )
            for cell in row.iterfind("tc")
            if cell.get("hMerge") not in ON and cell.get("vMerge") not in ON
        ]
        for number, row in enumerate(table.iterfind("tr"))
    ]
    return FlowTable(rows)


def _notes(notes: Element, page: int) -> Iterator[Block]:
    for shape in notes.iter("sp"):
        if _placeholder(shape) == "body":
            items = [item for body in shape.iterfind("txBody") for item in _text(body)]
            for paragraph in paragraphs_in(items):
                yield Block(
                    paragraph.text, ((0, Location(page=page)),), "footnote", caveat=IN_NOTES
                )

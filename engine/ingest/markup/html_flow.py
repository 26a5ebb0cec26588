"""The paragraphs and tables of a page's visible elements."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.domain.blocks import BlockKind
from engine.domain.superscripts import RAISED
from engine.ingest.markup.flow import Flow, FlowCell, FlowTable, Item, Paragraph, text_in
from engine.ingest.markup.grids import span
from engine.ingest.markup.html_forms import FIELD
from engine.ingest.markup.html_tree import Element
from engine.ingest.markup.plain_text import text_items
from engine.language.page_parts import NOTE_NAMES

SPACE = re.compile(r"\s+")
OPENING_MARK = re.compile(rf"^[{RAISED}]++(?=\S)")


class _Role(NamedTuple):
    """What the text in an element is."""

    kind: BlockKind = "paragraph"
    level: int = 0
    is_preformatted: bool = False


class _End(NamedTuple):
    """Where a block ends. `start` counts the items before it, and `outer` is the role around it."""

    element: Element
    start: int
    outer: _Role


def html_items(root: Element) -> list[Item]:
    """What an element holds, in reading order."""
    flow, role = Flow(), _Role(is_preformatted=root.is_preformatted)
    waiting: list[tuple[Element | str, Element] | _End] = [_End(root, 0, role)]
    waiting += ((child, root) for child in reversed(root.children))
    while waiting:
        if isinstance(step := waiting.pop(), _End):
            _end(flow, role)
            _finish(step.element, flow.items, step.start)
            role = step.outer
            continue
        node, parent = step
        if isinstance(node, str):
            flow.add(node if parent.is_preformatted else SPACE.sub(" ", node), parent.look)
        elif node.tag == "br":
            flow.add("\n")
        elif node.tag == "table":
            _end(flow, role)
            flow.items.append(_table(node))
        else:
            if node.is_block:
                _end(flow, role)
                waiting.append(_End(node, len(flow.items), role))
                role = _role(node, role)
            elif parent.is_spaced and not node.look.is_raised:
                flow.add(" ")
            flow.has_field |= node.tag == FIELD
            waiting += ((child, node) for child in reversed(node.children))
    return flow.items


def _role(element: Element, outer: _Role) -> _Role:
    names = " ".join(map(element.get, ("class", "id", "role"))).lower()
    if element.level:
        return _Role("heading", element.level)
    if outer.kind == "footnote" or (NOTE_NAMES.search(names) and not _holds_article(element)):
        return _Role("footnote")
    if element.tag == "li":
        return _Role("list_item")
    if outer.kind == "list_item" or (outer.kind == "heading" and element.tag != "p"):
        return outer
    return _Role(is_preformatted=element.is_preformatted)


def _holds_article(element: Element) -> bool:
    return element.tag in ("article", "main") or "has-" in element.get("class")


def _end(flow: Flow, role: _Role) -> None:
    if role.is_preformatted:
        flow.items += text_items(flow.take_text())
    flow.end(role.kind, role.level)


def _finish(element: Element, items: list[Item], start: int) -> None:
    """Gives a block its caveat and, if it came to one paragraph, what its tag says of it."""
    if caveat := element.caveat:
        own = items[start:]
        items[start:] = (replace(i, caveat=caveat) if isinstance(i, Paragraph) else i for i in own)
    if len(items) != start + 1 or not isinstance(last := items[-1], Paragraph):
        return
    if element.tag in ("legend", "dt"):
        items[-1] = replace(last, is_question=True)
    elif last.kind == "footnote":
        items[-1] = replace(last, text=OPENING_MARK.sub(r"\g<0> ", last.text))
    elif element.tag == "dd" and start:
        term = items[-2]
        if isinstance(term, Paragraph) and term.is_question:
            colon = ":" if term.text[-1].isalnum() else ""
            items[-2:] = [Paragraph(f"{term.text}{colon} {last.text}")]


def _table(element: Element) -> FlowTable:
    table = FlowTable(is_layout=element.get("role") in ("presentation", "none"))
    totals = list[list[FlowCell]]()
    for group in (child for child in element.children if isinstance(child, Element)):
        if group.tag == "caption":
            table.caption = text_in(html_items(group))
            continue
        rows = list(_inside(group, ("tr",)))
        for place, row in enumerate(rows):
            # A span ends with its group of rows.
            left = len(rows) - place if group is not row else len(element.children)
            cells = [_cell(cell, group.tag, left) for cell in _inside(row, ("td", "th"))]
            (totals if group.tag == "tfoot" else table.rows).append(cells)
    table.rows += totals
    return table


def _inside(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements with these tags."""
    if element.tag in tags:
        yield element
    else:
        for child in element.children:
            yield from _inside(child, tags) if isinstance(child, Element) else ()


def _cell(cell: Element, group: str, rows_left: int) -> FlowCell:
    rows = rows_left if cell.get("rowspan") == "0" else min(rows_left, span(cell.get("rowspan")))
    is_header = cell.tag == "th" or group == "thead"
    return FlowCell(html_items(cell), span(cell.get("colspan")), rows, is_header)

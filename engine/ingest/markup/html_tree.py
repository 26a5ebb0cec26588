"""The elements of a page that a reader sees, each with its look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.ingest.markup.colours import coloured, holds_its_colours
from engine.ingest.markup.css import Style, is_unseen, pixels, styles_of
from engine.ingest.markup.flow import PLAIN, WHITE, Look

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

NEVER_SHOWN = frozenset(
    """head title script style template noscript svg iframe object video audio canvas datalist rp
    noframes noembed annotation""".split()  # noqa: SIM905
)
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
ROLES = {"table": "table", "row": "tr", "cell": "td", "columnheader": "th", "rowheader": "th"}
ROLES |= {"navigation": "nav", "contentinfo": "footer", "main": "main", "complementary": "aside"}
HEADING = re.compile("h[1-6]")


@dataclass(eq=False, slots=True)
class Element:
    """An element with its visible content. `is_spaced` marks one that sets its children apart.

    `caveat` says why a block's text decides nothing.
    """

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    parent: "Element | None" = None
    look: Look = PLAIN
    is_block: bool = False
    is_preformatted: bool = False
    is_spaced: bool = False
    children: list["Element | str"] = field(default_factory=list)
    caveat: str = ""

    def get(self, name: str) -> str:
        """An attribute's value, or ""."""
        return self.attributes.get(name, "")

    @property
    def level(self) -> int:
        """Its level as a heading, or 0."""
        return int(self.tag[1]) if HEADING.fullmatch(self.tag) else 0

    def walk(self) -> Iterator["Element"]:
        """Itself and every element in it, in order. Emptying one skips what it held."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += (child for child in reversed(element.children) if isinstance(child, Element))

    def ancestors(self) -> Iterator["Element"]:
        """The elements that hold it, from the nearest."""
        element = self.parent
        while element:
            yield element
            element = element.parent

    def text(self) -> str:
        """Its visible text on one line."""
        pieces, waiting = [], list[Element | str]([self])
        while waiting:
            if isinstance(node := waiting.pop(), str):
                pieces.append(node)
            else:
                edge = " " if node.is_block or node.tag == "br" else ""
                shown = (
                    c for c in node.children if isinstance(c, Element) or not node.look.is_void
                )
                waiting += reversed([edge, *shown, edge])
        return " ".join("".join(pieces).split())


def parse_html(markup: str) -> "LexborHTMLParser":
    """The page as a browser builds it, whatever tags it leaves out or open."""
    from selectolax.lexbor import LexborHTMLParser

    # XHTML may close any element in its opening tag, which in HTML would swallow the page.
    closed = re.sub(r"<(script|title|style|textarea|iframe)(\s[^<>]*)?/>", r"<\1></\1>", markup)
    return LexborHTMLParser(closed)


def visible_tree(page: "LexborHTMLParser", without: str = "") -> Element:
    """The page's body, less what is hidden and what the CSS selector `without` names."""
    styles, body = styles_of(page), Element("body", is_block=True)
    is_whole = holds_its_colours(page)
    body.look = PLAIN._replace(paper=WHITE if is_whole else "")
    for outer in page.css("html, body"):
        own = styles.get(outer.mem_id, {})
        body.look = coloured(body.look, "body", _attributes(outer), own)
    unwanted = {node.mem_id for node in page.css(without)} if without else set()
    waiting = [(page.body, body)] if page.body else []
    while waiting:
        node, element = waiting.pop()
        nodes = list(node.iter(include_text=True))
        around = element.look if is_whole else element.look._replace(ink="", paper="")
        unseen = {n.mem_id for n in nodes if n.mem_id in styles and is_unseen(styles[n.mem_id])}
        for child in nodes:
            if child.is_text_node:
                element.children.append(child.text_content or "")
            elif child.is_element_node and child.tag not in NEVER_SHOWN:
                inner = _element(child, element, around, styles.get(child.mem_id, {}))
                is_gone = child.mem_id in unseen or child.mem_id in unwanted
                if inner.tag in ("input", "td", "th") and is_gone:
                    # A styled box hides its input behind its label, and a cell keeps its column.
                    inner.look = inner.look._replace(is_hidden=True)
                    element.children.append(inner)
                elif not is_gone and (unseen or not _is_ornament(child, inner)):
                    element.children.append(inner)
                    waiting.append((child, inner))
    return body


def _is_ornament(node: "LexborNode", element: Element) -> bool:
    """A page hides icons and repeats from screen readers, and all of itself behind a dialog."""
    return element.get("aria-hidden") == "true" and not (
        element.tag in ("td", "th")
        or node.css_first("main, article, h1")
        or node.text(strip=True) in ("☐", "☑", "☒")
    )


def _attributes(node: "LexborNode") -> dict[str, str]:
    return {name: value or "" for name, value in node.attributes.items()}


def _element(node: "LexborNode", parent: Element, around: Look, style: Style) -> Element:
    attributes = _attributes(node)
    tag = ROLES.get(attributes.get("role", ""), node.tag or "")
    display, spacing = style.get("display", ""), style.get("white-space")
    is_block = tag in BLOCKS and not (display == "inline" and tag in ("div", "p"))
    return Element(
        tag,
        attributes,
        parent,
        _look(tag, attributes, style, coloured(around, tag, attributes, style)),
        is_block or display in ("block", "list-item"),
        spacing.startswith(("pre", "break")) if spacing else parent.is_preformatted,
        "flex" in display or "grid" in display,
    )


def _look(tag: str, attributes: dict[str, str], style: Style, look: Look) -> Look:
    if tag == "del" or "line-through" in style.get("text-decoration", ""):
        look = look._replace(is_struck=True)
    if tag == "a" and not attributes.get("href", "#").startswith("#"):
        look = look._replace(is_link=True)
    if tag == "sup" or (style and tag not in BLOCKS and _is_lifted(style)):
        look = look._replace(is_raised=True)
    if font := style.get("font-family") or attributes.get("face"):
        look = look._replace(font=font.split(",")[0].strip("\"' "))
    if weight := style.get("font-weight"):
        look = look._replace(is_bold=weight.startswith(("bold", "6", "7", "8", "9")))
    # A child can undo these two, so they belong to the look and do not remove the element.
    if visibility := style.get("visibility"):
        look = look._replace(is_hidden=visibility in ("hidden", "collapse"))
    if size := style.get("font-size"):
        look = look._replace(is_deleted=pixels(size) == 0)
    return look


def _is_lifted(style: Style) -> bool:
    alignment = style.get("vertical-align", "")
    is_moved_up = style.get("position") == "relative" and (pixels(style.get("top", "")) or 0) <= -4
    is_small = "font-size" in style
    return alignment == "super" or (
        is_small
        and (is_moved_up or alignment in ("top", "text-top") or (pixels(alignment) or 0) > 2)
    )

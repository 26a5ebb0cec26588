"""The colours of text and of what is behind it, as RRGGBB, or "" where one is not known."""

import re
from typing import TYPE_CHECKING

from tinycss2.color3 import RGBA, parse_color

from engine.ingest.markup.css import Style
from engine.ingest.markup.flow import Look

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

CLEAR = ("", "auto", "none", "transparent", "inherit", "initial")
HEX = re.compile("[0-9a-fA-F]{6}")
# With any of these, text may stand on a picture or be drawn by more than its colour.
DRAWN = ("background-image", "text-shadow", "-webkit-text-stroke", "mix-blend-mode")


def colour(written: str, behind: str = "") -> str:
    """A colour as CSS or an office file writes it. A clear one shows what is `behind` it."""
    if written in CLEAR:
        return behind
    parsed = parse_color(f"#{written}" if HEX.fullmatch(written) else written)
    if not isinstance(parsed, RGBA) or parsed.alpha < 1:
        return ""
    return "".join(f"{round(255 * min(1, max(0, part))):02X}" for part in parsed[:3])


def holds_its_colours(page: "LexborHTMLParser") -> bool:
    """Whether no other file, and no choice of a dark scheme, may colour the page's elements."""
    if page.css_first("link[rel~=stylesheet], script[src], meta[name=color-scheme]"):
        return False
    return not any(re.search("@import|color-scheme", sheet.text()) for sheet in page.css("style"))


def coloured(look: Look, tag: str, attributes: dict[str, str], style: Style) -> Look:
    """The look of an HTML element, inside one that has `look`."""
    ink = style.get("color") or (attributes.get("color", "") if tag == "font" else "")
    paper = style.get("background") or attributes.get("bgcolor", "")
    is_unknown = (
        style.get("position", "static") != "static"
        or "background" in attributes
        or any(style.get(name, "none") != "none" for name in DRAWN)
    )
    return look._replace(
        ink=colour(ink, "" if tag in ("a", "button") else look.ink),
        paper="" if is_unknown else colour(paper, look.paper),
    )

"""What a Word file's styles and lists say of a paragraph or a run."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from engine.ingest.markup.colours import colour
from engine.ingest.markup.flow import BLACK, PLAIN, Look
from engine.ingest.markup.symbols import bullet_box
from engine.ingest.markup.xml_parts import attribute, whole_number

SWITCHES = {
    "strike": "is_struck",
    "dstrike": "is_double_struck",
    "vanish": "is_hidden",
    "del": "is_deleted",
    "moveFrom": "is_deleted",
    "b": "is_bold",
}
# In half points. Less than this only evens out a line.
RAISED_POSITION = 4
BODY_LEVEL, DEEPEST_STYLE = 9, 20


class ParagraphStyle(NamedTuple):
    """A paragraph's style, its outline level from 1, and the box that it has for a bullet."""

    name: str
    level: int
    is_listed: bool
    box: str
    look: Look


def is_on(switch: Element | None) -> bool:
    """Whether a switch is there, and not set to off."""
    return switch is not None and switch.get("val") not in ("0", "false", "off")


def shade(shading: Element | None, behind: str) -> str:
    """The colour behind shaded text. That of a pattern is not known."""
    if shading is None:
        return behind
    is_plain = shading.get("val", "clear") in ("clear", "nil")
    return colour(shading.get("fill", ""), behind) if is_plain else ""


class WordStyles:
    """The styles and lists of one file."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in styles.iter("style")}
        usual = (s for s in self._styles.values() if s.get("default") in ("1", "true"))
        self._usual = next(
            (s.get("styleId", "") for s in usual if s.get("type") == "paragraph"), ""
        )
        self._chains: dict[str, list[Element]] = {}
        shapes = {shape.get("abstractNumId"): shape for shape in numbering.iter("abstractNum")}
        self._boxes = {
            (used.get("numId"), level.get("ilvl")): bullet_box(
                attribute(level, "lvlText"), attribute(level, "rPr/rFonts", "ascii")
            )
            for used in numbering.iter("num")
            for level in shapes.get(attribute(used, "abstractNumId"), used).iter("lvl")
        }

    def paragraph(self, paragraph: Element, paper: str) -> ParagraphStyle:
        """The style of a paragraph, with what it sets for itself. `paper` is the colour behind."""
        chain = self._chain(attribute(paragraph, "pPr/pStyle") or self._usual)
        for holder in (*chain, paragraph):
            paper = shade(holder.find("pPr/shd"), paper)
        look = PLAIN._replace(paper=paper)
        settings = {"outlineLvl": str(BODY_LEVEL), "numId": "0", "ilvl": "0"}
        for style in chain:
            look = _changed(look, style.find("rPr"))
        for holder in (*chain, paragraph):
            if (properties := holder.find("pPr")) is not None:
                for setting in (*properties, *properties.iterfind("numPr/*")):
                    settings[setting.tag] = setting.get("val", "")
        level = whole_number(settings["outlineLvl"])
        return ParagraphStyle(
            attribute(chain[-1], "name") if chain else attribute(paragraph, "pPr/pStyle"),
            level + 1 if level < BODY_LEVEL else 0,
            settings["numId"] != "0",
            self._boxes.get((settings["numId"], settings["ilvl"]), ""),
            look,
        )

    def look(self, properties: Element | None, look: Look) -> Look:
        """The look of a run with these properties, in a paragraph that has `look`."""
        if properties is None:
            return look
        for style in self._chain(attribute(properties, "rStyle")):
            look = _changed(look, style.find("rPr"))
        return _changed(look, properties)

    def _chain(self, name: str) -> list[Element]:
        """A style, after those that it is based on."""
        if name not in self._chains:
            chain, base = list[Element](), name
            while base in self._styles and len(chain) < DEEPEST_STYLE:
                chain.insert(0, self._styles[base])
                base = attribute(chain[0], "basedOn")
            self._chains[name] = chain
        return self._chains[name]


def _changed(look: Look, properties: Element | None) -> Look:
    changes: dict[str, Any] = {}
    for setting in properties if properties is not None else ():
        if setting.tag in SWITCHES:
            changes[SWITCHES[setting.tag]] = is_on(setting)
        elif setting.tag == "color":
            changes["ink"] = colour(setting.get("val", ""))
        elif setting.tag == "shd":
            changes.setdefault("paper", shade(setting, look.paper))
        elif setting.tag == "highlight" and setting.get("val") != "none":
            changes["paper"] = colour(setting.get("val", ""))
            changes.setdefault("ink", look.ink or BLACK)
        elif setting.tag == "vertAlign":
            changes["is_raised"] = changes.get("is_raised") or setting.get("val") == "superscript"
        elif setting.tag == "position" and whole_number(setting.get("val")) >= RAISED_POSITION:
            changes["is_raised"] = True
        elif setting.tag == "rFonts" and (
            font := setting.get("ascii") or setting.get("asciiTheme")
        ):
            changes["font"] = font
    return look._replace(**changes) if changes else look

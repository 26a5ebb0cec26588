"""What an OpenDocument file's styles and form controls show."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from engine.ingest.markup.colours import CLEAR, colour
from engine.ingest.markup.flow import Look
from engine.ingest.markup.symbols import box, bullet_box
from engine.ingest.markup.xml_parts import attribute, whole_number

DEEPEST_STYLE = 20


class TextStyle(NamedTuple):
    """A style's name as its user knows it, its level in the outline, and what it sets."""

    name: str
    level: int
    changes: dict[str, Any]

    def applied(self, look: Look) -> Look:
        """The look of text in this style, inside text that has `look`."""
        return look._replace(**self.changes) if self.changes else look


class OdtStyles:
    """The styles of one file: the named ones, and those made for single paragraphs and runs."""

    def __init__(self, named: Element, content: Element) -> None:
        made = content.findall("automatic-styles/style")
        self._made = {style.get("name") for style in made}
        self._styles = {
            (style.get("family"), style.get("name")): style
            for style in (*named.iterfind("styles/style"), *made)
        }
        self._fonts = {
            font.get("name"): font.get("font-family", "").split(",")[0].strip("'\"")
            for root in (named, content)
            for font in root.iterfind("font-face-decls/font-face")
        }
        self._lists = {s.get("name"): s for r in (named, content) for s in r.iter("list-style")}
        self._known: dict[tuple[str, str], TextStyle] = {}

    def of(self, element: Element, family: str) -> TextStyle:
        """The style of a paragraph or a span."""
        name = element.get("style-name", "")
        if (family, name) not in self._known:
            self._known[family, name] = self._resolved(family, name)
        return self._known[family, name]

    def bullet(self, list_style: str, depth: int) -> str:
        """The box that a list has for its bullet at a depth, if it has one."""
        style = self._lists.get(list_style, Element(""))
        if (level := style.find(f"list-level-style-bullet[@level='{depth}']")) is None:
            return ""
        font = attribute(level, "text-properties", "font-name")
        font = self._fonts.get(font) or attribute(level, "text-properties", "font-family")
        return bullet_box(level.get("bullet-char", ""), font)

    def _resolved(self, family: str, name: str) -> TextStyle:
        chain = list[Element]()
        while (family, name) in self._styles and len(chain) < DEEPEST_STYLE:
            chain.insert(0, self._styles[family, name])
            name = chain[0].get("parent-style-name", "")
        settings, shown_name, level = dict[str, str](), name, 0
        for style in chain:
            for properties in style:
                if properties.tag == "text-properties":
                    settings |= properties.attrib
                fill = properties.get("fill-color") if properties.get("fill") != "none" else ""
                if (paper := properties.get("background-color", fill or "")) not in CLEAR:
                    settings["paper"] = paper
            if style.get("name") not in self._made:
                shown_name = style.get("name", "")
            level = whole_number(style.get("default-outline-level", str(level)))
        return TextStyle(shown_name.replace("_20_", " "), level, self._changes(settings))

    def _changes(self, settings: dict[str, str]) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        if line := settings.get("text-line-through-style", settings.get("text-line-through-type")):
            changes["is_struck"] = line != "none"
        if ink := settings.get("color"):
            changes["ink"] = "" if settings.get("use-window-font-color") == "true" else colour(ink)
        if paper := settings.get("paper"):
            changes["paper"] = colour(paper)
        if display := settings.get("display"):
            changes["is_hidden"] = display == "none"
        if position := settings.get("text-position", "").partition(" ")[0].rstrip("%"):
            changes["is_raised"] = position == "super" or whole_number(position.split(".")[0]) > 10
        if weight := settings.get("font-weight"):
            changes["is_bold"] = weight == "bold" or whole_number(weight) >= 600
        if font := self._fonts.get(settings.get("font-name")) or settings.get("font-family"):
            changes["font"] = font.strip("'\"")
        return changes


def control_text(control: Element) -> str:
    """What a control of a form shows."""
    if control.tag in ("checkbox", "radio"):
        state = control.get("current-state", control.get("current-selected", "unchecked"))
        return box(state in ("checked", "true")) + control.get("label", "") + " "
    chosen = (o for o in control.iter("option") if o.get("current-selected") == "true")
    value = ", ".join(option.get("label", "") for option in chosen)
    value = control.get("label", "") if control.tag == "fixed-text" else value
    return "" if control.tag == "password" else f" {control.get('current-value', value)} "


def field_text(mark: Element) -> str:
    """What a tick box or a list that came from a Word form shows."""
    settings = [(param.get("name"), param.get("value", "")) for param in mark.iter("param")]
    if mark.get("type", "").endswith("FORMCHECKBOX"):
        return box(("Checkbox_Checked", "true") in settings)
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    chosen = whole_number(dict(settings).get("Dropdown_Selected"))
    return entries[chosen] if 0 <= chosen < len(entries) else ""

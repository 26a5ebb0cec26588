"""Writes each control of a page's forms as the text that it shows, beside its label."""

from engine.ingest.markup.html_tree import Element
from engine.ingest.markup.symbols import box

FIELD = "form field"
BOX_TYPES = ("checkbox", "radio")
UNREAD_TYPES = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")


def fill_in_forms(body: Element) -> None:
    """Turns each control into an element with the tag `FIELD`, which holds its text."""
    labels, wrapping, controls = dict[str, Element](), dict[Element, Element](), list[Element]()
    for element in body.walk():
        if element.tag == "label" and element.get("for"):
            labels.setdefault(element.get("for"), element)
        if (
            element.parent
            and (label := wrapping.get(element.parent, element.parent)).tag == "label"
        ):
            wrapping[element] = label
        if element.tag in ("input", "select", "textarea") or element.get("role") in BOX_TYPES:
            controls.append(element)
    for control in controls:
        own = wrapping.get(control) or labels.get(control.get("id"))
        if _is_box(control):
            _write_box(control, own)
        else:
            _write_value(control, own, is_wrapped=control in wrapping)


def _is_box(control: Element) -> bool:
    return control.get("type").lower() in BOX_TYPES or control.get("role") in BOX_TYPES


def _write_box(control: Element, label: Element | None) -> None:
    mark = box("checked" in control.attributes or control.get("aria-checked") == "true")
    if label:
        if words := label.text():
            _write(label, f"{mark}{words} ")
        elif not control.look.is_void and control.parent and control.parent.tag in ("td", "label"):
            _write(label, mark)
    elif not control.look.is_void:
        # A label that is not tied to its box follows it as text, and then this one is a repeat.
        siblings = control.parent.children if control.parent else []
        is_alone = len(siblings) == 1 and control.parent and control.parent.tag != "td"
        _write(control, mark + (control.text() or (control.get("aria-label") if is_alone else "")))


def _write_value(control: Element, label: Element | None, is_wrapped: bool) -> None:
    if control.tag == "select":
        chosen = (option for option in control.walk() if "selected" in option.attributes)
        value = ", ".join(option.text() for option in chosen)
    elif control.tag == "textarea":
        value = control.text()
    else:
        value = "" if control.get("type").lower() in UNREAD_TYPES else control.get("value")
    control.children = []
    if not value or control.look.is_void:
        return
    name = control.get("aria-label")
    if label and not is_wrapped and _cell_of(label) is _cell_of(control):
        name, label.children = label.text(), []
    elif label:
        name = ""
    colon = ":" if name[-1:].isalnum() else ""
    _write(control, f" {name}{colon} {value} ")
    control.is_block = bool(name)


def _cell_of(element: Element) -> Element | None:
    return next((outer for outer in element.ancestors() if outer.tag in ("td", "th")), None)


def _write(element: Element, text: str) -> None:
    element.tag, element.children = FIELD, [text]

"""Writes each control of a page's forms as the text that it shows, beside its label."""

import re
from collections import Counter

from engine.ingest.markup.html_tree import Element
from engine.ingest.markup.symbols import box
from engine.language.answers import PICTURED_ANSWER
from engine.language.layout_words import PICTURED_BOX

FIELD = "form field"
SEARCH = re.compile(r"(?<![a-z])search| q$", re.I)
BOX_TYPES = ("checkbox", "radio")
UNREAD_TYPES = ("hidden", "password", "submit", "reset", "button", "image", "file")


def fill_in_forms(body: Element) -> None:
    """Turns each control into an element with the tag `FIELD`, which holds its text."""
    labels, wrapping, controls = dict[str, Element](), dict[Element, Element](), list[Element]()
    cells: dict[Element | None, Element | None] = {}
    for element in body.walk():
        cells[element] = element if element.tag in ("td", "th") else cells.get(element.parent)
        if element.tag == "label" and element.get("for"):
            labels.setdefault(element.get("for"), element)
        if (
            element.parent
            and (outer := wrapping.get(element.parent, element.parent)).tag == "label"
        ):
            wrapping[element] = outer
        if element.tag in ("input", "select", "textarea") or element.get("role") in BOX_TYPES:
            controls.append(element)
        elif element.tag == "img" and (pictured := PICTURED_BOX.fullmatch(element.get("alt"))):
            _write(element, box(not pictured["empty"]))
        elif element.tag == "img" and cells[element]:
            _write_answer(element)
    owners = [wrapping.get(control) or labels.get(control.get("id")) for control in controls]
    counts = Counter(
        label for control, label in zip(controls, owners, strict=True) if _is_box(control)
    )
    for control, label in zip(controls, owners, strict=True):
        # A label around several boxes is a line of text with the boxes in it.
        own = label if counts[label] < 2 else None
        if _is_box(control):
            _write_box(control, own)
        else:
            # A label around its control, or in another cell, is read where it stands.
            is_in_place = control in wrapping or cells.get(own) is not cells[control]
            _write_value(control, own, is_in_place)


def _write_answer(picture: Element) -> None:
    """A table may show its answers as pictures of ticks and crosses."""
    if answer := PICTURED_ANSWER.fullmatch(picture.get("alt").strip()):
        _write(picture, "Yes " if answer["yes"] else "No ")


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


def _write_value(control: Element, label: Element | None, is_in_place: bool) -> None:
    if control.tag == "select":
        chosen = (option for option in control.walk() if "selected" in option.attributes)
        value = ", ".join(option.text() for option in chosen)
    elif control.tag == "textarea":
        value = control.text()
    else:
        value = "" if control.get("type").lower() in UNREAD_TYPES else control.get("value")
    control.children = []
    is_search = bool(SEARCH.search(" ".join(map(control.get, ("type", "id", "name")))))
    if label and is_search:
        label.children = []
    if is_search or not value or control.look.is_void:
        return
    name = control.get("aria-label")
    if label and not is_in_place:
        name, label.children = label.text(), []
    elif label:
        name = ""
    colon = ":" if name[-1:].isalnum() else ""
    _write(control, f" {name}{colon} {value} ")
    control.is_block = bool(name)


def _write(element: Element, text: str) -> None:
    element.tag, element.children = FIELD, [text]

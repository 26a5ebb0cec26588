"""Reads what was added to a page that is locked: form values, typed notes and strike-outs."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from pypdfium2 import PdfPage, raw

from engine.ingest.pdf.drawings import display_matrix
from engine.ingest.pdf.geometry import Rect, around_points
from engine.ingest.pdf.page import TICKED, UNTICKED

UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


class Field(NamedTuple):
    """A form field's place on the displayed page, and the value that it shows."""

    box: Rect
    value: str


def read_annotations(page: PdfPage) -> tuple[list[Field], list[Rect]]:
    """A page's fields that show a value, and the areas that a reviewer struck out."""
    fields, struck = list[Field](), list[Rect]()
    matrix, form = display_matrix(page), page.pdf.formenv
    for annotation in _annotations(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
        box = Rect(*matrix.on_rect(rect.left, rect.bottom, rect.right, rect.top))
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            areas = [
                around_points(matrix.on_point(*corner) for corner in corners)
                for corners in _marked_lines(annotation)
            ]
            struck += areas or [box]
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            fields.append(Field(box, _entry(annotation, b"Contents")))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            value = _value(form.raw, annotation) if form else _loose_value(annotation)
            fields.append(Field(box, value))
    return [field for field in fields if field.value and field.box.area], struck


def _annotations(page: PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            if not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN:
                yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _marked_lines(annotation: Any) -> Iterator[list[tuple[float, float]]]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        yield [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind == raw.FPDF_FORMFIELD_UNKNOWN:
        return _loose_value(widget)
    if kind in TICK_BOXES:
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    value = _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))
    if kind in CHOICES:
        # The value may be a code, where a person sees the option's label.
        labels = [
            _string(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, option))
            for option in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, option)
        ]
        return ", ".join(labels) or value
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    return value if kind == raw.FPDF_FORMFIELD_TEXTFIELD and not is_secret else ""


def _loose_value(widget: Any) -> str:
    """Merging or splitting files often keeps the widgets, and loses the form that lists them."""
    if state := _entry(widget, b"AS"):
        return UNTICKED if state == "Off" else TICKED
    return _entry(widget, b"V")


def _entry(annotation: Any, key: bytes) -> str:
    return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, key))


def _string(read: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(read(None, 0))
    read(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "replace").replace("\0", "").split())

"""Reads the lines, rectangles, curves and pictures of a page that is locked."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pypdfium2 import PdfMatrix, PdfPage, raw

from engine.ingest.pdf.geometry import Rect, around, around_points, clustered, merged
from engine.ingest.pdf.page import Drawings, Shape

Point = tuple[float, float]
# In points: the thickest ruled line, and the sides of a tick box.
THICKEST, SMALLEST_BOX, LARGEST_BOX = 3.2, 5.5, 22
MOST_SEGMENTS, DEEPEST_FORM = 5000, 15


def display_matrix(page: PdfPage) -> PdfMatrix:
    """Takes the file's coordinates to points from the top left of the page as it is displayed."""
    left, bottom, right, top = page.get_bbox()
    by_rotation = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }
    return PdfMatrix(*by_rotation[page.get_rotation()])


def read_drawings(page: PdfPage) -> tuple[Drawings, dict[int, int]]:
    """A page's drawings, and the turn in which each text object is drawn, by its address."""
    drawings, text_order = Drawings(), dict[int, int]()
    count = raw.FPDFPage_CountObjects(page.raw)
    handles = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for order, (handle, kind, matrix) in enumerate(_objects(handles, display_matrix(page))):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            text_order[ctypes.addressof(handle.contents)] = order
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = Rect(*_own(handle, matrix).on_rect(0, 0, 1, 1))
            drawings.pictures.append(_shape(box, order))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(drawings, handle, _own(handle, matrix), order)
    return drawings, text_order


def turned(drawings: Drawings, angle: float) -> Drawings:
    """The drawings as a reader of text at this angle sees them, with touching rules made one."""
    angle = round(angle / 90) * 90
    rules = [rule.rotated(angle) for rule in (*drawings.horizontals, *drawings.verticals)]
    level = clustered((r for r in rules if r.width > r.height), lambda rule: rule.top, 0.8)
    upright = clustered((r for r in rules if r.width < r.height), lambda rule: rule.left, 0.8)
    horizontals = [
        Rect(left, group[0].top, right, group[0].top)
        for group in level
        for left, right in merged(((rule.left, rule.right) for rule in group), 1.6)
    ]
    verticals = [
        Rect(group[0].left, top, group[0].left, bottom)
        for group in upright
        for top, bottom in merged(((rule.top, rule.bottom) for rule in group), 1.6)
    ]
    fills, curves = (
        [_shape(shape.rotated(angle), shape.order) for shape in shapes]
        for shapes in (drawings.fills, drawings.curves)
    )
    return Drawings(horizontals, verticals, fills, curves)


def _shape(rect: Rect, order: int) -> Shape:
    return Shape(rect.left, rect.top, rect.right, rect.bottom, order)


def _objects(
    handles: Iterator[Any], matrix: PdfMatrix, depth: int = 0
) -> Iterator[tuple[Any, int, PdfMatrix]]:
    """Each object in the order of drawing, with its kind and the matrix of the form around it."""
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            inner = (raw.FPDFFormObj_GetObject(handle, index) for index in range(count))
            yield from _objects(inner, _own(handle, matrix), depth + 1)
        else:
            yield handle, kind, matrix


def _own(handle: Any, outer: PdfMatrix) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
    return PdfMatrix.from_raw(matrix).multiply(outer)


def _outlines(handle: Any, matrix: PdfMatrix) -> list[list[Point]]:
    """The points of each part of a path. A curve's control points stand for it."""
    outlines: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(MOST_SEGMENTS, raw.FPDFPath_CountSegments(handle))):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return [outline for outline in outlines if len(outline) > 1]


def _add_path(drawings: Drawings, handle: Any, matrix: PdfMatrix, order: int) -> None:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(handle, fill, stroke)
    outlines = _outlines(handle, matrix)
    for outline in outlines:
        box = around_points(outline)
        sides = [around_points(pair) for pair in pairwise(outline)]
        straight = [side for side in sides if min(side.width, side.height) < 0.6]
        if 2 < box.width < SMALLEST_BOX and abs(box.width - box.height) < 0.3 and len(sides) > 6:
            drawings.dots.append(_shape(box, order))
        elif min(box.width, box.height) <= THICKEST:
            _add_rule(drawings, box)
        elif SMALLEST_BOX <= box.width <= LARGEST_BOX and abs(box.width - box.height) < 1:
            drawings.squares.append(_shape(box, order))
            if stroke.value and len(straight) == len(sides):
                for side in straight:
                    _add_rule(drawings, side)
        elif _length(straight) < 0.8 * _length(sides):
            drawings.curves.append(_shape(box, order))
        elif stroke.value or _is_frame(box, outlines):
            for side in straight:
                _add_rule(drawings, side)
        if fill.value and len(straight) == len(sides) and min(box.width, box.height) > THICKEST:
            drawings.fills.append(_shape(box, order))


def _is_frame(box: Rect, outlines: list[list[Point]]) -> bool:
    """A border may be drawn as the space between two outlines, one just inside the other."""
    if len(outlines) != 2:
        return False
    first, second = map(around_points, outlines)
    return around([first, second]).width - min(first.width, second.width) < 2 * THICKEST and all(
        abs(other.height - box.height) < 2 * THICKEST and box.holds(other)
        for other in (first, second)
    )


def _length(sides: list[Rect]) -> float:
    return sum(max(side.width, side.height) for side in sides)


def _add_rule(drawings: Drawings, box: Rect) -> None:
    if box.width > max(box.height, 1):
        drawings.horizontals.append(Rect(box.left, box.middle, box.right, box.middle))
    elif box.height > max(box.width, 1):
        drawings.verticals.append(Rect(box.centre, box.top, box.centre, box.bottom))

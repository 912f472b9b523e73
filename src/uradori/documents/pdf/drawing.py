"""What a page paints, in order: text, pictures, filled shapes and rules."""

from collections.abc import Iterator, Sequence
from ctypes import addressof, c_float, c_int, c_uint, c_ulong
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.shapes import Rect

_THICKEST_RULE = 3.0  # points
_MOST_SEGMENTS = 2000  # a longer path is a map or a plot
_DEEPEST_FORM = 12


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int


class Text(NamedTuple):
    handle: Any
    order: int
    masked: bool  # a clipping path or an optional layer may keep it from showing


class Paint(NamedTuple):
    box: Rect
    order: int
    colour: Colour | None  # None for a picture or a gradient


@dataclass(frozen=True)
class Drawing:
    texts: dict[int, Text] = field(default_factory=dict)  # by address
    paints: list[Paint] = field(default_factory=list)
    pictures: list[Rect] = field(default_factory=list)
    rules: list[Rect] = field(default_factory=list)  # each has no height, or no width


def drawing_of(sheet: Sheet) -> Drawing:
    drawing = Drawing()
    handles = (raw.FPDFPage_GetObject(sheet.page, index) for index in range(raw.FPDFPage_CountObjects(sheet.page)))
    for order, (handle, kind, matrix, masked) in enumerate(_walk(handles, pdfium.PdfMatrix(), False, 0)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            drawing.texts[addressof(handle.contents)] = Text(handle, order, masked or _is_masked(handle))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(drawing, sheet, handle, matrix, order)
        else:
            _add_picture(drawing, sheet.rect(*matrix.on_rect(*_bounds(handle))), order, kind)
    return drawing


def _add_picture(drawing: Drawing, box: Rect, order: int, kind: int) -> None:
    if min(box.width, box.height) <= _THICKEST_RULE:  # dvips draws every rule as a picture
        drawing.rules.extend(filter(None, [_rule([box[:2], box[2:]], _THICKEST_RULE)]))
        return
    drawing.paints.append(Paint(box, order, None))
    if kind == raw.FPDF_PAGEOBJ_IMAGE:
        drawing.pictures.append(box)


def _walk(
    handles: Iterator[Any], matrix: pdfium.PdfMatrix, masked: bool, depth: int
) -> Iterator[tuple[Any, int, pdfium.PdfMatrix, bool]]:
    for handle in handles:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield handle, kind, matrix, masked
        elif depth < _DEEPEST_FORM:
            inner = (raw.FPDFFormObj_GetObject(handle, i) for i in range(raw.FPDFFormObj_CountObjects(handle)))
            # A form has a box, a transparency and perhaps a layer of its own.
            yield from _walk(inner, _matrix(handle).multiply(matrix), True, depth + 1)


def _is_masked(handle: Any) -> bool:
    return any(_is_layer(handle, index) for index in range(raw.FPDFPageObj_CountMarks(handle))) or _is_clipped(handle)


def _is_layer(handle: Any, index: int) -> bool:
    name, length = (raw.FPDF_WCHAR * 4)(), c_ulong()
    raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, index), name, 8, length)
    return bytes(name).startswith("OC\0".encode("utf-16-le"))


def _is_clipped(handle: Any) -> bool:
    clip = raw.FPDFPageObj_GetClipPath(handle)
    return not all(_encloses(clip, path, _bounds(handle)) for path in range(raw.FPDFClipPath_CountPaths(clip)))


def _encloses(clip: Any, path: int, bounds: Sequence[float]) -> bool:
    """Whether a clipping path is a rectangle around an object."""
    count = raw.FPDFClipPath_CountPathSegments(clip, path)
    if not 4 <= count <= 5:
        return False
    xs, ys = map(
        set, zip(*(_point(raw.FPDFClipPath_GetPathSegment(clip, path, at)) for at in range(count)), strict=True)
    )
    left, bottom, right, top = bounds
    return len(xs) == len(ys) == 2 and min(xs) <= left <= right <= max(xs) and min(ys) <= bottom <= top <= max(ys)


def _point(segment: Any) -> tuple[float, float]:
    x, y = c_float(), c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def fill_colour(handle: Any) -> Colour | None:
    parts = c_uint(), c_uint(), c_uint(), c_uint()
    return Colour(*(part.value for part in parts)) if raw.FPDFPageObj_GetFillColor(handle, *parts) else None


def _bounds(handle: Any) -> list[float]:
    sides = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, *sides)
    return [side.value for side in sides]


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _add_path(drawing: Drawing, sheet: Sheet, handle: Any, matrix: pdfium.PdfMatrix, order: int) -> None:
    filled, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    box = sheet.rect(*matrix.on_rect(*_bounds(handle)))
    if min(box.width, box.height) > _THICKEST_RULE:
        if filled.value:
            drawing.paints.append(Paint(box, order, fill_colour(handle)))
        elif _stroke_width(handle) > _THICKEST_RULE:  # a marker pen
            drawing.paints.append(Paint(box, order, None))
    if raw.FPDFPath_CountSegments(handle) > _MOST_SEGMENTS:
        return
    for points in _subpaths(sheet, handle, _matrix(handle).multiply(matrix)):
        if stroked.value:
            drawing.rules.extend(rule for ends in pairwise(points) if (rule := _rule(ends, thickest=0.5)))
        elif filled.value and (rule := _rule(points, _THICKEST_RULE)):
            drawing.rules.append(rule)


def _stroke_width(handle: Any) -> float:
    width = c_float()
    raw.FPDFPageObj_GetStrokeWidth(handle, width)
    return width.value


def _subpaths(sheet: Sheet, handle: Any, matrix: pdfium.PdfMatrix) -> list[list[tuple[float, float]]]:
    """The runs of straight segments."""
    subpaths: list[list[tuple[float, float]]] = []
    for index in range(raw.FPDFPath_CountSegments(handle)):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        on_page = matrix.on_point(*_point(segment))
        point = sheet.rect(*on_page, *on_page)[:2]
        if not subpaths or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            subpaths.append([])
        subpaths[-1].append(point)
    return subpaths


def _rule(points: Sequence[tuple[float, float]], thickest: float) -> Rect | None:
    xs, ys = zip(*points, strict=True)
    box = Rect(min(xs), min(ys), max(xs), max(ys))
    if box.height <= thickest and box.width > box.height:
        return Rect(box.left, box.y, box.right, box.y)
    if box.width <= thickest and box.height > box.width:
        return Rect(box.x, box.top, box.x, box.bottom)
    return None

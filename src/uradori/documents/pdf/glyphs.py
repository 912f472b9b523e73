"""Where each piece of a page's text is drawn."""

import re
from collections.abc import Iterator, Sequence
from ctypes import addressof
from typing import NamedTuple

import pypdfium2.raw as raw

from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.lines import ADDED
from uradori.documents.pdf.shapes import Rect

_PIECE = re.compile(r"[A-Za-z]+|\S")


class Glyph(NamedTuple):
    """One character, or a run of Latin letters drawn together, which costs only its first and last boxes."""

    start: int  # in the document's text
    text: str
    on_sheet: int  # the index of its first character
    box: Rect  # one em high, whatever its font claims
    baseline: float
    size: float
    upright: bool
    drawn_by: int  # the address of its text object

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class _Style(NamedTuple):
    baseline: float
    size: float
    upright: bool


def glyphs_of(sheet: Sheet, text: str, offset: int, indices: Sequence[int]) -> list[Glyph]:
    """`text` is the page's, and starts at `offset` in the document's."""
    styles: dict[int, _Style] = {}
    glyphs = []
    for start, end, drawn_by, box in _pieces(sheet, text, indices):
        index = indices[start]
        if drawn_by not in styles:
            styles[drawn_by] = _Style(sheet.baseline(index), sheet.size(index), sheet.turn_of(index) == sheet.turn)
        baseline, size, upright = styles[drawn_by]
        if not 0.4 * box.height < size < 2.5 * box.height and _is_bitmap_font(sheet, index, size, box):
            size = max(box.height, box.width / (end - start) * 2)
        if upright and box.top - size < baseline < box.bottom + size:
            box = Rect(box.left, baseline - 0.8 * size, box.right, baseline + 0.2 * size)
        glyphs.append(Glyph(offset + start, text[start:end], index, box, baseline, size, upright, drawn_by))
    return glyphs


def _is_bitmap_font(sheet: Sheet, index: int, size: float, box: Rect) -> bool:
    """A Type 3 font has a scale of its own, so the size that it is set at says nothing."""
    return box.height > size and not sheet.font(index)


def _pieces(sheet: Sheet, text: str, indices: Sequence[int]) -> Iterator[tuple[int, int, int, Rect]]:
    for piece in _PIECE.finditer(text):
        start, end = piece.span()
        first, last = indices[start], indices[end - 1]
        if end - start > 1 and ADDED not in (first, last) and (drawn_by := _object(sheet, first)):
            head, tail = sheet.box(first), sheet.box(last)
            if drawn_by == _object(sheet, last) and 0 <= tail.left - head.left < (end - start) * head.height:
                yield start, end, drawn_by, Rect(head.left, head.top, tail.right, head.bottom)
                continue
        for at in range(start, end):
            if indices[at] != ADDED:
                yield at, at + 1, _object(sheet, indices[at]), sheet.box(indices[at])


def _object(sheet: Sheet, index: int) -> int:
    handle = raw.FPDFText_GetTextObject(sheet.handle, index)
    return addressof(handle.contents) if handle else 0

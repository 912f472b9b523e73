"""Where each piece of a page's text is drawn."""

import re
from collections.abc import Iterator, Sequence
from ctypes import addressof
from itertools import groupby
from typing import NamedTuple

import pypdfium2.raw as raw

from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.lines import ADDED
from uradori.documents.pdf.shapes import Rect

_LETTERS_OR_ONE = re.compile(r"[A-Za-z]+|\S")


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


class _Piece(NamedTuple):
    start: int  # in the page's text
    end: int
    drawn_by: int
    box: Rect


def glyphs_of(sheet: Sheet, text: str, offset: int, indices: Sequence[int]) -> list[Glyph]:
    """`text` is the page's, and starts at `offset` in the document's."""
    glyphs: list[Glyph] = []
    for drawn_by, run in groupby(_pieces(sheet, text, indices), key=lambda piece: piece.drawn_by):
        pieces = list(run)
        first = indices[pieces[0].start]
        baseline, upright = sheet.baseline(first), sheet.turn_of(first) == sheet.turn
        size = _size(sheet, first, pieces, text, glyphs[-1].size if glyphs else 0)
        for start, end, _, box in pieces:
            if upright and box.top - size < baseline < box.bottom + size:
                box = Rect(box.left, baseline - 0.8 * size, box.right, baseline + 0.2 * size)
            glyphs.append(
                Glyph(offset + start, text[start:end], indices[start], box, baseline, size, upright, drawn_by)
            )
    return glyphs


def _size(sheet: Sheet, first: int, pieces: Sequence[_Piece], text: str, size_before: float) -> float:
    """A Type 3 font, which has no name, has a scale of its own: its size is judged by the width of its letters."""
    stated = sheet.size(first)
    if max(pieces[0].box.width, pieces[0].box.height) < 2 * stated or sheet.font(first):
        return stated
    letters = [piece for piece in pieces if text[piece.start].isalnum()]
    count = sum(piece.end - piece.start for piece in letters)
    seeming = 2 * sum(piece.box.width for piece in letters) / count if count else size_before
    return seeming if seeming > 3 * stated else stated


def _pieces(sheet: Sheet, text: str, indices: Sequence[int]) -> Iterator[_Piece]:
    for piece in _LETTERS_OR_ONE.finditer(text):
        start, end = piece.span()
        first, last = indices[start], indices[end - 1]
        if end - start > 1 and ADDED not in (first, last) and (drawn_by := _object(sheet, first)):
            head, tail = sheet.box(first), sheet.box(last)
            if drawn_by == _object(sheet, last) and 0 <= tail.left - head.left < (end - start) * head.height:
                yield _Piece(start, end, drawn_by, Rect(head.left, head.top, tail.right, head.bottom))
                continue
        for at in range(start, end):
            if indices[at] != ADDED:
                yield _Piece(at, at + 1, _object(sheet, indices[at]), sheet.box(indices[at]))


def _object(sheet: Sheet, index: int) -> int:
    handle = raw.FPDFText_GetTextObject(sheet.handle, index)
    return addressof(handle.contents) if handle else 0

"""Text that a reader cannot see. Where that is in doubt, the page is drawn with the text and without it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby

import pypdfium2.raw as raw

from uradori.documents.model import Bar, Barred
from uradori.documents.pdf.drawing import Colour, Drawing, Text, fill_colour
from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.glyphs import Glyph
from uradori.documents.pdf.shapes import Rect, around

SMALLEST_SIZE = 2.0  # points

_INVISIBLE = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_PAPER = Colour(255, 255, 255, 255)
_CLEAR_CONTRAST = 90  # of 255, in any channel
_FAINTEST = 14
_LONGEST_SIDE = 1700  # pixels


def unseen(sheet: Sheet, drawing: Drawing, glyphs: Sequence[Glyph]) -> dict[int, Bar]:
    """Why each unseen glyph is barred, by its start."""
    by_object: defaultdict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        by_object[glyph.drawn_by].append(glyph)
    lost = [glyph for glyph in glyphs if not sheet.bounds.holds(glyph.box.x, glyph.box.y) or _is_tiny(glyph)]
    doubtful: list[Glyph] = []
    for address, drawn in by_object.items():
        if text := drawing.texts.get(address):
            if raw.FPDFTextObj_GetTextRenderMode(text.handle) in _INVISIBLE:
                lost += drawn
            elif not _surely_shows(text, around(glyph.box for glyph in drawn), drawing):
                doubtful += drawn
    if doubtful:
        lost += _leaving_no_mark(sheet, drawing, doubtful)
    scan = _scan(sheet, drawing)
    return {g.start: Bar.OCR if any(part.holds(g.box.x, g.box.y) for part in scan) else Bar.HIDDEN for g in lost}


def barred_spans(glyphs: Sequence[Glyph], reasons: dict[int, Bar]) -> tuple[Barred, ...]:
    runs = ((why, list(run)) for why, run in groupby(glyphs, key=lambda glyph: reasons.get(glyph.start)))
    return tuple(Barred(run[0].start, run[-1].end, why) for why, run in runs if why)


def _is_tiny(glyph: Glyph) -> bool:
    squeezed = glyph.upright and glyph.text.isalnum() and 0 < glyph.box.width < 0.1 * SMALLEST_SIZE * len(glyph.text)
    return glyph.size < SMALLEST_SIZE or squeezed


def _scan(sheet: Sheet, drawing: Drawing) -> list[Rect]:
    """The pictures, if they make up most of the page: a scanner may save it in strips."""
    page = sheet.bounds
    area = sum(max(0, page.shared_width(box)) * max(0, page.shared_height(box)) for box in drawing.pictures)
    return drawing.pictures if area > 0.6 * page.width * page.height else []


def _surely_shows(text: Text, box: Rect, drawing: Drawing) -> bool:
    ink = fill_colour(text.handle)
    if text.masked or ink is None or ink.alpha < 128 or not _stands_out(ink, _PAPER):
        return False
    return all(
        paint.order < text.order and paint.colour is not None and _stands_out(ink, paint.colour)
        for paint in drawing.paints
        if paint.box.top < box.bottom and box.top < paint.box.bottom and paint.box.shared_width(box) > 0
    )


def _stands_out(ink: Colour, ground: Colour) -> bool:
    return any(abs(one - other) > _CLEAR_CONTRAST for one, other in zip(ink[:3], ground[:3], strict=True))


def _leaving_no_mark(sheet: Sheet, drawing: Drawing, glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    """Other text is left out of both pictures, so that a correction typed over a covered figure does not count."""
    _show(drawing.texts.values(), shown=False)
    without = _Picture(sheet)
    for layer in _layers(drawing, glyphs):
        texts = [drawing.texts[address] for address in {glyph.drawn_by for glyph in layer}]
        _show(texts, shown=True)
        with_text = _Picture(sheet)
        _show(texts, shown=False)
        yield from (glyph for glyph in layer if not with_text.differs(without, glyph.box))


def _layers(drawing: Drawing, glyphs: Sequence[Glyph]) -> list[list[Glyph]]:
    """Text that is painted over is drawn apart from the rest, which may lie on top of it."""
    layers: defaultdict[bool, list[Glyph]] = defaultdict(list)
    for address, run in groupby(glyphs, key=lambda glyph: glyph.drawn_by):
        drawn, order = list(run), drawing.texts[address].order
        box = around(glyph.box for glyph in drawn)
        layers[any(paint.order > order and paint.box.meets(box, -1) for paint in drawing.paints)] += drawn
    return list(layers.values())


def _show(texts: Iterable[Text], shown: bool) -> None:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text.handle, shown)


class _Picture:
    def __init__(self, sheet: Sheet) -> None:
        self._page = sheet.bounds
        self._scale = _LONGEST_SIDE / max(self._page.width, self._page.height, 1)
        with closing(sheet.page.render(scale=self._scale, draw_annots=False)) as bitmap:
            self._pixels = bytes(bitmap.buffer)
            self._stride, self._channels = bitmap.stride, bitmap.n_channels

    def differs(self, other: "_Picture", box: Rect) -> bool:
        for row in self._rows(box):
            mine, theirs = self._pixels[row], other._pixels[row]
            if mine != theirs and any(abs(a - b) > _FAINTEST for a, b in zip(mine, theirs, strict=True)):
                return True
        return False

    def _rows(self, box: Rect) -> Iterator[slice]:
        """The pixels of a box, short of its sides, where its neighbours' ink may reach."""
        page, scale, inset = self._page, self._scale, 0.2 * min(box.width, box.height)
        left = max(0, math.floor((box.left + inset - page.left) * scale)) * self._channels
        right = min(self._stride, max(0, math.ceil((box.right - inset - page.left) * scale)) * self._channels)
        top, bottom = max(0, int((box.top - page.top) * scale)), int((min(box.bottom, page.bottom) - page.top) * scale)
        for y in range(top, bottom + 1):
            yield slice(y * self._stride + left, y * self._stride + right)

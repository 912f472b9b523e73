"""A page's lines. Each costs three boxes, whatever its length."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from uradori.documents.pdf.characters import LINE_END_HYPHEN, NOTHING
from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.shapes import Rect

ADDED = -1  # the index of a character that is in the text but not on the page

_LINE = re.compile(f"[^\r\n{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")


class Line(NamedTuple):
    text: str
    indices: Sequence[int]  # of each character of `text` on its sheet
    box: Rect  # as high as its ordinary letters
    vertical: bool = False


def lines_of(sheet: Sheet, characters: str) -> list[Line]:
    lines: list[Line] = []
    for text, indices in _stretches(characters):
        line = line_at(sheet, text, indices)
        if lines and _carries_on(lines[-1].box, line.box):
            lines[-1] = _joined(lines[-1], line)
        else:
            lines.append(line)
    return lines


def _stretches(characters: str) -> Iterator[tuple[str, Sequence[int]]]:
    for found in _LINE.finditer(characters):
        if text := found[0].strip():
            start = found.start() + found[0].index(text[0])
            indices: Sequence[int] = range(start, start + len(text))
            if NOTHING in text:
                indices = [index for index in indices if characters[index] != NOTHING]
            if indices:
                yield text.replace(NOTHING, "").replace(LINE_END_HYPHEN, "-"), indices


def line_at(sheet: Sheet, text: str, indices: Sequence[int]) -> Line:
    first, last = sheet.box(indices[0]), sheet.box(indices[-1])
    half = len(text) // 2
    middle = sheet.box(indices[half + 1 if text[half] == " " and half + 1 < len(text) else half])
    # A bullet, a footnote mark or a symbol may stand at either end.
    ordinary = sorted((first, middle, last), key=lambda box: box.bottom - box.top)[1]
    box = Rect(min(first.left, last.left), ordinary.top, max(first.right, last.right), ordinary.bottom)
    return Line(text, indices, box, vertical=last.top - first.top > max(first.height, box.width))


def _carries_on(before: Rect, after: Rect) -> bool:
    """PDFium breaks a line at a superscript or a subscript."""
    if after.top >= before.bottom:
        return False
    height = min(before.height, after.height)
    return before.shared_height(after) > 0.3 * height and -0.6 * height < after.left - before.right < 1.2 * height


def _joined(before: Line, after: Line) -> Line:
    taller = max(before.box, after.box, key=lambda box: box.width)
    space = " " if after.box.left - before.box.right > 0.12 * taller.height else ""
    return Line(
        before.text + space + after.text,
        [*before.indices, *[ADDED] * len(space), *after.indices],
        Rect(before.box.left, taller.top, after.box.right, taller.bottom),
    )

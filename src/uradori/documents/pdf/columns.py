"""Two columns of prose. Most files draw them in reading order; this mends those that draw across the page."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from uradori.documents.pdf.characters import CJK
from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.lines import ADDED, Line, line_at

_PROSE = re.compile(rf"(?:[^\W\d]+\W+){{3}}[^\W\d]|[{CJK}]{{10}}")
_OPENS_LIKE_A_CELL = re.compile(r"[A-Z\d]")
_FEWEST_LINES = 3


def in_reading_order(sheet: Sheet, lines: list[Line]) -> list[Line]:
    if len(lines) < _FEWEST_LINES:
        return lines
    gutter = sheet.bounds.x
    if (found := _gutter_of_joined_lines(sheet, lines, gutter)) is not None:
        halves = [_halves(sheet, line, found) for line in lines]
        parted = [parts for parts in halves if len(parts) == 2]
        if parted and all(_is_prose(side) for side in zip(*parted, strict=True)):
            lines, gutter = [part for parts in halves for part in parts], found
    ordered: list[Line] = []
    for crosses, group in groupby(lines, key=lambda line: line.box.left < gutter < line.box.right):
        run = list(group)
        ordered += run if crosses else _left_then_right(run, gutter)
    return ordered


def _probes(lines: Sequence[Line], x: float) -> list[Line]:
    crossing = [line for line in lines if line.box.left < x < line.box.right and len(line.text) > 40]
    return crossing[len(crossing) // 8 :: len(crossing) // 4 + 1] if len(crossing) >= _FEWEST_LINES else []


def _gutter_of_joined_lines(sheet: Sheet, lines: Sequence[Line], middle: float) -> float | None:
    """Just short of where the right halves begin, if they all begin at one place near the middle."""
    starts = sorted(start for line in _probes(lines, middle) if (start := _start_after_gap(sheet, line, middle)))
    return next((after - 2 for before, after in pairwise(starts) if after - before < 1), None)


def _start_after_gap(sheet: Sheet, line: Line, middle: float) -> float | None:
    cut = _first_beyond(sheet, line, middle)
    for at in (cut, line.text.find(" ", cut) + 1, line.text.find(" ", cut + 6) + 1):
        if _is_gap(sheet, line, at):
            return sheet.box(line.indices[at]).left
    return None


def _first_beyond(sheet: Sheet, line: Line, x: float) -> int:
    low, high = 0, len(line.text) - 1
    while low < high:
        half = (low + high) // 2
        drawn = half - 1 if half and line.text[half] == " " else half
        low, high = (low, half) if sheet.box(line.indices[drawn]).left > x else (half + 1, high)
    return low


def _is_gap(sheet: Sheet, line: Line, at: int) -> bool:
    last = len(line.text[:at].rstrip()) - 1
    if last < 0 or ADDED in (line.indices[last], line.indices[at]):
        return False
    return sheet.box(line.indices[at]).left - sheet.box(line.indices[last]).right > 0.8 * line.box.height


def _halves(sheet: Sheet, line: Line, gutter: float) -> tuple[Line, ...]:
    if not line.box.left < gutter < line.box.right:
        return (line,)
    cut = _first_beyond(sheet, line, gutter)
    if not _is_gap(sheet, line, cut):
        return (line,)
    left = line.text[:cut].rstrip()
    return line_at(sheet, left, line.indices[: len(left)]), line_at(sheet, line.text[cut:], line.indices[cut:])


def _is_prose(lines: Sequence[Line]) -> bool:
    """Wrapped sentences, and not the cells of a table."""
    running = sum(bool(_PROSE.search(line.text)) and not _OPENS_LIKE_A_CELL.match(line.text) for line in lines)
    return len(lines) >= _FEWEST_LINES and running >= 0.5 * len(lines)


def _left_then_right(lines: list[Line], gutter: float) -> list[Line]:
    left = [line for line in lines if line.box.left < gutter]
    right = [line for line in lines if line.box.left >= gutter]
    return left + right if left + right != lines and _is_prose(left) and _is_prose(right) else lines

"""Vertical Japanese. Its lines are turned on their side, so that the rules for paragraphs apply unchanged."""

import re
from collections.abc import Iterator, Sequence

from uradori.documents.pdf.characters import CJK
from uradori.documents.pdf.engine import Sheet
from uradori.documents.pdf.lines import ADDED, Line, line_at
from uradori.documents.pdf.shapes import Rect, around

_JAPANESE = re.compile(f"[{CJK}]")
# The forms that punctuation takes in a vertical line.
_HORIZONTAL_FORMS = str.maketrans("︐︑︒︵︶︹︺︻︼︽︾︿﹀﹁﹂﹃﹄", "，、。（）〔〕【】《》〈〉「」『』")


def is_vertical(lines: Sequence[Line]) -> bool:
    """PDFium gives such a page either as lines that run down, or a character to a line."""
    down = sum(len(line.text) for line in lines if (line.vertical or len(line.text) < 3) and _JAPANESE.match(line.text))
    return down > 0.4 * sum(len(line.text) for line in lines)


def vertical_lines(sheet: Sheet, lines: Sequence[Line]) -> list[Line]:
    """Tier by tier from the top, and in each tier from the right. What runs across the page comes first."""
    runs = list(_runs(sheet, lines))
    across = [line_at(sheet, run.text, run.indices) for run in runs if not run.vertical]
    tiers = _tiers([run for run in runs if run.vertical])
    return across + [line for tier in tiers for line in _from_the_right(tier)]


def _runs(sheet: Sheet, lines: Sequence[Line]) -> Iterator[Line]:
    run: list[tuple[str, int, Rect]] = []
    for line in lines:
        if not line.vertical and len(line.text) > 6 and line.box.width > 5 * line.box.height:
            yield line
            continue
        for character, index in zip(line.text, line.indices, strict=True):
            if index == ADDED or character.isspace():
                continue
            box = sheet.box(index, (sheet.turn + 3) % 4)
            if run and not _follows(run[-1][2], box):
                yield _line(run)
                run = []
            elif run and box.left - run[-1][2].right > 0.6 * box.height and (run[-1][0] + character).isalpha():
                run.append(("\u3000", ADDED, box))
            run.append((character, index, box))
    if run:
        yield _line(run)


def _follows(before: Rect, after: Rect) -> bool:
    size = max(before.height, after.height, before.width, after.width)
    # Two digits may stand side by side in the place of one character.
    return abs(after.y - before.y) < 0.9 * size and -0.5 * size < after.x - before.x < 2.6 * size


def _line(run: Sequence[tuple[str, int, Rect]]) -> Line:
    characters, indices, boxes = zip(*run, strict=True)
    whole, usual = around(boxes), sorted(boxes, key=lambda box: box.y)[len(boxes) // 2]
    box = Rect(whole.left, usual.top, whole.right, usual.bottom)
    return Line("".join(characters).translate(_HORIZONTAL_FORMS), indices, box, vertical=True)


def _tiers(lines: Sequence[Line]) -> list[list[Line]]:
    tiers: list[list[Line]] = []
    reach = float("-inf")
    for line in sorted(lines, key=lambda line: line.box.left):
        if line.box.left > reach + 0.3 * line.box.height:
            tiers.append([])
        tiers[-1].append(line)
        reach = max(reach, line.box.right)
    return tiers


def _from_the_right(tier: Sequence[Line]) -> list[Line]:
    files: list[list[Line]] = []
    for line in sorted(tier, key=lambda line: line.box.y):
        if files and files[-1][0].box.is_level_with(line.box):
            files[-1].append(line)
        else:
            files.append([line])
    return [line for file in files for line in sorted(file, key=lambda line: line.box.left)]
